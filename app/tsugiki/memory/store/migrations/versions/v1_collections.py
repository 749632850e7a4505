"""Memories and glossaries. A released migration is never edited."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, DateTime, ForeignKey, Integer, Text, UniqueConstraint

revision = "1"
down_revision = None


def _of_collection() -> Column[int]:
    return Column("collection", Integer, ForeignKey("collections.id"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "collections",
        Column("id", Integer, primary_key=True),
        *(Column(name, Text, nullable=False) for name in ("uuid", "owner", "kind", "name")),
        *(Column(name, DateTime, nullable=False) for name in ("created", "updated")),
        Column("revision", BigInteger, nullable=False),
        UniqueConstraint("uuid", name="collections_uuid"),
        UniqueConstraint("owner", "kind", "name", name="collections_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "directions",
        _of_collection(),
        Column("source", Text, primary_key=True),
        Column("target", Text, primary_key=True),
        Column("size", BigInteger, nullable=False),
    )
    op.create_table(
        "units",
        _of_collection(),
        Column("id", BigInteger, primary_key=True),
        *(Column(name, Text, nullable=False) for name in ("source", "target", "text", "translation")),
        Column("created", DateTime, nullable=False),
    )
    op.create_table(
        "removals",
        _of_collection(),
        Column("revision", BigInteger, primary_key=True),
        Column("unit", BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "unit_keys",
        Column("collection", Integer, primary_key=True),
        Column("key", BigInteger, primary_key=True),
        Column("whole", Boolean, primary_key=True),
        Column("unit", BigInteger, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_index("unit_keys_unit", "unit_keys", ["collection", "unit"])
