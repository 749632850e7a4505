"""The tables as they are now. Users' databases hold them, so every change here needs a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

VERSION = "2"  # the last file in migrations/versions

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
    Column("title", Text),  # what DeepL's clients call it, which may be any text, and the same for several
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

# Files that are translated as jobs; see service/documents/ledger.py.
documents = Table(
    "documents",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("progress", Float, nullable=False),
    Column("created", DateTime, nullable=False),
    Column("expires", DateTime, nullable=False),
    Column("started", DateTime),
    Column("report", Text),  # as JSON
    Column("error", Text),
    Column("runner", Text),
    Column("held_until", DateTime),  # null once it has ended
    Column("attempts", Integer, nullable=False),
    Column("size", BigInteger, nullable=False),  # in bytes
    *(Index(f"documents_{column}", column) for column in ("owner", "expires", "held_until")),
)

# Their contents are apart, since SQLite writes a whole row again to change its progress.
document_parts = Table(
    "document_parts",
    metadata,
    Column("document", Text, ForeignKey(documents.c.id), primary_key=True),
    Column("part", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)
