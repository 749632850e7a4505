"""Aligning a corpus of any size, with its source already as near to the target's order as we can get it.

The models are trained in memory on a sample. If there is more, passes over the blocks count all their word
pairs under the models so far, and a last pass draws the links.
"""

import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tsugiki.analysis.preorder.preorderer import Preorderer
from tsugiki.backends.search.matching import SOURCE_FACTORS
from tsugiki.core.arrays import Flags, Ints, Ragged, ragged, row_numbers, select
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.text.unknown import japanese_forms
from tsugiki.training.alignment.aligner import Aligner, Knowledge, Side, links_from
from tsugiki.training.counting.tally import Sums, Tally
from tsugiki.training.data import corpus as data
from tsugiki.training.data.bitext import Bitext
from tsugiki.training.data.views import View, links_to_slots, view_of
from tsugiki.training.stages import Advance
from tsugiki.training.threads import Workers

Translations = Iterable[tuple[str, str, float]]  # a source word, a target word, and how likely that is

SAMPLE_TOKENS = 3_000_000  # of both sides together

_RECOUNTS = 2
_MOST_WORD_PAIRS = 8_000_000


class AlignmentPlan(NamedTuple):
    factors: Sequence[str]  # one or two; a model is trained on each, and their beliefs are averaged
    iterations: int
    threshold: float


class Evidence(NamedTuple):
    """What is known of the words before any is aligned. The source's arrays come first."""

    spellings: tuple[Ragged, Ragged]
    sorts: tuple[Ints, Ints]  # -1 for a punctuation mark and 1 for a content word, which are never linked
    lexicon: Sums


class _Task(NamedTuple):
    bitext: Bitext
    order: Preorderer
    evidence: Evidence
    plan: AlignmentPlan
    known: Sequence[Knowledge]  # for each factor


def _spellings(words: list[str], respell: Callable[[str], str] = str) -> Ragged:
    """A Latin word is evidence as a whole, and a Han word character by character."""
    return ragged(
        [
            [zlib.crc32(word.encode()) >> 1]
            if word.isascii()
            else [ord(c) for c in respell(word) if c >= "一"]
            for word in words
        ]
    )


def _sorts(side: data.Side) -> Ints:
    is_mark = [
        all(unicodedata.category(c).startswith("P") for c in word) and word not in "%&#"
        for word in side.words
    ]
    return np.where(is_mark, -1, side.content).astype(np.int32)


def gather_evidence(corpus: data.Corpus, language: str, known: Translations) -> Evidence:
    sources, targets = Vocabulary(corpus.source.words), Vocabulary(corpus.target.words)
    found = {sources.find(source) << 32 | targets.find(target): weight for source, target, weight in known}
    keys = sorted(found)
    return Evidence(
        (_spellings(sources.words, japanese_forms if language == "zh" else str), _spellings(targets.words)),
        (_sorts(corpus.source), _sorts(corpus.target)),
        Sums(np.array(keys, np.int64), np.array([found[key] for key in keys])),
    )


def _sides(bitext: Bitext, view: View, evidence: Evidence, factor: str) -> tuple[Side, Side]:
    sources = Ragged(np.ascontiguousarray(view.symbols[:, SOURCE_FACTORS.index(factor)]), view.slots.offsets)
    targets = np.ascontiguousarray(bitext.target_tokens["word" if factor == "surface" else factor])
    return (
        Side(sources, view.ties["anchor"].astype(np.int32), evidence.spellings[0]),
        Side(
            Ragged(targets, bitext.target_offsets),
            bitext.target_ties["anchor"].astype(np.int32),
            evidence.spellings[1],
        ),
    )


def _aligners(bitext: Bitext, view: View, evidence: Evidence, plan: AlignmentPlan) -> Iterator[Aligner]:
    return (Aligner(*_sides(bitext, view, evidence, factor), evidence.lexicon) for factor in plan.factors)


def _links(
    bitext: Bitext, view: View, evidence: Evidence, plan: AlignmentPlan, known: Sequence[Knowledge]
) -> Ragged:
    beliefs = list(map(Aligner.beliefs, _aligners(bitext, view, evidence, plan), known))
    source, target = _sides(bitext, view, evidence, plan.factors[-1])
    links = links_from(sum(beliefs[1:], beliefs[0]), source, target, plan.threshold * len(beliefs))
    sentences = row_numbers(links)
    left, right = (
        sorts[side.words.values[side.words.offsets[sentences] + links.values[name]]]
        for sorts, side, name in zip(evidence.sorts, (source, target), ("source", "target"), strict=True)
    )
    return links_to_slots(select(links, left * right >= 0), view)


def _learn(
    bitext: Bitext, view: View, evidence: Evidence, plan: AlignmentPlan, advance: Advance
) -> list[Knowledge]:
    def learn(aligner: Aligner) -> Knowledge:
        return aligner.learn(plan.iterations, lambda done: advance(done / len(plan.factors)))

    return list(map(learn, _aligners(bitext, view, evidence, plan)))


def align_bitext(
    bitext: Bitext, view: View, evidence: Evidence, plan: AlignmentPlan, advance: Advance
) -> Ragged:
    """Return the links of pairs that fit in memory, from slots to target positions."""
    return _links(bitext, view, evidence, plan, _learn(bitext, view, evidence, plan, advance))


def _recount_block(task: _Task) -> list[Knowledge]:
    aligners = _aligners(task.bitext, view_of(task.bitext, task.order), task.evidence, task.plan)
    return list(map(Aligner.recount, aligners, task.known))


def _link_block(task: _Task) -> Ragged:
    return _links(task.bitext, view_of(task.bitext, task.order), task.evidence, task.plan, task.known)


def _words_of(tokens: Ragged, size: int) -> Flags:
    found = np.zeros(size, np.bool_)
    found[tokens.values["word"]] = found[tokens.values["lemma"]] = True
    return found


def _needed(known: Knowledge, bitext: Bitext) -> Knowledge:
    """Leave out the pairs of target words that a block lacks, to send and search it more quickly."""
    kept = _words_of(bitext.target, known.totals.shape[1])[known.pairs.keys & 0xFFFFFFFF]
    return known._replace(pairs=Sums(known.pairs.keys[kept], known.pairs.values[kept]))


def _summed(blocks: Iterable[list[Knowledge]], like: Sequence[Knowledge]) -> list[Knowledge]:
    pairs = [Tally(_MOST_WORD_PAIRS) for _ in like]
    dense = [[np.zeros_like(array) for array in known[1:]] for known in like]
    for factors in blocks:
        for tally, sums, counts in zip(pairs, dense, factors, strict=True):
            tally.add(counts.pairs)
            for total, array in zip(sums, counts[1:], strict=True):
                total += array
    return [Knowledge(tally.sums(), *sums) for tally, sums in zip(pairs, dense, strict=True)]


def align_corpus(
    corpus: data.Corpus,
    order: Preorderer,
    evidence: Evidence,
    plan: AlignmentPlan,
    seed: int,
    workers: Workers,
    advance: Advance,
) -> Iterator[Ragged]:
    """Yield the links of each block."""
    size = int(corpus.blocks["tokens"].sum())
    passes, sampled = 1 + _RECOUNTS * (size > SAMPLE_TOKENS), plan.iterations * min(size, SAMPLE_TOKENS)
    work = sampled + passes * size

    def tasks(known: Sequence[Knowledge]) -> Iterator[_Task]:
        for block, tokens in enumerate(corpus.blocks["tokens"].tolist()):
            bitext = corpus.bitext(block)
            yield _Task(bitext, order, evidence, plan, [_needed(one, bitext) for one in known])
            advance(tokens / work)

    sample = corpus.sample(corpus.draw(SAMPLE_TOKENS, seed, weighted=False))
    known = _learn(
        sample, view_of(sample, order), evidence, plan, lambda done: advance(done * sampled / work)
    )
    del sample
    for _ in range(passes - 1):
        known = _summed(workers.compiled(_recount_block, tasks(known)), known)
    yield from workers.compiled(_link_block, tasks(known))
