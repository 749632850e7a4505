"""The routes that upload a document, ask for its status and download it."""

import hashlib
from typing import Any

from fastapi import APIRouter, Request, Response

from tsugiki.errors import InputError
from tsugiki.formats.format import File
from tsugiki.service.documents.records import Document, NoSuchDocument, Order
from tsugiki.service.protocols.deepl.reading import read, to_request
from tsugiki.service.protocols.deepl.schemas import DocumentKey, DocumentRequest
from tsugiki.service.protocols.protocol import file_response, front_of

router = APIRouter(include_in_schema=False)

_AFTER_DOWNLOAD = 300  # seconds for which it is still kept, since a client repeats a download that broke off


def _key(document: Document) -> str:
    """The protocol has a key beside the id. Our ids cannot be guessed, so it need be no further secret."""
    return hashlib.sha256(document.id.encode()).hexdigest().upper()


async def _named(request: Request, id: str) -> Document:
    caller, asked = await read(request, DocumentKey)
    document = await front_of(request).documents.find(caller, id)
    if asked.document_key.upper() != _key(document):
        raise NoSuchDocument
    return document


@router.post("/v2/document")
async def upload(request: Request) -> dict[str, str]:
    caller, asked = await read(request, DocumentRequest, has_file=True)
    front, file = front_of(request), File(asked.filename or asked.file.name, asked.file.content)
    if asked.output_format and f".{asked.output_format.lower().lstrip('.')}" != file.suffix:
        raise InputError(
            f"'output_format' is not supported: a translation keeps its format, here {file.suffix[:20]!r}."
        )
    document = await front.documents.submit(caller, Order(file, await to_request(front, caller, asked)))
    return {"document_id": document.id, "document_key": _key(document)}


@router.post("/v2/document/{id}")
async def status(request: Request, id: str) -> dict[str, Any]:
    document = await _named(request, id)
    reply = {
        "document_id": document.id,
        "status": document.status,
        "seconds_remaining": document.seconds_remaining,
        "billed_characters": document.report and document.report.characters,
        "error_message": document.error,
    }
    return {name: value for name, value in reply.items() if value is not None}


@router.post("/v2/document/{id}/result")
async def download(request: Request, id: str) -> Response:
    document, documents = await _named(request, id), front_of(request).documents
    result = await documents.result_of(document)
    await documents.expire_within(document, _AFTER_DOWNLOAD)
    return file_response(result)
