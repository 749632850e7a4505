"""The routes that translate text and detect its language."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import orjson
from fastapi import APIRouter, Request, Response

from tsugiki.request.pieces import cut_into_pieces
from tsugiki.request.translation import AUTO, Translation
from tsugiki.service.protocols.libretranslate import schemas
from tsugiki.service.protocols.libretranslate.reading import read, to_request
from tsugiki.service.protocols.libretranslate.schemas import LANGUAGES, body_of, refusals
from tsugiki.service.protocols.probe import is_weblate_probe
from tsugiki.service.protocols.protocol import DirectRoute, front_of

router = APIRouter()


def _detection(language: str, confidence: int | None) -> dict[str, Any]:
    return {"confidence": confidence, "language": LANGUAGES[language].code}


def _joined(names: Iterable[str]) -> str | None:
    return "+".join(dict.fromkeys(names)) or None


def _reply(asked: schemas.TranslateRequest, texts: tuple[str, ...], found: list[Translation]) -> bytes:
    reply: dict[str, Any] = {"translatedText": [each.text for each in found]}
    if asked.source.lower() == AUTO:
        reply["detectedLanguage"] = [_detection(each.source, each.confidence) for each in found]
    if asked.alternatives:
        reply["alternatives"] = [each.alternatives for each in found]
    if asked.explain:
        reply["sentences"] = [each.sentences for each in found]
    if asked.review:
        reply["segments"] = [each.segments for each in found]
    if asked.pieces:
        reply["pieces"] = [
            cut_into_pieces(text, each, asked.format) for text, each in zip(texts, found, strict=True)
        ]
    if isinstance(asked.q, str):
        reply = {key: values[0] for key, values in reply.items()}
    steps = [step for each in found for step in each.steps]
    reply["backend"] = _joined(name for step in steps for name in step.backend.split("+"))
    reply["model"] = _joined(step.model for step in steps)
    if pivot := _joined(step.source for each in found for step in each.steps[1:]):
        reply["pivot"] = pivot
    if fallbacks := sum(each.fallbacks for each in found):
        reply["fallbacks"] = fallbacks
    reply["cached"] = all(each.cached for each in found)
    return orjson.dumps(reply)


async def translate(request: Request) -> Response:
    """Translate text or HTML. The fields may also come in the query string."""
    caller, asked = await read(request, schemas.TranslateRequest)
    texts = (asked.q,) if isinstance(asked.q, str) else tuple(asked.q)
    if is_weblate_probe(texts, asked.source, asked.target):
        return Response(
            _reply(asked, texts, [Translation("", "en", cached=False)]), media_type="application/json"
        )
    wanted = to_request(
        asked,
        texts,
        format=asked.format,
        alternatives=asked.alternatives,
        explain=asked.explain,
        review=asked.review or asked.pieces,
        pass_unserved=not isinstance(asked.q, str),
    )
    reply = await front_of(request).translate(caller, wanted, request.receive, partial(_reply, asked, texts))
    return Response(reply, media_type="application/json")


router.add_api_route(
    "/translate",
    translate,
    methods=["POST"],
    response_model=schemas.TranslateReply,
    responses=refusals(400, 403, 408, 413, 429, 500, 503),
    openapi_extra=body_of(schemas.TranslateRequest),
    route_class_override=DirectRoute,
)


@router.post(
    "/detect",
    response_model=list[schemas.Detection],
    responses=refusals(400, 403, 408, 413, 429, 503),
    openapi_extra=body_of(schemas.DetectRequest),
)
async def detect(request: Request) -> list[dict[str, Any]]:
    """Name the likely languages of a text, or of a list taken together, best first."""
    _, asked = await read(request, schemas.DetectRequest)
    return [_detection(*found) for found in await front_of(request).detect(asked.q)]
