"""Running the tagging and parsing networks."""
