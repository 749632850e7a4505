"""Importing and using a stored memory: python benchmarks/stored.py UNITS [DATABASE_URL]

Give it a database of its own. Without one, it makes a temporary SQLite file. Times are this process's CPU.
"""

import resource
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from reading import generated_pairs, write_tmx
from tsugiki.memory.store.address import database_address
from tsugiki.memory.store.exporting import export
from tsugiki.memory.store.importing import read_drafts
from tsugiki.memory.store.library import Library
from tsugiki.memory.store.records import Draft
from tsugiki.text.document import read_document

NAME = OWNER = "benchmark"
SENTENCES = 500


@contextmanager
def _timed(label: str, times: int = 1) -> Iterator[None]:
    started = time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"| {label} | {1000 * (time.process_time() - started) / times:,.3f} ms | {peak} MB |", flush=True)


def main(units: int, url: Annotated[str, typer.Argument()] = "") -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_tmx(path := Path(folder, "memory.tmx"), units)
        library = Library(database_address(url or f"sqlite:///{folder}/memory.db"))
        shelf = library.shelf(OWNER, "memory")
        shelf.create(NAME)
        with _timed("Import"):
            shelf.add_all(NAME, read_drafts([path], "memory", ("en", "ja"), Counter()))
        stored = library.choose(OWNER, "memory", NAME)
        texts = [text for text, _ in generated_pairs(units)][:: max(1, units // SENTENCES)]
        for label, old, new in (
            ("A match, number changed", "25", "7"),
            ("No match", "Copied", "Moved"),
        ):
            with _timed(label, len(texts)):
                for text in texts:
                    read_document(text.replace(old, new), "en", "ja", memory=stored.memory("en", "ja", None))
        with _timed("No match, in paragraphs of ten", len(texts)):
            for start in range(0, len(texts), 10):
                paragraph = " ".join(texts[start : start + 10]).replace("Copied", "Moved")
                read_document(paragraph, "en", "ja", memory=stored.memory("en", "ja", None))
        with _timed("A correction", 20):
            for text in texts[:20]:
                shelf.add(NAME, Draft("en", "ja", text, "訂正"))
        with _timed("A search that finds nothing"):
            shelf.search(NAME, "absent")
        with _timed("Export"):
            sum(map(len, export(shelf.units(NAME), "memory", "tmx")))
        with _timed("Reading the last changes"):
            list(shelf.changes(NAME, units))
        print(sum(file.stat().st_size for file in Path(folder).glob("*.db*")) // 2**20, "MB of SQLite")
        shelf.delete(NAME)


if __name__ == "__main__":
    typer.run(main)
