"""Polite and plain Japanese: telling which a sentence is, and turning one into the other."""
