"""ICU messages, such as `{n, plural, one {# file} other {# files}}`, translated branch by branch.

`syntax.py` parses them, `sentences.py` finds the words that belong with a choice, and `branches.py` makes a
whole sentence of each branch and writes the message again.
"""
