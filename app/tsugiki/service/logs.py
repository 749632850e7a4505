"""One JSON object a line, on standard error. No text, key or address of a user's is ever in it."""

import contextlib
import logging
import sys
import time
import traceback
from typing import TYPE_CHECKING, Any

import orjson

from tsugiki.errors import TsugikiError

if TYPE_CHECKING:
    from tsugiki.model.catalog import Catalog


def write_log(event: str, level: str = "info", **fields: Any) -> None:
    """Bypasses `logging`, which would take a fifth of a cached request's time."""
    line = {"time": round(time.time(), 3), "level": level, "event": event, **fields}
    with contextlib.suppress(OSError):  # a full disk must not fail requests
        sys.stderr.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE).decode())


def describe_fault(error: BaseException) -> dict[str, Any]:
    """Say where an exception came from. Its message is left out, as it may quote a user's text."""
    frames = traceback.extract_tb(error.__traceback__)
    return {"fault": type(error).__name__, "trace": [f"{f.filename}:{f.lineno} {f.name}" for f in frames]}


def describe_start_failure(error: Exception) -> str:
    """Before any request has been seen, the message is safe to show."""
    return str(error) if isinstance(error, TsugikiError) else f"{type(error).__name__}: {error}"


def log_changes(older: "Catalog", newer: "Catalog") -> None:
    for name, entry in newer.entries.items():
        if name not in older.entries or older.entries[name].manifest.checksum != entry.manifest.checksum:
            write_log("A model is now served.", model=name, version=entry.version)
    for name in older.entries.keys() - newer.entries.keys():
        write_log("A model is no longer served.", model=name)
    for name, problem in newer.problems.items() - older.problems.items():
        write_log("A model cannot be taken up.", "error", model=name, problem=problem)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        fault = describe_fault(record.exc_info[1]) if record.exc_info and record.exc_info[1] else {}
        # The later lines of asyncio's messages show the objects involved.
        write_log(record.getMessage().strip().partition("\n")[0], record.levelname.lower(), **fault)


def capture_logging() -> None:
    """Give the warnings of libraries the same form."""
    logging.getLogger("tsugiki").handlers.clear()
    logging.basicConfig(handlers=[_Handler()], level=logging.WARNING, force=True)
    for name in ("python_multipart", "multipart"):  # they quote the bytes that they stumble on
        logging.getLogger(name).setLevel(logging.CRITICAL)
