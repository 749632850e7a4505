"""Terms that have a set translation."""
