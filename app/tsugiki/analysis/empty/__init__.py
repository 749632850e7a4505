"""Finding the dropped pronouns and traces of Japanese sentences."""
