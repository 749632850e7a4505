"""Training the network that rescores translations."""
