"""Score a system's output, and compare two systems on one test set."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsugiki.errors import InputError, check_choice
from tsugiki.evaluation.convention import scoring_text, scoring_tokens, signature, word_ids
from tsugiki.evaluation.metrics import METRICS, Segment

LONGEST_SEGMENT = 10_000  # characters; every word metric takes quadratic time or worse


@dataclass(frozen=True, eq=False)
class Report:
    """One system's scores, from 0 to 100. `statistics` holds a row per sentence for each metric."""

    scores: dict[str, float]
    length_ratio: float
    signature: str
    hypotheses: list[str] = field(repr=False)
    references: list[str] = field(repr=False)
    statistics: dict[str, NDArray[np.float64]] = field(repr=False)

    def __str__(self) -> str:
        scores = "  ".join(f"{METRICS[name].label} {score:.2f}" for name, score in self.scores.items())
        return f"{scores}  length ratio {self.length_ratio:.3f}\n{self.signature}"


class Comparison(NamedTuple):
    """How two systems differ on one metric. A p-value below 0.05 is unlikely to be chance."""

    difference: float  # the second system's score less the first's
    p_value: float


class Change(NamedTuple):
    """A sentence that two systems translate differently."""

    line: int  # its index in the test set
    gain: float  # what the corpus score gains when `after` replaces `before`; negative is worse
    before: str
    after: str
    reference: str


def _segments(texts: Sequence[str], role: str, language: str, vocabulary: dict[str, int]) -> list[Segment]:
    segments = []
    for number, text in enumerate(texts, 1):
        if len(text) > LONGEST_SEGMENT:
            raise InputError(
                f"{role} {number} has {len(text):,} characters, and at most {LONGEST_SEGMENT:,} can be "
                "scored. Split it into sentences."
            )
        words = scoring_tokens(text, language)
        segments.append(Segment(scoring_text(text, language), words, word_ids(words, vocabulary)))
    return segments


def evaluate(
    hypotheses: Sequence[str],
    references: Sequence[str],
    language: str,
    metrics: Iterable[str] = tuple(METRICS),
) -> Report:
    """Score detokenised translations into `language` against one reference each."""
    if len(hypotheses) != len(references):
        raise InputError(f"There are {len(hypotheses):,} translations for {len(references):,} references.")
    vocabulary: dict[str, int] = {}
    outputs = _segments(hypotheses, "Translation", language, vocabulary)
    expected = _segments(references, "Reference", language, vocabulary)
    reference_length = sum(len(segment.words) for segment in expected)
    if not reference_length:
        raise InputError("The references hold no text to score against.")
    statistics = {}
    for name in metrics:
        check_choice("metric", name, METRICS)
        statistics[name] = np.array(list(map(METRICS[name].statistics, outputs, expected)), np.float64)
    return Report(
        scores={name: METRICS[name].score(rows.sum(axis=0)) for name, rows in statistics.items()},
        length_ratio=sum(len(segment.words) for segment in outputs) / reference_length,
        signature=signature(language),
        hypotheses=list(hypotheses),
        references=list(references),
        statistics=statistics,
    )


def _shared_metrics(a: Report, b: Report) -> list[str]:
    if a.references != b.references or a.signature != b.signature:
        raise InputError("Two systems can be compared only on the same test set.")
    return [name for name in a.scores if name in b.scores]


def compare(a: Report, b: Report, seed: int = 0, samples: int = 1000) -> dict[str, Comparison]:
    """Say how far `b` is from `a` on each metric that both hold, and how likely that is to be chance.

    This is a two-sided paired bootstrap: it draws `samples` test sets from the real one, with replacement,
    and scores both systems on each.
    """
    differences = {name: b.scores[name] - a.scores[name] for name in _shared_metrics(a, b)}
    as_extreme = dict.fromkeys(differences, 0)
    random = np.random.default_rng(seed)
    size = len(a.references)
    for _ in range(samples):
        draws = np.bincount(random.integers(size, size=size), minlength=size).astype(np.float64)
        for name, observed in differences.items():
            score = METRICS[name].score
            resampled = score(draws @ b.statistics[name]) - score(draws @ a.statistics[name])
            # Centred on the observed difference, the resamples show what chance alone would give.
            as_extreme[name] += abs(resampled - observed) >= abs(observed)
    return {
        name: Comparison(observed, (as_extreme[name] + 1) / (samples + 1))
        for name, observed in differences.items()
    }


def largest_changes(
    a: Report, b: Report, metric: str = "bleu", count: int = 10
) -> tuple[list[Change], list[Change]]:
    """Return the sentences on which `b` gains most over `a`, and those on which it loses most."""
    if metric not in _shared_metrics(a, b):
        raise InputError(f"Both reports must hold the metric '{metric}'.")
    scorer = METRICS[metric]
    sign = 1 if scorer.higher_is_better else -1
    total = a.statistics[metric].sum(axis=0)
    changes = []
    for line, step in enumerate(b.statistics[metric] - a.statistics[metric]):
        gain = sign * (scorer.score(total + step) - a.scores[metric])
        changes.append(Change(line, gain, a.hypotheses[line], b.hypotheses[line], a.references[line]))
    changes.sort(key=lambda change: -abs(change.gain))
    gains = [change for change in changes if change.gain > 0]
    losses = [change for change in changes if change.gain < 0]
    return gains[:count], losses[:count]
