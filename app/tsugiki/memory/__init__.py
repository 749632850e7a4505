"""Exact matches from a translation memory."""
