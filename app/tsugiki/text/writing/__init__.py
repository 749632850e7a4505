"""Turning what a backend gave into finished text."""
