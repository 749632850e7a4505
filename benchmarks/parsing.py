"""Accuracy from raw text, and speed on one core: python benchmarks/parsing.py DATA_FOLDER"""

import lzma
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.sentence import ROOT, Sentence
from tsugiki.training.parsers.preparation import read_treebank

TREEBANKS = {"en": "en_ewt", "ja": "ja_gsd", "zh": "zh_gsdsimp"}
EVERYDAY = {  # a file and its column
    "en": ("en-ja/tanaka50k.train.tsv.xz", 0),
    "ja": ("en-ja/tanaka50k.train.tsv.xz", 1),
    "zh": ("zh-ja/tatoeba.train.tsv.xz", 0),
}
EVERYDAY_SENTENCES = 5000


def _facts(sentence: Sentence) -> dict[str, set[tuple[object, ...]]]:
    spans = list(zip(sentence.starts, sentence.ends, strict=True))
    heads = [None if head == ROOT else spans[head] for head in sentence.heads]
    relations = [relation.partition(":")[0] for relation in sentence.relations]
    columns: dict[str, list[Sequence[object]]] = {
        "words": [],
        "lemmas": [[lemma.lower() for lemma in sentence.lemmas]],
        "UPOS": [sentence.upos],
        "UAS": [heads],
        "LAS": [heads, relations],
    }
    return {name: set(zip(spans, *values, strict=True)) for name, values in columns.items()}


def f_scores(gold: list[Sentence], ours: list[Sentence]) -> dict[str, float]:
    """Score as CoNLL 2018 does: words match by their spans, and relations without their subtypes."""
    right: Counter[str] = Counter()
    for expected, found in zip(map(_facts, gold), map(_facts, ours), strict=True):
        right.update({name: len(expected[name] & found[name]) for name in expected})
    words = sum(map(len, gold)) + sum(map(len, ours))
    return {name: 200 * count / words for name, count in right.items()}


def _words_per_second(analyze: Callable[[list[str]], list[Sentence]], texts: list[str]) -> float:
    start = time.process_time()
    words = sum(map(len, analyze(texts)))
    return words / (time.process_time() - start)


def measure(analyzer: Analyzer, data: Path, split: str) -> dict[str, str]:
    start = time.process_time()
    analyzer.parse(["1 一"])
    figures = {"load, s": f"{time.process_time() - start:.2f}"}

    gold = read_treebank(data, TREEBANKS[analyzer.language], split)
    texts = [tree.text for tree in gold]
    figures["treebank, words/s"] = f"{_words_per_second(analyzer.parse, texts):,.0f}"
    figures |= {name: f"{score:.1f}" for name, score in f_scores(gold, analyzer.parse(texts)).items()}
    bare = analyzer.parse([text.lower() for text in texts])
    figures["LAS, lower-cased"] = f"{f_scores(gold, bare)['LAS']:.1f}"

    file, column = EVERYDAY[analyzer.language]
    with lzma.open(data / file, "rt", encoding="utf-8") as lines:
        texts = [line.rstrip("\n").split("\t")[column] for line in lines]
    texts = texts[:EVERYDAY_SENTENCES]
    figures["everyday, words/s"] = f"{_words_per_second(analyzer.parse, texts):,.0f}"
    figures["tokens alone, words/s"] = f"{_words_per_second(analyzer.tokenize, texts):,.0f}"
    start = time.process_time()
    for text in texts[:1000]:
        analyzer.parse([text])
    figures["one sentence, ms"] = f"{time.process_time() - start:.2f}"
    return figures


def main(
    data: Path,
    split: str = "test",
    route: str = "onnx",
    language: Annotated[list[str] | None, typer.Option(help="By default, all.")] = None,
    folder: Annotated[Path | None, typer.Option(help="A parser other than the shipped one.")] = None,
) -> None:
    for code in language or TREEBANKS:
        figures = measure(Analyzer(code, route, folder), data, split)
        print(
            f"{TREEBANKS[code]}.{split}: " + " | ".join(f"{name} {value}" for name, value in figures.items())
        )


if __name__ == "__main__":
    typer.run(main)
