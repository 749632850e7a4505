"""A translated file, sentence by sentence, and the same file with a reviewer's corrections."""
