"""One reader of JSON, forms and query strings, for every protocol."""

import asyncio
import codecs
from collections.abc import AsyncGenerator, Container, Iterable
from typing import Annotated, Any, NamedTuple, TypeVar
from urllib.parse import parse_qsl

import orjson
from pydantic import AliasChoices, BaseModel, Field, InstanceOf, ValidationError, WithJsonSchema
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from tsugiki.errors import InputError
from tsugiki.service.failures import ClientGone, Refusal
from tsugiki.service.settings import Settings

Fields = TypeVar("Fields", bound=BaseModel)

_MOST_FIELDS = 10_000
_BYTES_A_CHARACTER = 12  # an emoji, escaped for JSON or a form
_BYTES_A_TERM = 256
_OTHER_FIELDS_BYTES = 2**18
_NOT_UTF_8 = "The request is not UTF-8. Encode its text as UTF-8."


class Upload(NamedTuple):
    name: str
    content: bytes


OneFile = Annotated[
    InstanceOf[Upload],
    WithJsonSchema({"type": "string", "format": "binary"}),
    Field(description="Send one file, with its name, in a multipart form."),
]


def header(request: Request, name: bytes) -> str:
    """Several times as quick as `request.headers`."""
    for found, value in request.scope["headers"]:
        if found == name:
            return value.decode("latin-1")
    return ""


def authorization(request: Request, scheme: str) -> str:
    """Return the key in the Authorization header, if that has this scheme, which is given in lower case."""
    found, _, key = header(request, b"authorization").partition(" ")
    return key.strip() if found.lower() == scheme else ""


async def _read_body(request: Request, settings: Settings, has_file: bool) -> bytes:
    """Refuse a body that is larger than the limits allow, as soon as that is known."""
    limit = settings.max_file_bytes if has_file else _BYTES_A_CHARACTER * settings.max_characters
    limit += _BYTES_A_TERM * settings.max_glossary_terms + _OTHER_FIELDS_BYTES
    seconds = settings.body_timeout
    size = int(header(request, b"content-length") or 0)  # the HTTP parser has checked it
    body = bytearray()
    try:
        async with asyncio.timeout(seconds):
            while max(size, len(body)) <= limit:
                message = await request.receive()
                if message["type"] == "http.disconnect":
                    raise ClientGone
                body += message["body"]
                if not message.get("more_body") and len(body) <= limit:
                    return bytes(body)
    except TimeoutError:
        raise Refusal(
            408, f"The request did not arrive within {seconds:g} s (TSUGIKI_BODY_TIMEOUT)."
        ) from None
    limit_name = (
        settings.file_limit
        if has_file
        else f"{settings.max_characters:,} characters (TSUGIKI_MAX_CHARACTERS)"
    )
    raise Refusal(413, f"The request is over {limit:,} bytes, too large for the limit of {limit_name}.")


def _gather(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A field that is given several times becomes a list, so that no text is lost."""
    values: dict[str, list[Any]] = {}
    for name, value in pairs:
        values.setdefault(name, []).append(value)
    return {name: found[0] if len(found) == 1 else found for name, found in values.items()}


def _parse_form(encoded: bytes) -> dict[str, Any]:
    try:
        return _gather(parse_qsl(encoded.decode(), True, errors="strict", max_num_fields=_MOST_FIELDS))
    except UnicodeDecodeError:
        raise InputError(_NOT_UTF_8) from None
    except ValueError:
        raise InputError(f"The request has more than {_MOST_FIELDS:,} fields.") from None


def _parse_json(body: bytes) -> dict[str, Any]:
    try:
        content = orjson.loads(body)
    except orjson.JSONDecodeError as error:
        raise InputError(f"The body is not valid JSON: {error}.") from None
    if not isinstance(content, dict):
        raise InputError('The body must be a JSON object, such as {"field": "value"}.')
    return content


async def _parse_multipart(request: Request, body: bytes) -> dict[str, Any]:
    async def stream() -> AsyncGenerator[bytes, None]:
        yield body

    try:
        form = await MultiPartParser(request.headers, stream(), max_files=2, max_part_size=len(body)).parse()
    except (MultiPartException, ValueError) as error:
        raise InputError(f"The multipart form cannot be read: {getattr(error, 'message', error)}") from None
    pairs = [
        (name, value if isinstance(value, str) else Upload(value.filename or "", await value.read()))
        for name, value in form.multi_items()
    ]
    await form.close()
    # Starlette reads what is not UTF-8 as Latin-1. Such a value, as UTF-8, is not in the body.
    at = 0
    for _, value in pairs:
        if isinstance(value, str) and not value.isascii() and (at := body.find(value.encode(), at)) < 0:
            raise InputError(_NOT_UTF_8)
    return _gather(pairs)


async def read_fields(request: Request, settings: Settings, has_file: bool = False) -> dict[str, Any]:
    """Return the fields of the query string, overruled by the body's. A file among them is an Upload."""
    body = await _read_body(request, settings, has_file)
    query = request.scope["query_string"]
    fields = _parse_form(query) if query else {}
    if not body:
        return fields
    kind = header(request, b"content-type").lower()
    if kind.startswith("multipart/form-data"):
        return fields | await _parse_multipart(request, body)
    body = body.removeprefix(codecs.BOM_UTF8)
    # curl -d calls anything a form.
    is_json = "json" in kind or body.lstrip().startswith(b"{")
    return fields | (_parse_json(body) if is_json else _parse_form(body))


def validate(schema: type[Fields], fields: dict[str, Any], texts: Container[str]) -> Fields:
    """Null counts as absent, and so does an empty field unless it is among `texts`.

    An error quotes the field's description.
    """
    given = {
        name: value for name, value in fields.items() if value is not None and (value != "" or name in texts)
    }
    try:
        return schema.model_validate(given)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        name = str(problem["loc"][0])
        field = schema.model_fields.get(name) or next(
            each
            for each in schema.model_fields.values()
            if isinstance(each.validation_alias, AliasChoices) and name in each.validation_alias.choices
        )
        fault = "is missing" if problem["type"] == "missing" else "is not valid"
        raise InputError(f"'{name}' {fault}. {field.description}") from None
