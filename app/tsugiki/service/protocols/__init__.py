"""The wire formats. Each turns its own into a request, and the results back."""
