"""Syntax-based statistical translation for English, Japanese and Chinese."""
