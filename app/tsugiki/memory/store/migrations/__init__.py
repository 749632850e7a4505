"""The steps that bring a database of any release up to `schema.py`. Alembic runs them."""
