"""Measure fuzzy matches: what a memory gains with no training, and what a large one costs.

    python benchmarks/memory.py quality MEMORY TEST en ja [--quality fast] [--adapted MODEL]
    python benchmarks/memory.py size MEMORY TEST en ja [--units 1000000]

MEMORY and TEST are corpora whose first column is English.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

import psutil
from rapidfuzz.distance import Levenshtein
from sacrebleu import BLEU

from tsugiki import Translator
from tsugiki.evaluation.convention import scoring_tokens
from tsugiki.formats.files.opening import open_bytes
from tsugiki.memory.fuzzy.hints import find_hints
from tsugiki.memory.fuzzy.index import UnitIndex

CLOSE = 70  # percent

Pairs = list[tuple[str, str]]


def read_pairs(path: Path, source: str) -> Pairs:
    with open_bytes(path) as file:
        rows = [line.split("\t") for line in file.read().decode().splitlines()]
    return [(row[0], row[1]) if source == "en" else (row[1], row[0]) for row in rows]


def bleu(outputs: list[str], test: Pairs, language: str) -> float:
    ours, theirs = (
        [" ".join(scoring_tokens(text, language)) for text in side]
        for side in (outputs, [b for _, b in test])
    )
    return round(BLEU(tokenize="none", force=True).corpus_score(ours, [theirs]).score, 1)


def timed(name: str, translate, test: Pairs, language: str) -> list[str]:
    started = time.process_time()
    outputs = translate([text for text, _ in test])
    each = 1000 * (time.process_time() - started) / len(test)
    print(f"{name}: BLEU {bleu(outputs, test, language)}, {each:.0f} ms of CPU a sentence", flush=True)
    return outputs


def measure_quality(memory: Pairs, test: Pairs, asked: argparse.Namespace, folder: Path) -> None:
    languages, target = (asked.source, asked.target), asked.target
    translator, path = Translator(database_url=f"sqlite:///{folder}/memories.db"), folder / "memory.tsv"
    path.write_text("".join(f"{one}\t{other}\n" for one, other in memory), encoding="utf-8")
    units = translator.read_memory(path, *languages)

    def using(memory, translator=translator):
        return lambda texts: translator.translate(texts, *languages, memory=memory, quality=asked.quality)

    using(units)(["Load the model. モデルを読み込む。"])
    plain = timed("No memory", using("none"), test, target)
    helped = timed("With the memory", using(units), test, target)
    if asked.adapted:
        timed("Adapted model", using("none", Translator(asked.adapted)), test, target)

    index, close = UnitIndex(memory), {}
    for at, (text, _) in enumerate(test):
        best = max(find_hints(text, [index], *languages), key=lambda hint: hint.percent, default=None)
        if best and best.percent >= CLOSE:
            close[at] = best.target
    for name, outputs in (("unedited match", close), ("no memory", plain), ("with the memory", helped)):
        edits = sum(
            Levenshtein.distance(*(scoring_tokens(text, target) for text in (outputs[at], test[at][1])))
            for at in close
        )
        print(f"Word edits in {len(close)} sentences with a close match, {name}: {edits}")

    def learning(texts: list[str]) -> list[str]:
        outputs = []
        for text, reference in test:
            outputs.append(using(None)(text))
            translator.suggest(text, reference, *languages)
        return outputs

    timed("Starting empty, and adding each reference", learning, test, target)


def measure_size(memory: Pairs, test: Pairs, asked: argparse.Namespace) -> None:
    """Each unit joins halves of two real ones, and one in ten also has a word of its own."""
    chance, process = random.Random(0), psutil.Process()

    def units():
        for number in range(asked.units):
            (a, b), (c, d) = chance.choices(memory, k=2)
            rare = f" name{number}" if number % 10 == 0 else ""
            yield a[: len(a) // 2] + c[len(c) // 2 :] + rare, b[: len(b) // 2] + d[len(d) // 2 :] + rare

    before, started = process.memory_info().rss, time.process_time()
    index = UnitIndex(units())
    built, megabytes = time.process_time(), (process.memory_info().rss - before) / 1e6
    for text, _ in test:
        find_hints(text, [index], asked.source, asked.target)
    each = 1000 * (time.process_time() - built) / len(test)
    print(f"{asked.units:,} units: {built - started:.0f} s to index, {megabytes:.0f} MB, {each:.1f} ms each")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["quality", "size"])
    for name, kind in (("memory", Path), ("test", Path), ("source", str), ("target", str)):
        parser.add_argument(name, type=kind)
    parser.add_argument("--sentences", type=int, help="use only the first of TEST")
    parser.add_argument("--quality", default="fast")
    parser.add_argument("--adapted", type=Path, help="a model that was adapted on MEMORY")
    parser.add_argument("--units", type=int, default=1_000_000)
    asked = parser.parse_args()
    memory, test = (
        read_pairs(asked.memory, asked.source),
        read_pairs(asked.test, asked.source)[: asked.sentences],
    )
    if asked.measure == "size":
        measure_size(memory, test, asked)
    else:
        with tempfile.TemporaryDirectory() as folder:
            measure_quality(memory, test, asked, Path(folder))


if __name__ == "__main__":
    main()
