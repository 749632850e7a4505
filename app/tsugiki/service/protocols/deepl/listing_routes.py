"""The routes that say what the server offers, and how much of it a key has used."""

from typing import Any

from fastapi import APIRouter, Request

from tsugiki.service.protocols.deepl.reading import read
from tsugiki.service.protocols.deepl.schemas import LanguagesRequest, NoFields
from tsugiki.service.protocols.protocol import front_of

router = APIRouter(include_in_schema=False)

_NAMES = {"en": "English", "ja": "Japanese", "zh": "Chinese"}
# The clients refuse to ask for plain English, so it is offered under these codes.
_VARIANTS = {"en-GB": "English (British)", "en-US": "English (American)"}
_TRANSLATING = "translate_text", "translate_document"
_NO_LIMIT = 10**12  # the clients show a count only if it has a limit


def _served(request: Request) -> tuple[dict[str, str], dict[str, str]]:
    """Return the names of the source and of the target languages, by their codes."""
    pairs = front_of(request).models.catalog.routes
    sources, targets = ({pair[side]: _NAMES[pair[side]] for pair in sorted(pairs)} for side in (0, 1))
    return sources, (_VARIANTS if "en" in targets else {}) | targets


@router.api_route("/v2/languages", methods=["GET", "POST"])
async def languages(request: Request) -> list[dict[str, Any]]:
    _, asked = await read(request, LanguagesRequest)
    sources, targets = _served(request)
    if asked.type == "source":
        return [{"language": code.upper(), "name": name} for code, name in sources.items()]
    return [
        {"language": code.upper(), "name": name, "supports_formality": code == "ja"}
        for code, name in targets.items()
        if code != "en"
    ]


@router.get("/v3/languages")
async def languages_of_resource(request: Request) -> list[dict[str, Any]]:
    _, asked = await read(request, LanguagesRequest)
    if asked.resource not in (*_TRANSLATING, "glossary"):
        return []
    sources, targets = _served(request)
    features = ["glossary", "tag_handling", "auto_detection"] if asked.resource in _TRANSLATING else []
    return [
        {
            "lang": code,
            "name": name,
            "status": "stable",
            "usable_as_source": code in sources,
            "usable_as_target": code in targets,
            "features": {
                feature: {"status": "stable"}
                for feature in (features and features + ["formality"] * (code == "ja"))
            },
        }
        for code, name in sorted((sources | targets).items())
        if features or code not in _VARIANTS
    ]


@router.get("/v2/glossary-language-pairs")
async def glossary_languages(request: Request) -> dict[str, Any]:
    await read(request, NoFields)
    pairs = sorted(front_of(request).models.catalog.routes)
    return {
        "supported_languages": [{"source_lang": source, "target_lang": target} for source, target in pairs]
    }


@router.get("/v3/translation_memories")
async def memories(request: Request) -> dict[str, Any]:
    caller, _ = await read(request, NoFields)
    found = await front_of(request).storage.read(caller, "memory", lambda shelf: shelf.collections())
    listed = [
        {
            "translation_memory_id": memory.uuid,
            "name": memory.name,
            "source_language": max(memory.sizes, key=lambda entry: entry[1])[0][0],
            "target_languages": sorted({target for (_, target), _ in memory.sizes}),
            "segment_count": sum(size for _, size in memory.sizes),
        }
        for memory in found
        if memory.sizes
    ]
    return {"translation_memories": listed, "total_count": len(listed)}


@router.api_route("/v2/usage", methods=["GET", "POST"])
async def usage(request: Request) -> dict[str, int]:
    caller, _ = await read(request, NoFields)
    return {"character_count": front_of(request).characters[caller.owner], "character_limit": _NO_LIMIT}
