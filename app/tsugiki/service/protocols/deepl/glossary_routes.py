"""The routes for glossaries, on the stored ones. In version 2 each has one pair of languages."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, Request, Response

from tsugiki.errors import InputError
from tsugiki.memory.store.records import Collection, Direction, Draft, MissingError
from tsugiki.request.steps import Value
from tsugiki.service.protocols.deepl import schemas
from tsugiki.service.protocols.deepl.entries import read_entries, write_entries
from tsugiki.service.protocols.deepl.reading import direction, glossary_id, read
from tsugiki.service.protocols.fields import Fields
from tsugiki.service.protocols.protocol import front_of

if TYPE_CHECKING:
    from tsugiki.memory.store.shelf import Shelf

router = APIRouter(include_in_schema=False)

Json = dict[str, Any]


async def _on_shelf(
    request: Request, schema: type[Fields], work: "Callable[[Shelf, Fields], Value]"
) -> Value:
    writes, storage = request.method != "GET", front_of(request).storage
    caller, asked = await read(request, schema, writes=writes)
    return await (storage.write if writes else storage.read)(
        caller, "glossary", lambda shelf: work(shelf, asked)
    )


def _summary(pair: Direction, size: int) -> Json:
    return {"source_lang": pair[0], "target_lang": pair[1], "entry_count": size}


def _head(glossary: Collection) -> Json:
    created = glossary.created.isoformat(timespec="milliseconds") + "Z"
    return {"glossary_id": glossary.uuid, "name": glossary.title or glossary.name, "creation_time": created}


def _in_version_3(glossary: Collection) -> Json:
    return _head(glossary) | {"dictionaries": [_summary(*entry) for entry in glossary.sizes]}


def _only_pair(glossary: Collection) -> tuple[Direction, int]:
    if len(glossary.sizes) != 1:
        raise InputError(
            f"The glossary has {len(glossary.sizes)} pairs of languages. Use /v3/glossaries for it."
        )
    return glossary.sizes[0]


def _in_version_2(glossary: Collection) -> Json:
    return _head(glossary) | {"ready": True} | _summary(*_only_pair(glossary))


def _held_pair(glossary: Collection, asked: schemas.Pair) -> Direction:
    if not glossary.has(*(pair := direction(asked))):
        raise MissingError(f"The glossary has no dictionary from '{pair[0]}' into '{pair[1]}'.")
    return pair


def _drafts(asked: schemas.GlossaryChanges) -> list[Draft]:
    return [draft for dictionary in asked.dictionaries for draft in read_entries(dictionary)]


@router.post("/v2/glossaries", status_code=201)
async def create_of_one_pair(request: Request) -> Json:
    def work(shelf: "Shelf", asked: schemas.OneDictionary) -> Json:
        return _in_version_2(shelf.create_titled(asked.name, read_entries(asked)))

    return await _on_shelf(request, schemas.OneDictionary, work)


@router.get("/v2/glossaries")
async def list_of_one_pair(request: Request) -> Json:
    found = await _on_shelf(request, schemas.NoFields, lambda shelf, _: shelf.collections())
    return {"glossaries": [_in_version_2(glossary) for glossary in found if len(glossary.sizes) == 1]}


@router.get("/v2/glossaries/{id}")
async def describe_of_one_pair(request: Request, id: str) -> Json:
    return _in_version_2(
        await _on_shelf(request, schemas.NoFields, lambda shelf, _: shelf.named(glossary_id(id)))
    )


@router.get("/v2/glossaries/{id}/entries")
async def entries_of_one_pair(request: Request, id: str) -> Response:
    def work(shelf: "Shelf", _: object) -> str:
        glossary = shelf.named(glossary_id(id))
        return write_entries(shelf.units(glossary.uuid, *_only_pair(glossary)[0]))

    return Response(await _on_shelf(request, schemas.NoFields, work), media_type="text/tab-separated-values")


@router.post("/v3/glossaries", status_code=201)
async def create(request: Request) -> Json:
    def work(shelf: "Shelf", asked: schemas.GlossaryChanges) -> Json:
        if not asked.name:
            raise InputError("A new glossary needs a 'name'.")
        return _in_version_3(shelf.create_titled(asked.name, _drafts(asked)))

    return await _on_shelf(request, schemas.GlossaryChanges, work)


@router.get("/v3/glossaries")
async def list_all(request: Request) -> Json:
    found = await _on_shelf(request, schemas.NoFields, lambda shelf, _: shelf.collections())
    return {"glossaries": list(map(_in_version_3, found))}


@router.get("/v3/glossaries/{id}")
async def describe(request: Request, id: str) -> Json:
    return _in_version_3(
        await _on_shelf(request, schemas.NoFields, lambda shelf, _: shelf.named(glossary_id(id)))
    )


@router.patch("/v3/glossaries/{id}")
async def change(request: Request, id: str) -> Json:
    def work(shelf: "Shelf", asked: schemas.GlossaryChanges) -> Json:
        return _in_version_3(shelf.revise(glossary_id(id), _drafts(asked), title=asked.name))

    return await _on_shelf(request, schemas.GlossaryChanges, work)


@router.delete("/v2/glossaries/{id}", status_code=204)
@router.delete("/v3/glossaries/{id}", status_code=204)
async def delete(request: Request, id: str) -> None:
    await _on_shelf(request, schemas.NoFields, lambda shelf, _: shelf.delete(glossary_id(id)))


@router.get("/v3/glossaries/{id}/entries")
async def entries(request: Request, id: str) -> Json:
    def work(shelf: "Shelf", asked: schemas.Pair) -> Json:
        glossary = shelf.named(glossary_id(id))
        source, target = _held_pair(glossary, asked)
        written = write_entries(shelf.units(glossary.uuid, source, target))
        return {"source_lang": source, "target_lang": target, "entries": written, "entries_format": "tsv"}

    return {"dictionaries": [await _on_shelf(request, schemas.Pair, work)]}


@router.put("/v3/glossaries/{id}/dictionaries")
async def replace_dictionary(request: Request, id: str) -> Json:
    def work(shelf: "Shelf", asked: schemas.Dictionary) -> Json:
        drafts, pair = read_entries(asked), direction(asked)
        shelf.revise(glossary_id(id), drafts, clears=pair)
        return _summary(pair, len(drafts))

    return await _on_shelf(request, schemas.Dictionary, work)


@router.delete("/v3/glossaries/{id}/dictionaries", status_code=204)
async def delete_dictionary(request: Request, id: str) -> None:
    def work(shelf: "Shelf", asked: schemas.Pair) -> None:
        glossary = shelf.named(glossary_id(id))
        shelf.revise(glossary.uuid, [], clears=_held_pair(glossary, asked))

    await _on_shelf(request, schemas.Pair, work)
