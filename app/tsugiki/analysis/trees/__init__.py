"""Phrase-structure trees from dependencies, by head rules."""
