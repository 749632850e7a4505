"""The tree-to-string backend."""
