"""Titles of collections, and documents as jobs. A released migration is never edited."""

from alembic import op
from sqlalchemy import BigInteger, Column, DateTime, Float, ForeignKey, Integer, LargeBinary, Text

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("collections", Column("title", Text))
    op.create_table(
        "documents",
        Column("id", Text, primary_key=True),
        *(Column(name, Text, nullable=False) for name in ("owner", "name", "status")),
        Column("progress", Float, nullable=False),
        *(Column(name, DateTime, nullable=False) for name in ("created", "expires")),
        Column("started", DateTime),
        *(Column(name, Text) for name in ("report", "error", "runner")),
        Column("held_until", DateTime),
        Column("attempts", Integer, nullable=False),
        Column("size", BigInteger, nullable=False),
    )
    for column in ("owner", "expires", "held_until"):
        op.create_index(f"documents_{column}", "documents", [column])
    op.create_table(
        "document_parts",
        Column("document", Text, ForeignKey("documents.id"), primary_key=True),
        Column("part", Text, primary_key=True),
        Column("content", LargeBinary, nullable=False),
    )
