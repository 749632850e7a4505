"""Kendall's tau of a preordering, against one automatic alignment that favours no order."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from experiments import write_pairs
from tsugiki.analysis.preorder.preorderer import Preorderer, arrange
from tsugiki.backends.pbmt.backend import open_preorderer
from tsugiki.core.arrays import Floats, Ragged, row, row_numbers, take
from tsugiki.corpus.reading import read_corpus
from tsugiki.model.loading import Model
from tsugiki.training.alignment.corpus import AlignmentPlan, align_bitext, gather_evidence
from tsugiki.training.alignment.preordering import target_positions
from tsugiki.training.data.bitext import Bitext, join_bitexts
from tsugiki.training.data.corpus import Corpus
from tsugiki.training.data.stages import analyse
from tsugiki.training.data.views import View, view_of
from tsugiki.training.pipeline import started
from tsugiki.training.run import TrainingRun
from tsugiki.training.settings import Settings

_EMPTY_WORDS = ("*pro*", "*pro:speaker*", "*pro:hearer*", "*T*")


class Aligned(NamedTuple):
    """Parsed sentences, and the mean target position of each token, or NaN."""

    pairs: Sequence[tuple[str, str]]
    tokens: Ragged
    positions: list[Floats]
    words: list[str]


def _analyse(
    pairs: Sequence[tuple[str, str]], source: str, target: str, empty_categories: bool
) -> tuple[Corpus, Bitext]:
    with tempfile.TemporaryDirectory() as scratch:
        path, settings = Path(scratch, "pairs.tsv"), Settings(empty_categories=empty_categories, held_out=0)
        run = TrainingRun([write_pairs(path, pairs)], source, target, Path(scratch, "model"), (), settings)
        with started(run._replace(quiet=True), None) as work:
            corpus = analyse(work)
            return corpus, join_bitexts([corpus.bitext(block) for block in range(len(corpus.blocks))])


def align(corpora: Sequence[Path], held_out: Sequence[Path], source: str, target: str) -> dict[Path, Aligned]:
    """Align with each sentence's words shuffled: an aligner favours whatever order it is given."""
    parts = [read_corpus(paths, source, target).pairs for paths in (*([path] for path in held_out), corpora)]
    corpus, bitext = _analyse(
        [pair for pairs in parts for pair in pairs], source, target, empty_categories=False
    )
    slots, *columns = view_of(bitext, None)
    order = np.lexsort((np.random.default_rng(1).random(len(slots.values)), row_numbers(slots)))
    shuffled = View(Ragged(slots.values[order], slots.offsets), *(column[order] for column in columns))
    plan = AlignmentPlan(["lemma"], Settings().alignment_iterations, Settings().alignment_threshold)
    links = align_bitext(bitext, shuffled, gather_evidence(corpus, source, []), plan, lambda _: None)
    aligned, start = {}, 0
    for path, pairs in zip(held_out, parts, strict=False):
        rows = np.arange(*np.searchsorted(bitext.origins, [start, start := start + len(pairs)]))
        positions = [target_positions(row(links, n), len(row(bitext.source, n))) for n in rows.tolist()]
        aligned[path] = Aligned(pairs, take(bitext.source, rows), positions, corpus.source.words)
    return aligned


def tau(preorderer: Preorderer, aligned: Aligned) -> float:
    """Return the sentences' mean Kendall's tau. Unaligned words and ties are left out."""
    slots, values = arrange(preorderer, aligned.tokens), []
    for number, positions in enumerate(aligned.positions):
        arranged = positions[row(slots, number)]
        signs = np.triu(np.sign(np.nan_to_num(arranged - arranged[:, None])))
        if signs.any():
            values.append(signs.sum() / np.abs(signs).sum())
    return float(np.mean(values))


def system_tau(model: Model, system: str, aligned: Aligned) -> float:
    """Return tau for a pbmt system. Its empty categories steer the order, but are not counted."""
    manifest, tokens, words, positions = model.manifest, aligned.tokens, aligned.words, aligned.positions
    if manifest.empty_categories:
        corpus, restored = _analyse(aligned.pairs, manifest.source, manifest.target, empty_categories=True)
        tokens, words, positions = restored.source, corpus.source.words, []
        empty = [number for number, word in enumerate(words) if word in map(str.lower, _EMPTY_WORDS)]
        for number, overt in enumerate(aligned.positions):
            positions.append(np.full(len(row(tokens, number)), np.nan, np.float32))
            positions[-1][~np.isin(row(tokens, number)["word"], empty)] = overt
    numbers, renumbered = np.array([*map(model.source_vocabulary.find, words)]), tokens.values.copy()
    for field in ("word", "lemma", "tag"):
        renumbered[field] = numbers[renumbered[field]]
    in_model = aligned._replace(tokens=Ragged(renumbered, tokens.offsets), positions=positions)
    return tau(open_preorderer(model, manifest.systems[system]), in_model)
