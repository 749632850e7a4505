"""Our own routes for documents as jobs, which are alike in keys, fields and errors to LibreTranslate's."""

from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from tsugiki.formats.format import File
from tsugiki.formats.review.correcting import Verdicts
from tsugiki.service.documents.records import Document, Order, Status
from tsugiki.service.protocols.libretranslate import schemas
from tsugiki.service.protocols.libretranslate.reading import read, to_request
from tsugiki.service.protocols.libretranslate.schemas import Keyed, body_of, refusals
from tsugiki.service.protocols.libretranslate.stored_schemas import Success
from tsugiki.service.protocols.protocol import file_response, front_of

router = APIRouter(tags=["documents"], responses=refusals(400, 403, 404, 408, 413, 429, 503))

_GIVES_FILE: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"application/octet-stream": {}}}},
}


class DocumentRequest(schemas.FileRequest):
    review: Annotated[bool, Field(description="Whether to keep each sentence for review: true or false.")] = (
        False
    )


class CorrectionsRequest(Keyed):
    corrections: dict[int, str] = Field(
        {},
        description="Send an object that gives each corrected sentence's number, from 1, its translation.",
        examples=[{"1": "ファイルを保存します。"}],
    )
    confirmed: list[int] = Field([], description="Send a list of sentences' numbers.", examples=[[1]])


class SegmentsReply(BaseModel):
    segments: list[dict[str, Any]]


class DocumentReply(BaseModel):
    """What was done to the file is null until its status is `done`."""

    id: str
    name: str
    status: Status
    progress: float = Field(description="From 0 to 1.")
    secondsRemaining: int | None
    error: str | None
    created: datetime
    expires: datetime
    translatedName: str | None = None
    source: str | None = None
    target: str | None = None
    model: str | None = None
    counts: schemas.FileCounts | None = None

    @classmethod
    def of(cls, document: Document) -> "DocumentReply":
        fields: dict[str, Any] = document._asdict() | {"secondsRemaining": document.seconds_remaining}
        fields |= {name: fields[name].replace(tzinfo=UTC) for name in ("created", "expires")}
        if report := document.report:
            fields |= schemas.report_fields(report)
            fields["translatedName"] = document.translated_name
        return cls.model_validate(fields)


@router.post("/documents", status_code=202, openapi_extra=body_of(DocumentRequest, ["multipart/form-data"]))
async def submit(request: Request) -> DocumentReply:
    """Have a file translated in the background."""
    caller, asked = await read(request, DocumentRequest, has_file=True)
    previous = File(*asked.update) if asked.update else None
    order = Order(File(*asked.file), to_request(asked, review=asked.review), previous)
    return DocumentReply.of(await front_of(request).documents.submit(caller, order))


@router.get("/documents/{id}")
async def status(request: Request, id: str) -> DocumentReply:
    """Say how far a document has come."""
    caller, _ = await read(request, Keyed)
    return DocumentReply.of(await front_of(request).documents.find(caller, id))


@router.delete("/documents/{id}")
async def delete(request: Request, id: str) -> Success:
    """Cancel a document, or delete a finished one."""
    caller, _ = await read(request, Keyed)
    await front_of(request).documents.delete(caller, id)
    return Success()


@router.get("/documents/{id}/file", **_GIVES_FILE)
async def download(request: Request, id: str) -> Response:
    """Fetch the translated file."""
    caller, _ = await read(request, Keyed)
    documents = front_of(request).documents
    return file_response(await documents.result_of(await documents.find(caller, id)))


@router.get("/documents/{id}/segments", response_model=SegmentsReply)
async def segments(request: Request, id: str) -> Response:
    """List the sentences of a document that was sent with review=true."""
    caller, _ = await read(request, Keyed)
    documents = front_of(request).documents
    reply = await documents.reviews.segments_of(await documents.find(caller, id))
    return Response(reply, media_type="application/json")


@router.post(
    "/documents/{id}/file", openapi_extra=body_of(CorrectionsRequest, ["application/json"]), **_GIVES_FILE
)
async def download_corrected(request: Request, id: str) -> Response:
    """Fetch the translated file with these corrections in it. Nothing is stored."""
    caller, asked = await read(request, CorrectionsRequest, has_file=True)
    documents, verdicts = front_of(request).documents, Verdicts(asked.corrections, asked.confirmed)
    return file_response(await documents.reviews.corrected(await documents.find(caller, id), verdicts))
