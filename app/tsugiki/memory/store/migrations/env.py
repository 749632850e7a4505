"""Alembic runs this file. The connection is already in a transaction, so an upgrade is whole or not done."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
