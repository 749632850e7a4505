"""The target side's vocabulary, word classes and language models."""
