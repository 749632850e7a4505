"""The routes that translate a file and hand it back."""

from fastapi import APIRouter, Request, Response

from tsugiki.formats.format import File
from tsugiki.service.downloads import Download, translated_name
from tsugiki.service.protocols.libretranslate import schemas
from tsugiki.service.protocols.libretranslate.reading import read, to_request
from tsugiki.service.protocols.libretranslate.schemas import body_of, refusals
from tsugiki.service.protocols.protocol import file_response, front_of

router = APIRouter()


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
    content, report, _ = await front.translate_file(
        caller, name, asked.file.content, to_request(asked), request.receive, previous
    )
    held = await front.downloads.put(Download(translated_name(name, report.target), content))
    base = (front.settings.public_url or str(request.base_url)).rstrip("/")
    return schemas.FileReply(
        translatedFileUrl=f"{base}/download_file/{held}", **schemas.report_fields(report)
    )


@router.get(
    "/download_file/{name}",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}, **refusals(404)},
)
async def download_file(request: Request, name: str) -> Response:
    """Fetch a translated file. Its name is all the key that is needed."""
    return file_response(await front_of(request).downloads.get(name))
