"""The phrase-based backend."""
