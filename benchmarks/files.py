"""The share of a file's time that reading and writing take: python benchmarks/files.py DATA_FOLDER"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from features import LAYOUTS
from tsugiki import Translator
from tsugiki.corpus.reading import read_corpus
from tsugiki.formats.reading import read_file

WARM_UP = 20  # sentences


def _seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _write(path: Path, sentences: list[str]) -> Path:
    start, write, end = LAYOUTS[path.suffix]
    path.write_text(start + "".join(map(write, range(len(sentences)), sentences)) + end, encoding="utf-8")
    return path


def _read_and_write(path: Path) -> None:
    contents = read_file(path.name, path.read_bytes(), "en", "ja")
    contents.write([f"{text.text}。" for text in contents.texts])  # an unchanged text would not be written


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds en-ja/.")],
    count: Annotated[int, typer.Option(help="Sentences in each file.")] = 1000,
    quality: str = "default",
) -> None:
    """A cached translation does all that an uncached one does, but for analysis and decoding."""
    pairs = read_corpus([data / "en-ja/tatoeba.train.tsv.xz"], "en", "ja").pairs
    sentences = list(dict(pairs))
    sentences = sentences[:: len(sentences) // (count + WARM_UP)][: count + WARM_UP]
    print("| Format | Whole, ms | The format's reader and writer | With the text layer and the cache |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for suffix in LAYOUTS:
            translate = partial(Translator().translate_file, source="en", target="ja", quality=quality)
            translate(_write(Path(folder, f"first{suffix}"), sentences[:WARM_UP]))
            path = _write(Path(folder, f"file{suffix}"), sentences[WARM_UP:])
            whole = _seconds(partial(translate, path))
            own, cached = (
                min(_seconds(partial(work, path)) for _ in range(3)) for work in (_read_and_write, translate)
            )
            print(
                f"| `{suffix}` | {whole * 1e3:,.0f} | {own / whole:.0%} | {cached / whole:.0%} |", flush=True
            )


if __name__ == "__main__":
    typer.run(main)
