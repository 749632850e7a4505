"""Learning to tell kinds of text apart, and which rules each kind prefers."""
