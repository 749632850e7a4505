"""Model folders: their manifest, their arrays, and finding them."""
