from itertools import count

import pytest

from tsugiki.memory.store.address import database_address
from tsugiki.memory.store.library import Library

_owners = count()


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def url(request, tmp_path_factory):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path_factory.mktemp('database')}/tsugiki.db"
    return request.getfixturevalue("postgres").new_url()


@pytest.fixture
def library(url):
    return Library(database_address(url))


@pytest.fixture
def owner():
    """One who has nothing yet."""
    return f"owner{next(_owners)}"


@pytest.fixture
def memories(library, owner):
    return library.shelf(owner, "memory")


@pytest.fixture
def glossaries(library, owner):
    return library.shelf(owner, "glossary")
