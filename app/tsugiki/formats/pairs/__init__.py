"""What the readers of sentence pairs share: telling which side is in which language."""
