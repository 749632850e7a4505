"""A process that handles the text of one large request, and ends with it.

Reading a large file takes seconds and many times its size in memory. In one of the front end's threads, that
would hold up every other request, and the memory would not go back to the system. The process runs the
request's generator, and passes each job to the front end, which has the cache and the workers.
"""

import asyncio
import contextlib
import gc
import os
import pickle  # only between a front end and its own child
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from tsugiki.errors import DatabaseError, InputError, ModelError
from tsugiki.request.cache import Found
from tsugiki.request.jobs import Job
from tsugiki.request.steps import Finished, Translating, Value, advance, in_small_jobs
from tsugiki.service.children import become_child, kill, start_child
from tsugiki.service.failures import Refusal
from tsugiki.service.logs import describe_fault, write_log

_PASSED_ON = InputError, ModelError, DatabaseError  # the errors that the front end has an answer for
_LENGTH_BYTES = 8
_SEGMENTS_AT_ONCE = 1024  # the front end takes some milliseconds to look these up and queue them


def _framed(message: object) -> bytes:
    content = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(content).to_bytes(_LENGTH_BYTES) + content


@contextlib.asynccontextmanager
async def in_text_process(
    start: Callable[[], Translating[Value]],
) -> AsyncIterator[Callable[[Found | None], Awaitable[Job | Finished[Value]]]]:
    """Yield a function that works as `advance` does. `start` and the generator's result must pickle."""
    process = await start_child(__name__)
    requests, replies = process.stdin, process.stdout
    assert requests and replies

    async def advance_there(found: Found | None) -> Any:
        try:
            requests.write(_framed(start if found is None else found))
            length = int.from_bytes(await replies.readexactly(_LENGTH_BYTES))
            reply = pickle.loads(await replies.readexactly(length))
        except (OSError, RuntimeError, EOFError):  # uvloop raises RuntimeError for a closed pipe
            write_log("A process that was reading a large text ended.", "error", status=await process.wait())
            raise Refusal(
                500, "The server could not read this much text, perhaps for lack of memory. Split it."
            ) from None
        if isinstance(reply, Exception):
            raise reply
        return reply

    try:
        yield advance_there
    finally:
        kill(process)
        await asyncio.shield(process.wait())


def main() -> None:
    send = become_child()
    gc.set_threshold(200_000, 20, 20)  # nearly all that it makes lives to the end
    translating = None
    while length := int.from_bytes(sys.stdin.buffer.read(_LENGTH_BYTES)):
        message = pickle.loads(sys.stdin.buffer.read(length))
        try:
            if translating is None:
                translating, message = in_small_jobs(message(), _SEGMENTS_AT_ONCE), None
            send(_framed(advance(translating, message)))
        except _PASSED_ON as error:
            send(_framed(next(kind for kind in _PASSED_ON if isinstance(error, kind))(str(error))))
        except Exception as error:
            write_log("A large text could not be handled.", "error", **describe_fault(error))
            break
    os._exit(1)  # freeing a large document, object by object, takes seconds


if __name__ == "__main__":
    main()
