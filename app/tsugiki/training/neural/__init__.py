"""Training the neural backend."""
