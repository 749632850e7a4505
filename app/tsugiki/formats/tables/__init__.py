"""Tables of sentence pairs: TSV, CSV and xlsx."""
