"""XLIFF 1.2 and 2, which translation tools exchange."""
