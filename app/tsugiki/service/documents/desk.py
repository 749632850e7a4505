"""Taking documents in, and having them translated in the background."""

import asyncio
import contextlib
import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from tsugiki.errors import DatabaseError
from tsugiki.formats.reading import format_of
from tsugiki.service.access import Caller
from tsugiki.service.documents.records import OPTIONS, ORIGINAL, PREVIOUS, RESULT, REVIEW, Document, Order
from tsugiki.service.documents.reviews import Reviews
from tsugiki.service.downloads import Download, file_name
from tsugiki.service.failures import Refusal, as_refusal
from tsugiki.service.logs import write_log

if TYPE_CHECKING:
    from tsugiki.service.documents.ledger import Ledger
    from tsugiki.service.front_end import FrontEnd

Value = TypeVar("Value")

_AT_ONCE = 3  # in one front end; each may hold a quarter of the queue
_REPORT_SECONDS = 0.5
_LOOK_SECONDS = 2  # between looks for documents that another front end has left


async def _never() -> None:
    await asyncio.Future()


class Desk:
    def __init__(self, front: "FrontEnd") -> None:
        self._front, self._name = front, secrets.token_hex(8)
        self._running: dict[str, asyncio.Task[None]] = {}
        self._has_work = asyncio.Event()
        self.reviews = Reviews(self)

    async def _ask(self, work: "Callable[[Ledger], Value]") -> Value:
        def with_ledger() -> Value:
            from tsugiki.service.documents.ledger import Ledger  # SQLAlchemy takes a while to import

            return work(Ledger(self._front.storage.database(), self._front.settings))

        return await self._front.storage.keep_documents(with_ledger)

    async def submit(self, caller: Caller, order: Order) -> Document:
        """Refuse at once what is wrong with the options or the file's kind. The rest shows in the status."""
        front, (file, request, previous) = self._front, order
        with front.holding_file(file.content + previous.content if previous else file.content):
            await front.translate(caller, request, _never, list)  # it has no texts
            await asyncio.to_thread(format_of, file)
            name = file_name(file.name)
            document = await self._ask(lambda ledger: ledger.add(self._name, caller.owner, order, name))
        self._has_work.set()
        return document

    async def find(self, caller: Caller, id: str) -> Document:
        return await self._ask(lambda ledger: ledger.find(caller.owner, id))

    async def delete(self, caller: Caller, id: str) -> None:
        """Cancel a document, or forget a finished one."""
        await self._ask(lambda ledger: ledger.delete(caller.owner, id))

    async def expire_within(self, document: Document, seconds: int) -> None:
        await self._ask(lambda ledger: ledger.expire_within(document, seconds))

    async def order_of(self, document: Document) -> Order:
        return Order.of(await self._ask(lambda ledger: ledger.parts(document, [ORIGINAL, OPTIONS, PREVIOUS])))

    async def _outcome_of(self, document: Document, part: str) -> bytes:
        if document.error:
            raise Refusal(400, f"The document could not be translated. {document.error}")
        if not document.report:
            raise Refusal(503, "The document is not ready. Ask for its status until it is done.", 2)
        return (await self._ask(lambda ledger: ledger.parts(document, [part])))[part]

    async def result_of(self, document: Document) -> Download:
        content = await self._outcome_of(document, RESULT)
        return Download(document.translated_name, content)

    async def record_of(self, document: Document) -> bytes:
        if not (record := await self._outcome_of(document, REVIEW)):
            raise Refusal(400, "The document's sentences were not kept. Send it again, with review=true.")
        return record

    async def maintain(self) -> None:
        """Translate documents until cancelled, and then put back those that are unfinished."""
        failure = ""
        try:
            while True:
                self._has_work.clear()
                try:
                    await self._take_work()
                    failure = ""
                except DatabaseError as error:
                    if str(error) != failure:
                        write_log(failure := str(error), "error")
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._has_work.wait(), _LOOK_SECONDS)
        finally:
            for task in self._running.values():
                task.cancel()
            await asyncio.gather(*self._running.values(), return_exceptions=True)

    async def _take_work(self) -> None:
        if not self._front.storage.exists():
            return
        await self._ask(lambda ledger: ledger.remove_expired())
        await self._ask(lambda ledger: ledger.keep_waiting(self._name))
        while len(own := list(self._running)) < _AT_ONCE:
            if not (document := await self._ask(lambda ledger: ledger.take(self._name, own))):
                return
            self._running[document.id] = asyncio.create_task(self._see_through(document))

    async def _see_through(self, document: Document) -> None:
        try:
            with contextlib.suppress(DatabaseError):  # the hold then lapses, and it is taken again
                try:
                    await self._translate(document)
                except asyncio.CancelledError:
                    await self._ask(lambda ledger: ledger.put_back(self._name, document))
                    raise
                except Exception as error:
                    refusal = as_refusal(error, document.id[:16])
                    if refusal.status == 503:
                        await self._ask(lambda ledger: ledger.put_back(self._name, document, _LOOK_SECONDS))
                    else:
                        await self._ask(lambda ledger: ledger.fail(self._name, document, str(refusal)))
        finally:
            del self._running[document.id]
            self._has_work.set()

    async def _translate(self, document: Document) -> None:
        progress = 0.0

        def advance(share: float) -> None:
            nonlocal progress
            progress = max(progress, min(share, 0.99))  # the file has still to be written

        (name, content), request, previous = await self.order_of(document)
        caller = Caller(document.owner)
        work = asyncio.create_task(
            self._front.translate_file(caller, name, content, request, _never, previous, advance)
        )
        try:
            while not (await asyncio.wait([work], timeout=_REPORT_SECONDS))[0]:
                if not await self._ask(lambda ledger: ledger.renew(self._name, document, progress)):
                    return  # it was cancelled, or another front end has taken it
            translated = work.result()
        finally:
            work.cancel()
        parts = {RESULT: translated.content, REVIEW: translated.record}
        await self._ask(lambda ledger: ledger.finish(self._name, document, parts, translated.report))
