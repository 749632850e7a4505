"""The API: LibreTranslate's, with additions."""

from collections.abc import Iterable
from typing import Any

import orjson
from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.responses import PlainTextResponse

from tsugiki.formats.registry import SUFFIXES
from tsugiki.request import translation
from tsugiki.service.failures import Unavailable
from tsugiki.service.fields import Fields, header, read_body, read_fields, validate
from tsugiki.service.front_end import FrontEnd
from tsugiki.service.protocols.libretranslate import schemas
from tsugiki.service.protocols.libretranslate.schemas import body_of, refusals
from tsugiki.text.detection import detect_language

router = APIRouter()

LANGUAGES = {
    "en": schemas.Named(code="en", name="English"),
    "ja": schemas.Named(code="ja", name="Japanese"),
    "zh": schemas.Named(code="zh-Hans", name="Chinese"),
}
_BYTES_A_CHARACTER = 12  # an emoji, escaped for JSON or a form
_BYTES_A_TERM = 256
_OTHER_FIELDS_BYTES = 2**18


def front_of(request: Request) -> FrontEnd:
    return request.app.state.front


async def read_request(request: Request, schema: type[Fields], room: tuple[int, str] | None = None) -> Fields:
    """Read a request within the limits, and check its key before anything else in it.

    `room` is the bytes that its text may take, and the name of that limit.
    """
    front = front_of(request)
    settings, characters = front.settings, front.settings.max_characters
    limit, name = room or (
        _BYTES_A_CHARACTER * characters,
        f"{characters:,} characters (TSUGIKI_MAX_CHARACTERS)",
    )
    limit += _BYTES_A_TERM * settings.max_glossary_terms + _OTHER_FIELDS_BYTES
    fields = await read_fields(request, await read_body(request, limit, name, settings.body_timeout))
    await front.access.check(fields.get("api_key"), header(request, b"authorization"))
    return validate(schema, fields)


def _detection(language: str, confidence: int | None) -> dict[str, Any]:
    return {"confidence": confidence, "language": LANGUAGES[language].code}


def _joined(names: Iterable[str]) -> str | None:
    return "+".join(dict.fromkeys(names)) or None


def _reply(asked: schemas.TranslateRequest, found: list[translation.Translation]) -> bytes:
    reply: dict[str, Any] = {"translatedText": [each.text for each in found]}
    if asked.source.lower() == translation.AUTO:
        reply["detectedLanguage"] = [_detection(each.source, each.confidence) for each in found]
    if asked.alternatives:
        reply["alternatives"] = [each.alternatives for each in found]
    if asked.explain:
        reply["sentences"] = [each.sentences for each in found]
    if isinstance(asked.q, str):
        reply = {key: values[0] for key, values in reply.items()}
    steps = [step for each in found for step in each.steps]
    reply["backend"] = _joined(name for step in steps for name in step.backend.split("+"))
    reply["model"] = _joined(step.model for step in steps)
    if pivot := _joined(step.source for each in found for step in each.steps[1:]):
        reply["pivot"] = pivot
    reply["cached"] = all(each.cached for each in found)
    return orjson.dumps(reply)


class _DirectRoute(APIRoute):
    """For a function from a Request to a Response. Solving dependencies would take a tenth of its time."""

    def get_route_handler(self) -> Any:
        return self.endpoint


async def translate(request: Request) -> Response:
    """Translate text or HTML. The fields may also come in the query string."""
    asked = await read_request(request, schemas.TranslateRequest)
    texts = (asked.q,) if isinstance(asked.q, str) else tuple(asked.q)
    with front_of(request).admit(texts, asked.glossary, request.receive) as errand:
        wanted = await errand.request(texts, asked, asked.format, asked.alternatives, asked.explain)
        found = await errand.translate(wanted)
        return Response(await errand.aside(lambda: _reply(asked, found)), media_type="application/json")


router.add_api_route(
    "/translate",
    translate,
    methods=["POST"],
    response_model=schemas.TranslateReply,
    responses=refusals(400, 403, 408, 413, 429, 500, 503),
    openapi_extra=body_of(schemas.TranslateRequest),
    route_class_override=_DirectRoute,
)


@router.post(
    "/detect",
    response_model=list[schemas.Detection],
    responses=refusals(400, 403, 408, 413, 429, 503),
    openapi_extra=body_of(schemas.DetectRequest),
)
async def detect(request: Request) -> list[dict[str, Any]]:
    """Name the likely languages of a text, best first."""
    asked = await read_request(request, schemas.DetectRequest)
    with front_of(request).admit([asked.q], None, request.receive) as errand:
        return [_detection(*found) for found in await errand.aside(lambda: detect_language(asked.q))]


@router.get("/languages")
@router.post("/languages", deprecated=True)
async def languages(request: Request) -> list[schemas.Language]:
    """List the languages, and what each can be translated into."""
    pairs = sorted(front_of(request).catalog.routes)
    return [
        schemas.Language(**dict(named), targets=[LANGUAGES[t].code for s, t in pairs if s == language])
        for language, named in LANGUAGES.items()
        if any(language in pair for pair in pairs)
    ]


@router.get("/models", responses=refusals(400, 403, 408, 413, 429))
async def models(request: Request) -> list[schemas.ModelSummary]:
    """List the models that `model` can name."""
    await read_request(request, schemas.Keyed)
    catalog = front_of(request).catalog
    return [
        schemas.ModelSummary(
            name=entry.name,
            source=LANGUAGES[entry.manifest.source].code,
            target=LANGUAGES[entry.manifest.target].code,
            default=catalog.defaults[entry.pair] is entry,
            shipped=entry.shipped,
            version=entry.version,
            systems=[
                schemas.ModelSystem(
                    backend=system.backend, preorder=system.preorder, scores=system.dev_scores
                )
                for system in entry.manifest.systems.values()
            ],
        )
        for entry in catalog.entries.values()
    ]


@router.get("/frontend/settings")
async def frontend_settings(request: Request) -> schemas.FrontendSettings:
    """Tell a client what this server allows."""
    settings = front_of(request).settings
    return schemas.FrontendSettings(
        charLimit=settings.max_characters,
        alternativesLimit=settings.max_alternatives,
        glossaryLimit=settings.max_glossary_terms,
        fileSizeLimit=settings.max_file_bytes,
        frontendTimeout=200,  # milliseconds to wait after a keystroke
        apiKeys=bool(settings.api_keys),
        keyRequired=bool(settings.api_keys),
        suggestions=False,
        filesTranslation=True,
        supportedFilesFormat=list(SUFFIXES),
        language=schemas.DefaultLanguages(source=LANGUAGES["en"], target=LANGUAGES["ja"]),
    )


@router.get("/health")
async def health() -> schemas.Status:
    """Say that the process lives."""
    return schemas.Status(status="ok")


@router.get("/ready", responses=refusals(503))
async def ready(request: Request) -> schemas.Status:
    """Say whether every model can translate now."""
    if problem := front_of(request).workers.problem():
        raise Unavailable(problem)
    return schemas.Status(status="ok")


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request) -> Response:
    """Give the metrics as Prometheus text."""
    return Response(generate_latest(front_of(request).metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)
