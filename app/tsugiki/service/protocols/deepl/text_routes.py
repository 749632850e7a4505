"""The route that translates text."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import orjson
from fastapi import APIRouter, Request, Response

from tsugiki.request.translation import Translation
from tsugiki.service.protocols.deepl.reading import read, to_request
from tsugiki.service.protocols.deepl.schemas import TranslateRequest
from tsugiki.service.protocols.deepl.tags import Tagged, join_lines
from tsugiki.service.protocols.probe import is_weblate_probe
from tsugiki.service.protocols.protocol import DirectRoute, front_of

router = APIRouter(include_in_schema=False, route_class=DirectRoute)


def _prepared(asked: TranslateRequest) -> tuple[tuple[str, ...], list[Tagged]]:
    if asked.tag_handling:
        tagged = [Tagged(text, asked) for text in asked.text]
        return tuple(each.html for each in tagged), tagged
    return tuple(asked.text if asked.split_sentences in (None, "1") else map(join_lines, asked.text)), []


def _reply(asked: TranslateRequest, tagged: Sequence[Tagged], found: list[Translation]) -> bytes:
    more: dict[str, Any] = {}
    if asked.model_type:
        more["model_type_used"] = asked.model_type.removeprefix("prefer_")
    translations = [
        {
            "detected_source_language": each.source.upper(),
            "text": tagged[at].restore(each.text) if tagged else each.text,
            "billed_characters": len(asked.text[at]),
            **more,
        }
        for at, each in enumerate(found)
    ]
    return orjson.dumps({"translations": translations})


@router.api_route("/v2/translate", methods=["POST", "GET"])
async def translate(request: Request) -> Response:
    caller, asked = await read(request, TranslateRequest)
    if is_weblate_probe(asked.text, asked.source_lang or "", asked.target_lang):
        return Response(_reply(asked, [], [Translation("", "en")]), media_type="application/json")
    front = front_of(request)
    wanted = await to_request(front, caller, asked)
    texts, tagged = await front.prepare(asked.text, partial(_prepared, asked))
    wanted = wanted._replace(texts=texts, format="html" if tagged else "text")
    reply = await front.translate(caller, wanted, request.receive, partial(_reply, asked, tagged), asked.text)
    return Response(reply, media_type="application/json")
