"""The recipe of the empty-category detector."""
