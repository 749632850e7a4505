"""LibreTranslate's /suggest, and our own routes for memories and glossaries, which are alike."""

import os
import re
import tempfile
from collections import Counter
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from fastapi import APIRouter, Request, Response
from starlette.responses import StreamingResponse

from tsugiki.errors import InputError
from tsugiki.formats.files.opening import unpacked_name
from tsugiki.memory.store.exporting import FORMATS, MEDIA_TYPES, export
from tsugiki.memory.store.records import Draft, Kind, MissingError
from tsugiki.request.stored import languages_named, whole_direction
from tsugiki.request.translation import AUTO, language_of, source_of
from tsugiki.service.protocols.libretranslate import stored_schemas as schemas
from tsugiki.service.protocols.libretranslate.reading import read
from tsugiki.service.protocols.libretranslate.schemas import Keyed, body_of, query_of, refusals
from tsugiki.service.protocols.protocol import attachment, front_of

if TYPE_CHECKING:
    from tsugiki.memory.store.shelf import Shelf

router = APIRouter(responses=refusals(400, 403, 404, 408, 413, 429, 503))


async def _add(
    request: Request, kind: Kind, name: str | None, replaces: int | None = None
) -> list[schemas.Unit]:
    """With no name, the request's own field names the memory."""
    caller, asked = await read(request, schemas.Suggestion, writes=True)
    front, source, target = front_of(request), source_of(asked.source), language_of(asked.target, "target")
    if source == AUTO:
        # Kanji alone may pass for the target's own language, and then the next most likely one is meant.
        likely = [language for language, _ in await front.detect(asked.q)]
        source = next((language for language in likely if language != target), target)
    draft = Draft(source, target, asked.q, asked.s)
    added = await front.storage.write(
        caller, kind, lambda shelf: shelf.add(name or asked.memory, draft, replaces)
    )
    return list(map(schemas.Unit.of, added))


@router.post("/suggest", openapi_extra=body_of(schemas.Suggestion))
async def suggest(request: Request) -> schemas.Success:
    """Store a correction, so that the text is translated in this way from now on."""
    await _add(request, "memory", None)
    return schemas.Success()


@router.get("/account")
async def account(request: Request) -> schemas.Account:
    """Say whose memories and glossaries a key reaches, and whether it may change them."""
    caller, _ = await read(request, Keyed)
    return schemas.Account(owner=caller.owner, readOnly=not caller.may_write)


def _import(shelf: "Shelf", name: str, asked: schemas.ImportRequest) -> schemas.Imported:
    from tsugiki.memory.store.importing import read_drafts

    filename = re.sub(r"[^\w. -]", "_", PureWindowsPath(asked.file.name).name[-50:]).strip(".") or "file"
    if unpacked_name(Path(filename)).name != filename:  # nothing would bound its size
        raise InputError(f"Unpack {filename} first, or import it with the command line.")
    skipped: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(prefix="tsugiki-") as folder:
        (path := Path(folder, filename)).write_bytes(asked.file.content)
        drafts = read_drafts([path], shelf.kind, whole_direction(asked.source, asked.target), skipped)
        try:
            added, unchanged = shelf.add_all(name, drafts)
        except InputError as error:
            raise InputError(str(error).replace(folder + os.sep, "")) from None
    return schemas.Imported(added=added, unchanged=unchanged, skipped=skipped)


def _unit_id(id: str) -> int:
    if not re.fullmatch("[0-9]{1,18}", id):
        raise MissingError(f"There is no unit {id[:40]!r}. A unit's id is a number.")
    return int(id)


def _add_collection_routes(kind: Kind, path: str) -> None:
    @router.get(path, tags=[kind])
    async def list_all(request: Request) -> list[schemas.Collection]:
        """List the caller's."""
        caller, _ = await read(request, Keyed)
        found = await front_of(request).storage.read(caller, kind, lambda shelf: shelf.collections())
        return list(map(schemas.Collection.of, found))

    @router.get(path + "/{name}", tags=[kind])
    async def describe(request: Request, name: str) -> schemas.Collection:
        """Say how many units one has, and in which languages."""
        caller, _ = await read(request, Keyed)
        found = await front_of(request).storage.read(caller, kind, lambda shelf: shelf.named(name))
        return schemas.Collection.of(found)

    @router.put(path + "/{name}", tags=[kind])
    async def create(request: Request, name: str) -> schemas.Collection:
        """Make an empty one, unless there is one of this name. Adding to a new name makes one too."""
        caller, _ = await read(request, Keyed, writes=True)
        found = await front_of(request).storage.write(caller, kind, lambda shelf: shelf.create(name))
        return schemas.Collection.of(found)

    @router.delete(path + "/{name}", tags=[kind])
    async def delete(request: Request, name: str) -> schemas.Success:
        """Delete one, with all its units."""
        caller, _ = await read(request, Keyed, writes=True)
        await front_of(request).storage.write(caller, kind, lambda shelf: shelf.delete(name))
        return schemas.Success()

    upload = body_of(schemas.ImportRequest, ["multipart/form-data"])

    @router.post(path + "/{name}/import", tags=[kind], openapi_extra=upload)
    async def import_file(request: Request, name: str) -> schemas.Imported:
        """Add a file's units: all of them or, on an error, none."""
        caller, asked = await read(request, schemas.ImportRequest, has_file=True, writes=True)
        front = front_of(request)
        with front.holding_file(asked.file.content):
            return await front.storage.write(caller, kind, lambda shelf: _import(shelf, name, asked))

    @router.get(
        path + "/{name}/export",
        tags=[kind],
        response_class=Response,
        openapi_extra=query_of(schemas.ExportRequest),
    )
    async def export_file(request: Request, name: str) -> Response:
        """Download the units as a file."""
        caller, asked = await read(request, schemas.ExportRequest)
        languages, format = languages_named(asked.source, asked.target), asked.format or FORMATS[kind][0]
        units = await front_of(request).storage.read(
            caller, kind, lambda shelf: shelf.units(name, *languages)
        )
        pieces = export(units, kind, format)
        return StreamingResponse(pieces, 200, attachment(f"{name}.{format}"), MEDIA_TYPES[format])


def _add_unit_routes(kind: Kind, path: str) -> None:
    @router.get(path, tags=[kind], openapi_extra=query_of(schemas.Search))
    async def search(request: Request, name: str) -> list[schemas.Unit]:
        """List the units, or those that hold some words, newest first."""
        caller, asked = await read(request, schemas.Search)
        languages = languages_named(asked.source, asked.target)
        found = await front_of(request).storage.read(
            caller, kind, lambda shelf: shelf.search(name, asked.q, *languages, asked.before, asked.limit)
        )
        return list(map(schemas.Unit.of, found))

    @router.post(path, tags=[kind], openapi_extra=body_of(schemas.UnitRequest))
    async def add(request: Request, name: str) -> list[schemas.Unit]:
        """Store a text and its translation. In a memory, each line becomes a unit."""
        return await _add(request, kind, name)

    @router.put(path + "/{id}", tags=[kind], openapi_extra=body_of(schemas.UnitRequest))
    async def replace(request: Request, name: str, id: str) -> list[schemas.Unit]:
        """Delete a unit and add another, in one step. The new one has a new id."""
        return await _add(request, kind, name, _unit_id(id))

    @router.delete(path + "/{id}", tags=[kind])
    async def remove(request: Request, name: str, id: str) -> schemas.Success:
        """Delete a unit."""
        caller, _ = await read(request, Keyed, writes=True)
        await front_of(request).storage.write(caller, kind, lambda shelf: shelf.remove(name, [_unit_id(id)]))
        return schemas.Success()


_add_collection_routes("memory", "/memories")
_add_unit_routes("memory", "/memories/{name}/units")
_add_collection_routes("glossary", "/glossaries")
_add_unit_routes("glossary", "/glossaries/{name}/units")
