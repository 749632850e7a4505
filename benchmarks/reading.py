"""Time and memory of reading corpora, memories and glossaries: python benchmarks/reading.py DATA_FOLDER"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Annotated, Any

import typer

from tsugiki.corpus.reading import iterate_pairs, read_corpus

LOOK_UPS = 10_000
TERMS = 5_000


def _word(number: int) -> str:
    return "".join("bcdfghjklm"[int(digit)] + "a" for digit in str(number))


def generated_pairs(count: int) -> Iterator[tuple[str, str]]:
    for number in range(count):
        yield f"Copied 25 files to {_word(number)}.", f"{_word(number)} に 25 件をコピーしました。"


def write_tmx(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write('<tmx version="1.4"><header/><body>\n')
        for pair in generated_pairs(count):
            sides = zip(("en", "ja"), pair, strict=True)
            variants = "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in sides)
            file.write(f"<tu>{variants}</tu>\n")
        file.write("</body></tmx>\n")


def _seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _peak() -> str:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"peak {peak / 1e6:.0f} MB"


def stream_tmx(path: Path) -> str:
    seconds = _seconds(lambda: sum(1 for _ in iterate_pairs([path], "en", "ja", Counter())))
    return f"{path.stat().st_size / 1e6:.0f} MB, {seconds:.1f} s, {_peak()}"


def read_table(path: Path) -> str:
    return f"{_seconds(lambda: read_corpus([path], 'en', 'ja')):.1f} s, {_peak()}"


def exact_matches(count: int) -> str:
    from tsugiki.memory.building import build_memory
    from tsugiki.memory.lookup import Memory

    arrays: dict[str, Any] = {}
    building = _seconds(lambda: arrays.update(build_memory(generated_pairs(count), "en", "ja")))
    opening, memory = _seconds(lambda: Memory(arrays)), Memory(arrays)
    changed = [source.replace("25", "31") for source, _ in generated_pairs(min(count, LOOK_UPS))]
    finding = _seconds(lambda: [memory.find(source) for source in changed]) / len(changed)
    size = sum(array.nbytes for array in arrays.values())
    return (
        f"built in {building:.1f} s, {_peak()}; {size / 1e6:.0f} MB of arrays, "
        f"opened in {opening * 1e3:.2f} ms; {finding * 1e6:.0f} µs a look-up with a changed number"
    )


def glossary(path: Path, language: str) -> str:
    """The terms are stretches of the corpus's own sentences, so that many of them are found."""
    from tsugiki.memory.glossary.terms import Glossary

    sentences = [pair[language == "ja"] for pair in read_corpus([path], "en", "ja").pairs]
    pieces = (" ".join(text.split()[1:3]) if language == "en" else text[2:6] for text in sentences)
    terms = dict.fromkeys([piece for piece in dict.fromkeys(pieces) if piece.strip()][:TERMS], "term")
    built = Glossary(terms)
    list(built.find(sentences[0], language))  # loads the tokeniser
    building = _seconds(lambda: list(Glossary(terms).find("", language)))
    finding = _seconds(lambda: [list(built.find(text, language)) for text in sentences[:LOOK_UPS]])
    finding /= min(len(sentences), LOOK_UPS)
    return f"{len(terms):,} terms built in {building * 1e3:.0f} ms, {finding * 1e6:.0f} µs a sentence"


def _report(title: str, measure: Callable[..., str], *arguments: object) -> None:
    """Each measurement has a process of its own, so that its peak memory is its own too."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        print(f"{title}: {process.submit(measure, *arguments).result()}", flush=True)


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds en-ja/.")],
    units: Annotated[int, typer.Option(help="Of the generated memory.")] = 1_000_000,
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for count in (10_000, units):
            write_tmx(path := Path(folder, "memory.tmx"), count)
            _report(f"TMX of {count:,} units", stream_tmx, path)
    _report("KFTT's training set", read_table, data / "en-ja/kftt.train.tsv.xz")
    for language in ("en", "ja"):
        _report(f"Glossary, {language}", glossary, data / "en-ja/tanaka50k.train.tsv.xz", language)
    _report(f"Exact matches, {units:,} units", exact_matches, units)


if __name__ == "__main__":
    typer.run(main)
