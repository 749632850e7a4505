"""Japanese words, their readings, and their spellings in Latin letters."""
