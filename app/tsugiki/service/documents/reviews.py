"""A finished document's sentences, and its file with a reviewer's corrections."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import orjson

from tsugiki.formats.review.correcting import Verdicts, corrected_file
from tsugiki.formats.review.record import shown_rows
from tsugiki.request.steps import Finished, Translating
from tsugiki.service.documents.records import Document
from tsugiki.service.downloads import Download
from tsugiki.service.text_process import in_text_process

if TYPE_CHECKING:
    from tsugiki.service.documents.desk import Desk

_AT_ONCE = 2  # processes


def _without_jobs(work: Callable[[], bytes]) -> Translating[bytes]:
    yield from ()
    return work()


def _segments(record: bytes) -> bytes:
    return orjson.dumps({"segments": shown_rows(record)})


class Reviews:
    def __init__(self, desk: "Desk") -> None:
        self._desk, self._turn = desk, asyncio.Semaphore(_AT_ONCE)

    async def segments_of(self, document: Document) -> bytes:
        """Return the reply's JSON."""
        return await asyncio.to_thread(_segments, await self._desk.record_of(document))

    async def corrected(self, document: Document, verdicts: Verdicts) -> Download:
        """The original is read again, in a process of its own, since that may take much time and memory."""
        async with self._turn:
            record, order = await self._desk.record_of(document), await self._desk.order_of(document)
            work = partial(corrected_file, *order, record, verdicts)
            async with in_text_process(partial(_without_jobs, work)) as advance:
                finished = await advance(None)
        assert isinstance(finished, Finished)
        return Download(document.translated_name, finished.value)
