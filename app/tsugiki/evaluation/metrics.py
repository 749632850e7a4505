"""The metrics, all in one shape.

A metric gives a few numbers for each sentence, called its statistics, and turns their sum over a test set
into a score. So a bootstrap can score any sample of the sentences without reading their text again.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics import CHRF
from sacrebleu.metrics.lib_ter import translation_edit_rate

from tsugiki.evaluation.bleu import BLEU_STATISTICS, bleu, bleu_statistics
from tsugiki.evaluation.ribes import ribes
from tsugiki.evaluation.wer import word_errors

_CHRF = CHRF()


class Segment(NamedTuple):
    """A translation (the hypothesis) or its reference, prepared for scoring."""

    text: str
    words: list[str]
    ids: NDArray[np.int32]


class Metric(NamedTuple):
    label: str
    statistics: Callable[[Segment, Segment], Sequence[float]]
    score: Callable[[NDArray[np.float64]], float]
    higher_is_better: bool


def _bleu_statistics(hypothesis: Segment, reference: Segment) -> Sequence[float]:
    statistics = np.empty(BLEU_STATISTICS)
    bleu_statistics(hypothesis.ids, reference.ids, statistics)
    return statistics.tolist()


def _ribes_statistics(hypothesis: Segment, reference: Segment) -> Sequence[float]:
    return ribes(hypothesis.ids, reference.ids), 1


def _ter_statistics(hypothesis: Segment, reference: Segment) -> Sequence[float]:
    return translation_edit_rate(hypothesis.words, reference.words)


def _wer_statistics(hypothesis: Segment, reference: Segment) -> Sequence[float]:
    return word_errors(hypothesis.ids, reference.ids), len(reference.ids)


def _chrf_statistics(hypothesis: Segment, reference: Segment) -> Sequence[float]:
    # sacreBLEU's public methods give scores alone; its own bootstrap uses these two.
    return _CHRF._extract_corpus_statistics([hypothesis.text], [[reference.text]])[0]


def _chrf(statistics: NDArray[np.float64]) -> float:
    return _CHRF._compute_score_from_stats(statistics.tolist()).score


def _percentage(statistics: NDArray[np.float64]) -> float:
    """Return a count as a percentage of a total. Any errors against an empty reference score 100."""
    part, whole = statistics
    return 100 * float(part / whole if whole else part > 0)


METRICS = {
    "bleu": Metric("BLEU", _bleu_statistics, bleu, higher_is_better=True),
    "ribes": Metric("RIBES", _ribes_statistics, _percentage, higher_is_better=True),
    "ter": Metric("TER", _ter_statistics, _percentage, higher_is_better=False),
    "wer": Metric("WER", _wer_statistics, _percentage, higher_is_better=False),
    "chrf": Metric("chrF", _chrf_statistics, _chrf, higher_is_better=True),
}
