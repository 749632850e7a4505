"""Readers of parallel text, in the formats that translators keep it in."""
