"""The translators proper, and the search and language models that they share."""
