"""Reading what a caller says of stored memories and glossaries: their names, and their languages."""

from collections.abc import Callable

from tsugiki.errors import InputError
from tsugiki.memory.store.library import Stored
from tsugiki.memory.store.records import Direction, Kind
from tsugiki.request.translation import Request, language_of


def with_stored(
    request: Request, owner: str, choose: Callable[[str, Kind, str | None], Stored | None]
) -> Request:
    """Give a request the memory and glossary that it names, or else its owner's default ones.

    `choose` is a `Library`'s method of that name, or its `recent`.
    """
    memory, glossary = request.memory, request.glossary
    if memory is None or isinstance(memory, str):
        memory = choose(owner, "memory", memory)
    if glossary is None or isinstance(glossary, str):
        glossary = choose(owner, "glossary", glossary)
    if memory is request.memory and glossary is request.glossary:
        return request
    return request._replace(memory=memory, glossary=glossary)


def languages_named(source: str | None, target: str | None) -> tuple[str | None, str | None]:
    """Read the codes by which a user narrows a search or an export. Either may be left out."""
    return language_of(source) if source else None, language_of(target, "target") if target else None


def whole_direction(source: str | None, target: str | None) -> Direction | None:
    """Read the codes of an import, which needs both or neither."""
    source, target = languages_named(source, target)
    if source and target:
        return source, target
    if source or target:
        raise InputError("Name both the source and the target language.")
    return None
