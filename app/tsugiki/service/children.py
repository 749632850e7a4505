"""The processes that a front end starts. Each talks over its standard streams, and ends when those close."""

import asyncio
import contextlib
import os
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable

from tsugiki.executors import ONE_THREAD
from tsugiki.service.logs import capture_logging

_LONGEST_REPLY = 2**30


def child_command(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", module]


async def start_child(module: str) -> Process:
    return await asyncio.create_subprocess_exec(
        *child_command(module), stdin=PIPE, stdout=PIPE, limit=_LONGEST_REPLY, env=os.environ | ONE_THREAD
    )


def kill(process: Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        process.kill()


def become_child() -> Callable[[bytes], None]:
    """Set up this process as a front end's child. Return the function that sends to the front end."""
    # A terminal or systemd signals the whole group, while the front end still has requests to finish.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    capture_logging()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must stay out of the replies

    def send(message: bytes) -> None:
        try:
            replies.write(message)
            replies.flush()
        except BrokenPipeError:
            os._exit(0)

    return send
