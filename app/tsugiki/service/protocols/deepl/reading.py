"""From DeepL's fields to a `Request`."""

import re
from functools import partial
from typing import Any

from starlette.requests import Request as HttpRequest

from tsugiki.errors import InputError
from tsugiki.memory.store.records import Direction
from tsugiki.request.translation import AUTO, Request, language_of
from tsugiki.service.access import Caller
from tsugiki.service.front_end import FrontEnd
from tsugiki.service.protocols.deepl.schemas import Choices, Pair
from tsugiki.service.protocols.fields import Fields, authorization, read_fields, validate
from tsugiki.service.protocols.protocol import admit, front_of

_NESTED = re.compile(r"dictionaries\[([0-9]{1,3})\]\.(\w+)")  # as the Node client writes a form
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def _nest(fields: dict[str, Any]) -> dict[str, Any]:
    dictionaries: dict[str, dict[str, Any]] = {}
    for name, value in fields.items():
        if nested := _NESTED.fullmatch(name):
            dictionaries.setdefault(nested[1], {})[nested[2]] = value
    return fields | {"dictionaries": list(dictionaries.values())} if dictionaries else fields


async def read(
    http: HttpRequest, schema: type[Fields], has_file: bool = False, writes: bool = False
) -> tuple[Caller, Fields]:
    """Read a request's fields, and check its key before anything else in it."""
    fields = await read_fields(http, front_of(http).settings, has_file or writes)  # terms may fill a file
    caller = await admit(
        http, authorization(http, "deepl-auth-key") or str(fields.get("auth_key") or ""), writes
    )
    return caller, validate(schema, _nest(fields) if writes else fields, texts=("text",))


def language(code: str, role: str) -> str:
    try:
        return language_of(code, role)
    except InputError as error:
        raise InputError(f"Value for '{role}_lang' not supported. {error}") from None


def direction(pair: Pair) -> Direction:
    return language(pair.source_lang, "source"), language(pair.target_lang, "target")


def glossary_id(given: str) -> str:
    if not _UUID.fullmatch(given.lower()):
        raise InputError(f"{given[:40]!r} is not a glossary's id. GET /v3/glossaries lists them.")
    return given.lower()


def _formality(asked: Choices, target: str) -> str:
    if target != "ja" and asked.formality in ("more", "less"):
        raise InputError(
            f"Target language '{asked.target_lang}' does not support formality. "
            f"Send prefer_{asked.formality}, or leave it out."
        )
    return asked.formality.removeprefix("prefer_")


async def _glossary(
    front: FrontEnd, caller: Caller, asked: Choices, pair: Direction
) -> str | dict[str, str] | None:
    """Return a stored glossary's id, or the terms of several, of which the first wins."""
    if asked.glossary_id and asked.glossary_ids:
        raise InputError("Send 'glossary_id' or 'glossary_ids', but not both.")
    if not (ids := list(map(glossary_id, [asked.glossary_id] if asked.glossary_id else asked.glossary_ids))):
        return None
    if pair[0] == AUTO:
        raise InputError("A glossary needs 'source_lang'.")
    terms: dict[str, str] = {}
    for id in reversed(ids):
        stored = await front.storage.choose(caller.owner, "glossary", id)
        if not (stored and stored.collection.has(*pair)):
            raise InputError(f"No dictionary found for language pair {'-'.join(pair)} in the glossary {id}.")
        if len(ids) > 1 and (glossary := await front.storage.look_up(partial(stored.glossary, *pair))):
            terms |= glossary.terms
    return terms or ids[0]


async def to_request(front: FrontEnd, caller: Caller, asked: Choices) -> Request:
    """Return a request that has no texts yet."""
    for name in ("style_id", "custom_instructions", "translation_memory_threshold"):
        if getattr(asked, name) not in (None, []):
            raise InputError(f"'{name}' is not supported. Leave it out.")
    source = language(asked.source_lang, "source") if asked.source_lang else AUTO
    target = language(asked.target_lang, "target")
    return Request(
        (),
        source,
        target,
        backend=asked.backend or AUTO,
        model=asked.model,
        quality=asked.quality or ("fast" if asked.model_type == "latency_optimized" else "default"),
        formality=_formality(asked, target),
        glossary=await _glossary(front, caller, asked, (source, target)),
        memory=asked.translation_memory_id,
    )
