"""The bytes of a user's file: its compression, its encoding, what it starts with, and XML."""
