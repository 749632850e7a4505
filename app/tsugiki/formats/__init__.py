"""File formats. Each is read to translate its text, or to take sentence pairs from it, or both.

`registry.py` lists the formats, `format.py` says what a reader is given and returns, and `translating.py`
is the way of a file. `files/`, `common/` and `pairs/` hold what readers share. All else is a format.
"""
