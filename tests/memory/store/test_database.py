import contextlib
import sqlite3
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tsugiki.errors import DatabaseError, InputError
from tsugiki.memory.store import schema
from tsugiki.memory.store.address import database_address
from tsugiki.memory.store.database import open_database
from tsugiki.memory.store.library import Library
from tsugiki.memory.store.records import Draft, MissingError

DOG = Draft("en", "ja", "A dog.", "犬。")


def restored(folder, *statements):
    """version-1.sql is a dump of a database that the first release with one wrote. Never make it again."""
    with contextlib.closing(sqlite3.connect(path := folder / "tsugiki.db")) as connection:
        dump = Path(__file__).with_name("version-1.sql").read_text(encoding="utf-8")
        connection.executescript(";".join([dump, *statements]))
    return Library(path)


def test_a_database_of_version_1_opens_whole(tmp_path):
    library = restored(tmp_path)
    memory = library.choose("local", "memory", None).memory("en", "ja", None)
    asked = {
        "Copy 7 of these files to {dir}.": "7個を{dir}へコピーします。",
        "Quit": "終了",
        "Wait here.": "ここで待つ。",
    }
    assert {text: memory.find(text).translation for text in asked} == asked
    assert memory.find("Deleted") is None
    assert library.choose("team", "glossary", "terms").glossary("zh", "ja").terms == {"苹果": "りんご"}
    shelf = library.shelf("local", "memory")
    assert [(change.id, bool(change.unit)) for change in shelf.changes("default", 3)] == [
        (5, True),
        (4, False),
    ]
    assert shelf.add("default", DOG)[0].id == 7 and shelf.named("default").sizes == ((("en", "ja"), 5),)


def test_the_migrations_make_the_schema(url):
    with open_database(database_address(url)).transaction() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.VERSION


def test_a_newer_or_damaged_database_is_refused_and_left_alone(tmp_path):
    with pytest.raises(DatabaseError, match="newer release"):
        restored(tmp_path, "UPDATE alembic_version SET version_num = '999'").choose("local", "memory", None)
    (path := tmp_path / "notes.txt").write_text("Not a database. " * 20)
    with pytest.raises(DatabaseError, match=r"notes\.txt"):
        Library(path).shelf("local", "memory").add("m", DOG)
    assert path.read_text() == "Not a database. " * 20


def test_the_default_file_is_private_and_is_made_by_the_first_write(tmp_path, monkeypatch):
    monkeypatch.delenv("TSUGIKI_DATABASE_URL")
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / name)
    library = Library(database_address())
    shelf = library.shelf("local", "memory")
    assert library.choose("local", "memory", None) is None and shelf.collections() == []
    with pytest.raises(MissingError):
        shelf.delete("m")
    assert not list(tmp_path.iterdir())
    shelf.add("default", DOG)
    assert library.choose("local", "memory", None)
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")} == {0o700, 0o600}


def test_with_nothing_stored_sqlalchemy_is_not_loaded():
    program = "import sys, tsugiki.cli.app; tsugiki.Translator().translate('Hi', 'en', 'en')"
    subprocess.run([sys.executable, "-c", f"{program}; assert 'sqlalchemy' not in sys.modules"], check=True)


@pytest.mark.parametrize(
    "url", ["mysql://u:secret@127.0.0.1/d", "sqlite://", "postgresql://u:secret@127.0.0.1:port/d"]
)
def test_a_wrong_address_is_refused_without_its_password(url):
    with pytest.raises(InputError, match="TSUGIKI_DATABASE_URL") as refused:
        Library(database_address(url)).shelf("local", "memory")
    assert "secret" not in str(refused.value)


def test_postgresql_crashes_and_comes_back(postgres):
    shelf = Library(database_address(postgres.new_url())).shelf("local", "memory")
    units = shelf.add("m", DOG)
    postgres.crash()
    try:
        with pytest.raises(DatabaseError, match="cannot be used") as failed:
            shelf.add("m", DOG)
    finally:
        postgres.start()
    assert list(shelf.units("m")) == units and "secret" not in str(failed.value)
