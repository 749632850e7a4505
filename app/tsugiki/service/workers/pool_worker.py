"""A process of the local pool. It reads jobs as lines of JSON, and ends when its front end does."""

import gc
import os
import signal
import sys
from pathlib import Path

import orjson

from tsugiki.model.catalog import Catalog, Setup
from tsugiki.request.engines import Engines
from tsugiki.service.logs import capture_logging, describe_start_failure
from tsugiki.service.workers.wire import answer, to_line


def main() -> None:
    # A terminal or systemd signals the whole group, while the front end still has requests to finish.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    gc.set_threshold(50_000)  # it starts sooner
    capture_logging()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must stay out of the replies

    def reply(message: object) -> None:
        replies.write(to_line(message))
        replies.flush()

    folders, analyzer, parsers = orjson.loads(sys.stdin.buffer.readline())
    try:
        engines = Engines(Catalog(Setup(tuple(map(Path, folders)), analyzer, parsers and Path(parsers))))
        engines.warm_up(keep_shipped=False)
    except Exception as error:
        reply({"error": describe_start_failure(error)})
        return
    reply({"versions": sorted(engines.catalog.versions)})
    for line in sys.stdin.buffer:
        reply(answer(engines, orjson.loads(line)))


if __name__ == "__main__":
    try:
        main()
    except BrokenPipeError:
        os._exit(0)
