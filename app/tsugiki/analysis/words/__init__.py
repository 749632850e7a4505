"""Each language's tokens, tags and dictionary forms."""
