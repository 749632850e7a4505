"""Numbers and other quantities: read as values, and written by rule."""
