"""From LibreTranslate's fields to a `Request`."""

from typing import Any

from starlette.requests import Request as HttpRequest

from tsugiki.request.translation import Request
from tsugiki.service.access import Caller
from tsugiki.service.protocols.fields import Fields, authorization, read_fields, validate
from tsugiki.service.protocols.libretranslate.schemas import Choices
from tsugiki.service.protocols.protocol import admit, front_of


async def read(
    http: HttpRequest, schema: type[Fields], has_file: bool = False, writes: bool = False
) -> tuple[Caller, Fields]:
    """Read a request's fields, and check its key before anything else in it."""
    fields = await read_fields(http, front_of(http).settings, has_file)
    caller = await admit(http, str(fields.get("api_key") or authorization(http, "bearer")), writes)
    return caller, validate(schema, fields, texts=("q", "text"))


def to_request(asked: Choices, texts: tuple[str, ...] = (), **options: Any) -> Request:
    return Request(
        texts,
        asked.source,
        asked.target,
        backend=asked.backend,
        preorder=asked.preorder,
        model=asked.model,
        quality=asked.quality,
        formality=asked.formality,
        glossary=asked.glossary or None,
        memory=asked.memory,
        exact_matches=asked.exact_matches,
        **options,
    )
