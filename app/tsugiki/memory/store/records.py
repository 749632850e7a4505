"""What is stored, and the limits on it. A *collection* is a memory or a glossary, and it holds *units*."""

import os
import re
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from tsugiki.errors import InputError

Kind = Literal["memory", "glossary"]
Direction = tuple[str, str]  # the source and target languages

LOCAL = "local"  # the owner on the command line, in Python, and on a server without keys
DEFAULT = "default"  # the collection of a request that names none
NONE = "none"  # what a request names in order to do without the default

LONGEST_UNIT = 5000  # characters on each side
MOST_UNITS = {"memory": 5_000_000, "glossary": 200_000}  # in all of an owner's collections of the kind
MOST_COLLECTIONS = 1000  # of each kind, for each owner

NAME = re.compile(r"\w[\w.-]{0,63}")


class MissingError(InputError):
    """The owner has no such collection or unit."""


class Collection(NamedTuple):
    """A memory or glossary as it was when it was looked up. Any change to it gives an unequal one."""

    id: int
    uuid: str
    kind: Kind
    name: str
    created: datetime  # all times are in UTC, and carry no zone
    updated: datetime
    revision: int  # the number of its last change
    title: str | None  # what DeepL's clients call it
    sizes: tuple[tuple[Direction, int], ...]  # how many units it has in each direction

    def has(self, source: str, target: str) -> bool:
        return any(direction == (source, target) for direction, _ in self.sizes)


class Draft(NamedTuple):
    """A text and its translation, before they are stored."""

    source: str
    target: str
    text: str
    translation: str


class Unit(NamedTuple):
    """A stored text and its translation. It never changes: an edit removes it and adds another."""

    id: int  # the number of the change that added it, so a newer unit has a higher one
    source: str
    target: str
    text: str
    translation: str
    created: datetime


class Change(NamedTuple):
    """An entry in a collection's log: the unit `id` was added or, if `unit` is None, removed."""

    revision: int
    id: int
    unit: Unit | None


def is_name(given: object) -> bool:
    """Whether a memory or a glossary is given by its stored name, and not as a file. A file comes first."""
    if not (isinstance(given, str) and NAME.fullmatch(given)):
        return False
    return given == NONE or Path(given).is_dir() or not Path(given).exists()


def own_name(given: str | None) -> str:
    """Return the owner that a program on this machine acts for."""
    return check_name(given or os.environ.get("TSUGIKI_OWNER") or LOCAL, "owner")


def check_name(name: str, what: str) -> str:
    if not NAME.fullmatch(name) or name == NONE:
        raise InputError(
            f"{name[:80]!r} cannot be the name of {'an' if what == 'owner' else 'a'} {what}. Use up to 64 "
            f"letters, digits, '_', '-' and '.', beginning with a letter or digit. '{NONE}' is reserved."
        )
    return name
