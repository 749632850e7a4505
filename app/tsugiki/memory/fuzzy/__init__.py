"""Finding the units of a memory that are similar to a sentence. `engine/hints` puts them to use."""
