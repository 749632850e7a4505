"""The share of an Office file's time that reading and writing take: python benchmarks/office.py DATA_FOLDER

It builds its files with python-docx, python-pptx and openpyxl, which come with the `test` extra.
"""

import gc
import io
import random
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import docx
import openpyxl
import pptx
import typer

from tsugiki import Translator
from tsugiki.formats.files.opening import open_bytes
from tsugiki.formats.reading import read_file

WORDS_ON_A_PAGE = 400


def _saved(document: Any) -> bytes:
    document.save(content := io.BytesIO())
    return content.getvalue()


def _add_runs(paragraph: Any, text: str, generator: random.Random) -> None:
    """Cut the text about every five words, as editing does, and make one run in ten bold."""
    words = text.split()
    while words:
        count = generator.randint(1, 9)
        run = paragraph.add_run()
        run.text, words = " ".join(words[:count]) + " ", words[count:]
        run.font.bold, run.font.name = generator.random() < 0.1, "Arial"


def word_file(sentences: list[str], pages: int) -> bytes:
    document, generator, given, words = docx.Document(), random.Random(1), iter(sentences), 0
    while words < pages * WORDS_ON_A_PAGE:
        text = " ".join(islice(given, 3))
        _add_runs(document.add_paragraph(), text, generator)
        words += len(text.split())
    return _saved(document)


def slides(sentences: list[str], count: int) -> bytes:
    deck, generator, given = pptx.Presentation(), random.Random(1), iter(sentences)
    for _ in range(count):
        body = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text_frame
        for text in islice(given, 5):
            _add_runs(body.add_paragraph(), text, generator)
    return _saved(deck)


def workbook(sentences: list[str], rows: int) -> bytes:
    book = openpyxl.Workbook()
    for row, text in enumerate(sentences[:rows], 1):
        book.active.append([text, row, 2.5, f"=B{row}*C{row}"])
    return _saved(book)


def _timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    gc.collect()  # of what building the file, or an earlier one, left behind
    started = time.process_time()
    return work(*arguments, **options), time.process_time() - started


def measure(name: str, content: bytes, sample: int) -> str:
    contents, reading = _timed(read_file, name, content, "en", "ja")
    texts = [text.text for text in contents.texts]
    _, identity = _timed(contents.write, texts)
    _, writing = _timed(contents.write, [text + "。" for text in texts])  # every paragraph is written anew
    translator, options = Translator(), {"format": "html"}
    translator.translate(texts[-5:], "en", "ja", **options)
    chosen = random.Random(1).sample(texts[:-5], min(sample, len(texts) - 5))
    _, seconds = _timed(translator.translate, chosen, "en", "ja", **options)
    translating = seconds * sum(map(len, texts)) / sum(map(len, chosen))
    share = (reading + writing) / (reading + writing + translating)
    return (
        f"reading {reading:.2f} s, writing {writing:.2f} s (the identity {identity:.3f} s), "
        f"translating {translating:.1f} s; {share:.1%}"
    )


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds en-ja/.")],
    sample: Annotated[int, typer.Option(help="How many of a file's paragraphs are translated.")] = 100,
) -> None:
    with open_bytes(data / "en-ja/kftt.train.tsv.xz") as corpus:
        sentences = [line.decode().split("\t")[0] for line in islice(corpus, 20_000)]
    read_file("a.docx", word_file(sentences, 1), "en", "ja")  # the imports are not timed
    for name, build, sizes, unit in (
        ("a.docx", word_file, (30, 300), "pages"),
        ("a.pptx", slides, (30, 300), "slides"),
        ("a.xlsx", workbook, (1_000, 10_000), "rows"),
    ):
        for size in sizes:
            print(f"{name[1:]}, {size:,} {unit}: {measure(name, build(sentences, size), sample)}", flush=True)


if __name__ == "__main__":
    typer.run(main)
