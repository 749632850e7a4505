"""Finding the layout, markup, sentences and literals of raw text."""
