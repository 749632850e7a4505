"""Minimum Bayes risk selection (Kumar and Byrne 2004): prefer the translation that the others agree with."""

from collections.abc import Sequence

import numpy as np

from tsugiki.arrays import Doubles, Ints, Ragged, offsets_of, row
from tsugiki.compiled import routine
from tsugiki.evaluation.bleu import BLEU_STATISTICS, ORDER, TOTALS, bleu, bleu_statistics
from tsugiki.search.hypergraph import Limits
from tsugiki.search.kbest import Derivations

LIST_SIZE = 20

_WIDENING = 2
_SHARPNESS = 0.5  # for each nat of a system's language models


def widened(limits: Limits) -> Limits:
    return limits._replace(
        beam=_WIDENING * limits.beam, pops=_WIDENING * limits.pops, context_gain=limits.context_gain + 1
    )


@routine
def _expected_bleu(candidates: Ragged, probabilities: Doubles) -> Doubles:
    gains, statistics = np.zeros(len(probabilities)), np.empty(BLEU_STATISTICS)
    for one in range(len(gains)):
        words = candidates.values[candidates.offsets[one] : candidates.offsets[one + 1]]
        for other in range(len(gains)):
            reference = candidates.values[candidates.offsets[other] : candidates.offsets[other + 1]]
            bleu_statistics(words, reference, statistics)
            for order in range(ORDER):  # smoothed, as one sentence often has no matching 4-gram
                statistics[order] += 1
                statistics[TOTALS + order] += 1
            gains[one] += probabilities[other] * bleu(statistics)
    return gains


def by_consensus(
    lists: Sequence[Derivations], nats: Sequence[float], spelling_ids: Ints
) -> list[tuple[int, int]]:
    """Rank the lists' distinct translations. Return each one's list and its place there."""
    places, words, lengths, probabilities = [], [], [], []
    for which, (best, nat) in enumerate(zip(lists, nats, strict=True)):
        count = len(best.scores)
        places += [(which, number) for number in range(count)]
        lengths.append(best.lengths[:count])
        words.append(
            best.outputs["word"][:count][np.arange(best.outputs.shape[1]) < lengths[-1][:, np.newaxis]]
        )
        odds = np.exp((best.scores - best.scores[0]) * _SHARPNESS / nat)
        probabilities.append(odds / odds.sum())
    candidates = Ragged(spelling_ids[np.concatenate(words)], offsets_of(np.concatenate(lengths)))
    ranked: dict[bytes, tuple[int, int]] = {}
    for number in np.argsort(
        -_expected_bleu(candidates, np.concatenate(probabilities)), kind="stable"
    ).tolist():
        ranked.setdefault(row(candidates, number).tobytes(), places[number])
    return list(ranked.values())
