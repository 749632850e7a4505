"""The routes that translate a file and hand it back."""

from pathlib import PurePosixPath, PureWindowsPath
from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from tsugiki.formats.apps.locales import named_language, translated_path
from tsugiki.formats.format import File
from tsugiki.service.downloads import Download
from tsugiki.service.protocols.libretranslate import schemas
from tsugiki.service.protocols.libretranslate.reading import read, to_request
from tsugiki.service.protocols.libretranslate.schemas import LANGUAGES, body_of, refusals
from tsugiki.service.protocols.protocol import front_of

router = APIRouter()


def _translated_name(name: str, target: str) -> str:
    """guide.md and guide.en.md become guide.ja.md. Some clients send a whole path, with either slash."""
    path = PurePosixPath(PureWindowsPath("".join(filter(str.isprintable, name[-200:]))).name or "file")
    return translated_path(path, target, must_differ=named_language(path) != target).name


def attachment(filename: str) -> dict[str, str]:
    """Return the headers that make a browser save a reply under this name."""
    encoded = quote(filename, safe="")
    disposition = f'filename="{filename}"' if encoded == filename else f"filename*=UTF-8''{encoded}"
    return {"Content-Disposition": f"attachment; {disposition}", "Cache-Control": "no-store"}


@router.post(
    "/translate_file",
    responses=refusals(400, 403, 408, 413, 429, 500, 503),
    openapi_extra=body_of(schemas.FileRequest, ["multipart/form-data"]),
)
async def translate_file(request: Request) -> schemas.FileReply:
    """Translate a file's text, and say what was done and where to fetch the result."""
    caller, asked = await read(request, schemas.FileRequest, has_file=True)
    front, name = front_of(request), asked.file.name
    previous = File(*asked.update) if asked.update else None
    content, report = await front.translate_file(
        caller, name, asked.file.content, to_request(asked), request.receive, previous
    )
    held = await front.downloads.put(Download(_translated_name(name, report.target), content))
    base = (front.settings.public_url or str(request.base_url)).rstrip("/")
    return schemas.FileReply(
        translatedFileUrl=f"{base}/download_file/{held}",
        source=LANGUAGES[report.source].code,
        target=LANGUAGES[report.target].code,
        model="+".join(report.models) or None,
        counts=schemas.FileCounts(memory=report.from_memory, translated=report.translated, left=report.left),
    )


@router.get(
    "/download_file/{name}",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}, **refusals(404)},
)
async def download_file(request: Request, name: str) -> Response:
    """Fetch a translated file. Its name is all the key that is needed."""
    filename, content = await front_of(request).downloads.get(name)
    return Response(content, headers=attachment(filename), media_type="application/octet-stream")
