"""N-gram language models: estimation and queries."""
