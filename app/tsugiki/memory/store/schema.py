"""The tables as they are now. Users' databases hold them, so every change here needs a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

VERSION = "1"  # the last file in migrations/versions

metadata = MetaData()

collections = Table(
    "collections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("uuid", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("created", DateTime, nullable=False),
    Column("updated", DateTime, nullable=False),
    # Each addition and removal takes the next number. A writer locks this row, so they commit in that order.
    Column("revision", BigInteger, nullable=False),
    UniqueConstraint("uuid", name="collections_uuid"),
    UniqueConstraint("owner", "kind", "name", name="collections_name"),
    sqlite_autoincrement=True,  # a request that holds a deleted id must never reach another owner's units
)


def _of_collection() -> Column[int]:
    return Column("collection", Integer, ForeignKey(collections.c.id), primary_key=True)


# How many units a collection has in each direction. To count them would take a second for a large one.
directions = Table(
    "directions",
    metadata,
    _of_collection(),
    Column("source", Text, primary_key=True),
    Column("target", Text, primary_key=True),
    Column("size", BigInteger, nullable=False),
)

units = Table(
    "units",
    metadata,
    _of_collection(),
    Column("id", BigInteger, primary_key=True),  # the revision that added it
    Column("source", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("translation", Text, nullable=False),
    Column("created", DateTime, nullable=False),
)

# With `units`, this is the log of changes. It keeps no text.
removals = Table(
    "removals",
    metadata,
    _of_collection(),
    Column("revision", BigInteger, primary_key=True),
    Column("unit", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

# The hashes under which exact matches find a unit; see keys.py. They can be made again from the units.
unit_keys = Table(
    "unit_keys",
    metadata,
    Column("collection", Integer, primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("whole", Boolean, primary_key=True),  # false for the key of a sentence or an opening
    Column("unit", BigInteger, primary_key=True),
    Index("unit_keys_unit", "collection", "unit"),
    sqlite_with_rowid=False,
)
