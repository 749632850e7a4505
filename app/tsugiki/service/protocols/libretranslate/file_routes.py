"""The routes that translate a file and hand it back."""

import asyncio
from pathlib import PureWindowsPath
from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from tsugiki.formats.translating import translate_file as translate_content
from tsugiki.request.translation import language_of
from tsugiki.service.downloads import Download
from tsugiki.service.failures import Refusal
from tsugiki.service.protocols.libretranslate import schemas
from tsugiki.service.protocols.libretranslate.routes import front_of, read_request
from tsugiki.service.protocols.libretranslate.schemas import body_of, refusals

router = APIRouter()


def _translated_name(name: str, target: str) -> str:
    """guide.md becomes guide.ja.md. Some clients send a whole path, with either kind of slash."""
    path = PureWindowsPath("".join(filter(str.isprintable, name[-200:])))
    return f"{path.stem}.{target}{path.suffix}"


@router.post(
    "/translate_file",
    responses=refusals(400, 403, 408, 413, 429, 500, 503),
    openapi_extra=body_of(schemas.FileRequest, ["multipart/form-data"]),
)
async def translate_file(request: Request) -> schemas.FileReply:
    """Translate a file's text, and say where to fetch the result."""
    front = front_of(request)
    settings = front.settings
    limit = f"{settings.max_file_megabytes:g} MB a file (TSUGIKI_MAX_FILE_MEGABYTES)"
    asked = await read_request(request, schemas.FileRequest, (settings.max_file_bytes, limit))
    name, content = asked.file
    if len(content) > settings.max_file_bytes:
        raise Refusal(413, f"The file has {len(content):,} bytes, but the limit is {limit}. Split it.")
    with front.admit_file(len(content), asked.glossary, request.receive) as errand:
        wanted = await errand.request((), asked)
        translated = (await errand.finish(translate_content(name, content, wanted, front.catalog))).content
    held = await front.downloads.put(Download(_translated_name(name, language_of(asked.target)), translated))
    asyncio.get_running_loop().call_later(settings.download_seconds + 1, front.downloads.expire)
    base = (settings.public_url or str(request.base_url)).rstrip("/")
    return schemas.FileReply(translatedFileUrl=f"{base}/download_file/{held}")


@router.get(
    "/download_file/{name}",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}, **refusals(404)},
)
async def download_file(request: Request, name: str) -> Response:
    """Fetch a translated file. Its name is all the key that is needed."""
    filename, content = await front_of(request).downloads.get(name)
    encoded = quote(filename, safe="")
    disposition = f'filename="{filename}"' if encoded == filename else f"filename*=UTF-8''{encoded}"
    headers = {"Content-Disposition": f"attachment; {disposition}", "Cache-Control": "no-store"}
    return Response(content, headers=headers, media_type="application/octet-stream")
