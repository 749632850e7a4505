"""Translating with the similar units of a memory. docs/fuzzy-matches.md describes the method."""
