"""Sentence pairs from the files that translators keep, for training, evaluation and memories."""
