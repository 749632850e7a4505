"""Putting source words into the order of the target language."""
