"""A long run of text, documents and corrections together. Any error or lost write ends it. Needs wrk.

python benchmarks/soak.py CORPUS [--minutes 30]
"""

import argparse
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import httpx

from servers import NAME, body, deepl_body, report, sentences, serving, wrk

PAIR = {"source": "en", "target": "ja"}
DOCUMENT_SENTENCES = 300


def translate_document(client: httpx.Client, texts: list[str], number: int) -> None:
    start = number * DOCUMENT_SENTENCES % (len(texts) - DOCUMENT_SENTENCES)
    file = {"file": ("notes.md", "\n\n".join(texts[start : start + DOCUMENT_SENTENCES]))}
    path = "/documents/" + client.post("/documents", data=PAIR, files=file).json()["id"]
    while client.get(path).json()["status"] in ("queued", "translating"):
        time.sleep(0.5)
    if client.get(f"{path}/file").text.count("\n\n") != DOCUMENT_SENTENCES - 1:
        sys.exit("A document lost a paragraph.")
    client.delete(path)


def correct(client: httpx.Client, texts: list[str], number: int) -> None:
    client.post("/suggest", json={"q": texts[number], "s": f"訂正{number}。", **PAIR})
    time.sleep(0.2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--minutes", type=int, default=30)
    arguments, done = parser.parse_args(), threading.Event()
    texts = sentences(arguments.corpus)
    bodies = [(body, deepl_body)[at % 2](f"{NAME}, {text}") for at, text in enumerate(texts)]
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(database_url=f"sqlite:///{folder}/soak.db") as (port, front, _),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
        ThreadPoolExecutor() as threads,
    ):
        client.event_hooks["response"] = [httpx.Response.raise_for_status]

        def repeat(work: Callable[[httpx.Client, list[str], int], None]) -> int:
            for number in count():
                if done.is_set():
                    break
                work(client, texts, number)
            return number

        others = [threads.submit(repeat, work) for work in (translate_document, correct)]
        processes = [front, *front.children()]
        try:
            for minute in range(1, arguments.minutes + 1):
                rate = wrk(port, bodies, 60)
                sizes = ", ".join(f"{process.memory_info().rss / 1e6:.0f}" for process in processes)
                report(f"Minute {minute}", f"{rate:,.0f} requests/s; front end and workers: {sizes} MB")
                if any(other.done() for other in others):
                    break
        finally:
            done.set()
        documents, corrections = (other.result() for other in others)
        stored = client.get("/memories/default/export", params={"format": "csv"}).text
        if lost := sum(f"訂正{number}。" not in stored for number in range(corrections)):
            sys.exit(f"{lost} of {corrections:,} corrections were lost.")
        report("In all", f"no error, {documents:,} documents, and all {corrections:,} corrections kept")


if __name__ == "__main__":
    main()
