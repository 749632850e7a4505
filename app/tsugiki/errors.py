"""Errors whose message is meant for the user: it says what is wrong and what to do."""

from collections.abc import Collection


class TsugikiError(Exception):
    """The base of every error that Tsugiki raises on purpose."""


class InputError(TsugikiError, ValueError):
    """A request, setting or file cannot be used as it is."""


class ModelError(TsugikiError):
    """A model is missing, damaged or too new."""


class DatabaseError(TsugikiError):
    """The database of memories, glossaries and documents cannot be reached, read or written."""


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"There is no {name} {value[:80]!r}. Choose from: {', '.join(choices)}.")
