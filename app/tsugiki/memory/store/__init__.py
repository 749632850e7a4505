"""Named memories and glossaries in a database.

`address`, `records` and `library` do not import SQLAlchemy, so it is never loaded while nothing is stored.
"""
