"""The APIs that the service speaks, one in each folder. `protocol.py` says what each must provide."""
