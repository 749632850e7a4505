"""From treebanks and plain text to the corpora that the teacher and the compact networks read."""

import lzma
import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tsugiki.analysis.conllu import read_conllu
from tsugiki.analysis.languages import LANGUAGES, Language, Tokenize
from tsugiki.analysis.parsing.vocabulary import RESERVED
from tsugiki.analysis.sentence import Sentence
from tsugiki.training.parsers.corpus import DEV, LABEL_COLUMNS, PLAIN, UNLABELLED, Corpus, Token
from tsugiki.training.parsers.recipe import Recipe
from tsugiki.training.parsers.segmentation import with_negation_apart

LONGEST_TEXT = 60  # words


class _Example(NamedTuple):
    tokens: list[Token]
    group: int
    tree: Sentence | None


def _read(path: Path) -> str:
    return (lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()).decode()


def read_treebank(data: Path, name: str, split: str) -> list[Sentence]:
    return list(read_conllu(_read(data / "treebanks" / f"{name}.{split}.conllu.xz")))


def read_trees(recipe: Recipe, data: Path) -> dict[int, list[Sentence]]:
    """Return the trees of each group."""
    parts = {group: read_treebank(data, name, "train") for group, name in enumerate(recipe.treebanks)}
    parts[DEV] = read_treebank(data, recipe.treebanks[0], "dev")
    if recipe.own_trees:
        parts[0] += list(read_conllu(_read(recipe.own_trees["file"]))) * recipe.own_trees["repeats"]
    if recipe.language == "zh":
        return {group: list(map(with_negation_apart, trees)) for group, trees in parts.items()}
    return parts


def _tokens(language: Language, sentence: Sentence) -> list[Token]:
    columns = (sentence.words, *language.inputs(sentence), sentence.xpos or [""] * len(sentence))
    return [Token(*token) for token in zip(*columns, strict=True)]


def sampled_rows(data: Path, source: dict[str, Any], seed: int) -> list[tuple[str, ...]]:
    """Return distinct rows of a recipe's file: its one `column` if the recipe names one, or else all."""
    columns = slice(source["column"], source["column"] + 1) if "column" in source else slice(None)
    lines = _read(data / source["file"]).rstrip("\n").split("\n")
    rows = list(dict.fromkeys(tuple(line.split("\t")[columns]) for line in lines))
    chosen = random.Random(seed).sample(rows, min(len(rows), source.get("most", len(rows))))
    return chosen * source.get("repeats", 1)


def plain_texts(recipe: Recipe, data: Path) -> Iterator[str]:
    for source in recipe.texts:
        yield from (text for (text,) in sampled_rows(data, source, recipe.seed))


def _pack(examples: list[_Example], names: dict[str, list[str]]) -> Corpus:
    types: dict[Token, int] = {}
    tokens = [types.setdefault(token, len(types)) for example in examples for token in example.tokens]
    numbers = {column: {name: n for n, name in enumerate(names[column])} for column in names}
    labels: dict[str, list[int]] = {column: [] for column in ("heads", *LABEL_COLUMNS)}
    for words, _, tree in examples:
        blank = [UNLABELLED] * len(words)
        labels["heads"] += [head + 1 for head in tree.heads] if tree else blank
        for column, known in numbers.items():
            labels[column] += (
                [known.get(name, UNLABELLED) for name in getattr(tree, column)] if tree else blank
            )
    return Corpus(
        list(types),
        names,
        np.array([len(example.tokens) for example in examples]),
        np.array([example.group for example in examples]),
        np.array(tokens),
        {column: np.array(values) for column, values in labels.items()},
    )


def from_trees(
    code: str, treebank: list[Sentence], others: list[Sentence], vocabularies: dict[str, list[str]]
) -> Corpus:
    """Return a corpus of finished trees, whose labels are numbered as in a parser's vocabularies."""
    examples = [
        _Example(_tokens(LANGUAGES[code], replace(tree, xpos=[])), group, tree)
        for group, trees in ((0, treebank), (PLAIN, others))
        for tree in trees
        if 0 < len(tree) <= LONGEST_TEXT
    ]
    return _pack(examples, {column: vocabularies[column][len(RESERVED) :] for column in LABEL_COLUMNS})


def prepare(
    recipe: Recipe, parts: dict[int, list[Sentence]], lines: Iterable[str], tokenize: Tokenize
) -> tuple[Corpus, Corpus]:
    """Return the treebanks in their own tokens, and all the text in ours.

    The second keeps the first treebank's trees where its tokens are ours. The rest is left to the teacher.
    """
    language = LANGUAGES[recipe.language]
    names = {c: sorted({name for tree in parts[0] for name in getattr(tree, c)}) for c in LABEL_COLUMNS}

    treebanks, text = [], []
    for group, trees in parts.items():
        for tree in trees:
            ours = tokenize(tree.text)
            tokens = _tokens(language, ours)
            by_span = dict(zip(zip(ours.starts, ours.ends, strict=True), tokens, strict=True))
            spans = list(zip(tree.starts, tree.ends, strict=True))
            theirs = [by_span.get(s, Token(w, w, "", "")) for s, w in zip(spans, tree.words, strict=True)]
            treebanks.append(_Example(theirs, group, tree))
            if group in (0, DEV) and spans == list(by_span):
                text.append(_Example(tokens, group, tree))
            elif group != DEV:
                text.append(_Example(tokens, group, None))
    for line in lines:
        tokens = _tokens(language, tokenize(line))
        if 0 < len(tokens) <= LONGEST_TEXT:
            text.append(_Example(tokens, PLAIN, None))
    return _pack(treebanks, names), _pack(text, names)
