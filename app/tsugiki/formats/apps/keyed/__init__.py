"""What is done with a file of strings by key, whatever its format. `members.py` says what a parser gives."""
