"""The corpus as training sees it: analysed, and held in arrays."""
