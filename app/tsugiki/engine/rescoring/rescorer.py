"""Ranking the translations that one or more systems list for a sentence."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tsugiki.backends.search.hypergraph import Limits
from tsugiki.backends.search.kbest import Derivations
from tsugiki.backends.search.reading import read_list
from tsugiki.core.arrays import Doubles, Ints, Ragged, Records, concatenate, offsets_of, row, row_count, take
from tsugiki.engine.rescoring.consensus import expected_bleu
from tsugiki.engine.rescoring.network import Network, log_probabilities, one_thread
from tsugiki.engine.rescoring.questions import HEADS, RARE, Symbols, Translations, ask

LIST_SIZE = 30

_WIDENING = 2
_WIDER_MARGIN = 3.0
_VOTERS = 12  # the best translations, among which consensus decides
_SHARPNESS = 0.15

# `behind` is how many nats a translation is below the first of its own list.
_OWN_WEIGHTS = {"t2s": 0.0, "t2s_behind": 1.5, "pbmt": 0.0, "pbmt_behind": 1.5}
_NETWORK_WEIGHTS = dict.fromkeys((f"network_{head}" for head in HEADS), 1.2) | {"network_rare": 2.0}
_DECODER_SHARE = 0.25


class Listing(NamedTuple):
    """One system's translations of a sentence."""

    backend: str
    features: Sequence[str]
    nat: float
    derivations: Derivations


class Place(NamedTuple):
    listing: int
    number: int
    features: Doubles | None = None  # by which it was ranked, if its decoder did not do that alone


class Judge(NamedTuple):
    network: Network
    symbols: Symbols


def widened(limits: Limits) -> Limits:
    return limits._replace(
        beam=_WIDENING * limits.beam,
        pops=_WIDENING * limits.pops,
        margin=limits.margin + _WIDER_MARGIN,
        context_gain=limits.context_gain + 1,
    )


def starting_weights(systems: Sequence[Mapping[str, float]], has_network: bool) -> dict[str, float]:
    """Features that all the systems have let one's translations be weighed against another's."""
    shared = {
        feature: _DECODER_SHARE * weight
        for feature, weight in systems[0].items()
        if all(feature in weights for weights in systems)
    }
    return shared | _OWN_WEIGHTS | (_NETWORK_WEIGHTS if has_network else {})


def _judgements(judge: Judge, tokens: Records, words: Ragged, links: Ragged) -> dict[str, Doubles]:
    source = Ragged(tokens, offsets_of([len(tokens)]))
    translations = Translations(source, np.zeros(row_count(words), np.int64), words, links)
    # The network sees all rare words as one, which makes each seem too likely.
    found = {"network_rare": -np.diff(offsets_of(judge.symbols.target[words.values] == RARE)[words.offsets])}
    with one_thread():
        for head, name in enumerate(HEADS):
            rows, answers, offsets = ask(head, judge.symbols, translations)
            scores = log_probabilities(judge.network, head, rows, answers)
            found[f"network_{name}"] = np.add.reduceat(scores, offsets[:-1])
    return found


class Rescorer:
    def __init__(self, weights: Mapping[str, float], judge: Judge | None, spellings: Ints) -> None:
        self.features, self.weights = list(weights), np.array(list(weights.values()))
        self._columns = {feature: column for column, feature in enumerate(weights)}
        self._judge, self._spellings = judge, spellings

    def explain(self, features: Doubles) -> dict[str, Any]:
        return {
            "score": round(float(features @ self.weights), 4),
            "features": dict(zip(self.features, features.round(4).tolist(), strict=True)),
            "weights": dict(zip(self.features, self.weights.tolist(), strict=True)),
        }

    def _decoder_features(self, listing: Listing) -> Doubles:
        best = listing.derivations
        features = np.zeros((len(best.scores), len(self.weights) + 1))  # the last takes those with no weight
        features[:, [self._columns.get(name, -1) for name in listing.features]] = best.features
        features[:, self._columns.get(listing.backend, -1)] = 1
        behind = (best.scores - best.scores[0]) / listing.nat
        features[:, self._columns.get(f"{listing.backend}_behind", -1)] = behind
        return features

    def describe(self, tokens: Records, listings: Sequence[Listing]) -> tuple[Doubles, Ragged]:
        """Return the features and the words of all the listed translations of a row of TOKEN records."""
        words, links = map(concatenate, zip(*(read_list(one.derivations) for one in listings), strict=True))
        features = np.concatenate([self._decoder_features(listing) for listing in listings])
        for name, values in _judgements(self._judge, tokens, words, links).items() if self._judge else ():
            features[:, self._columns.get(name, -1)] = values
        return features[:, :-1], words

    def rank(self, tokens: Records, listings: Sequence[Listing]) -> list[Place]:
        """Return where each distinct translation is, best first."""
        features, words = self.describe(tokens, listings)
        spelled, scores = words._replace(values=self._spellings[words.values]), features @ self.weights
        order = np.argsort(-scores, kind="stable")
        voters = order[:_VOTERS]
        gains = expected_bleu(take(spelled, voters), np.exp((scores[voters] - scores.max()) * _SHARPNESS))
        order[:_VOTERS] = voters[np.argsort(-gains, kind="stable")]
        places = [
            (which, at) for which, one in enumerate(listings) for at in range(len(one.derivations.scores))
        ]
        ranked: dict[bytes, Place] = {}
        for number in order.tolist():
            which, at = places[number]
            ranked.setdefault(row(spelled, number).tobytes(), Place(which, at, features[number]))
        return list(ranked.values())
