"""The routes that say what the server offers."""

from fastapi import APIRouter, Request

from tsugiki.formats.registry import SUFFIXES
from tsugiki.service.protocols.libretranslate import schemas
from tsugiki.service.protocols.libretranslate.reading import read
from tsugiki.service.protocols.libretranslate.schemas import LANGUAGES, refusals
from tsugiki.service.protocols.protocol import front_of

router = APIRouter()


@router.get("/languages")
@router.post("/languages", deprecated=True)
async def languages(request: Request) -> list[schemas.Language]:
    """List the languages, and what each can be translated into."""
    pairs = sorted(front_of(request).models.catalog.routes)
    return [
        schemas.Language(**dict(named), targets=[LANGUAGES[t].code for s, t in pairs if s == language])
        for language, named in LANGUAGES.items()
        if any(language in pair for pair in pairs)
    ]


@router.get("/models", responses=refusals(400, 403, 408, 413, 429))
async def models(request: Request) -> list[schemas.ModelSummary]:
    """List the models that `model` can name."""
    await read(request, schemas.Keyed)
    catalog = front_of(request).models.catalog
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
                for system in entry.manifest.all_systems.values()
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
        suggestions=True,
        filesTranslation=True,
        supportedFilesFormat=list(SUFFIXES),
        language=schemas.DefaultLanguages(source=LANGUAGES["en"], target=LANGUAGES["ja"]),
    )
