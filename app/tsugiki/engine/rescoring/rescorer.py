"""Ranking the translations that the statistical backends list for a sentence."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.backends.backend import Listing, RuleListing
from tsugiki.core.arrays import Doubles, Ints, Ragged, Records, concatenate, offsets_of, row, row_count, take
from tsugiki.engine.places import Place, as_listed, explain_rank
from tsugiki.engine.rescoring.consensus import expected_bleu
from tsugiki.engine.rescoring.network import Network, log_probabilities, one_thread
from tsugiki.engine.rescoring.questions import HEADS, RARE, Symbols, Translations, ask
from tsugiki.engine.rescoring.stored import Lexicon, StoredNetwork, load_network
from tsugiki.model.loading import Model
from tsugiki.model.parts import NETWORK, unpack_words
from tsugiki.model.systems import System

_VOTERS = 12  # the best translations, among which consensus decides
_SHARPNESS = 0.15

_BEHIND_WEIGHT = 1.5  # for each nat that a translation is below the first of its own list
_NETWORK_WEIGHTS = dict.fromkeys((f"network_{head}" for head in HEADS), 1.2) | {"network_rare": 2.0}
_DECODER_SHARE = 0.25


class Judge(NamedTuple):
    network: Network
    symbols: Symbols


def starting_weights(systems: Sequence[System], has_network: bool) -> dict[str, float]:
    """Features that all the systems have let one's translations be weighed against another's."""
    weights = {
        feature: _DECODER_SHARE * weight
        for feature, weight in systems[0].weights.items()
        if all(feature in system.weights for system in systems)
    }
    for backend in sorted({system.backend for system in systems}):
        weights |= {backend: 0.0, f"{backend}_behind": _BEHIND_WEIGHT}
    return weights | (_NETWORK_WEIGHTS if has_network else {})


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

    def _own_features(self, listing: Listing) -> Doubles:
        names, scores = listing.scores()
        features = np.zeros((len(listing), len(self.weights) + 1))  # the last takes those with no weight
        features[:, [self._columns.get(name, -1) for name in names]] = scores
        features[:, self._columns.get(listing.backend, -1)] = 1
        features[:, self._columns.get(f"{listing.backend}_behind", -1)] = listing.behind()
        return features

    def describe(self, listings: Sequence[Listing]) -> tuple[Doubles, Ragged]:
        """Return the features and the words of all the listed translations."""
        (tokens, *_), rows_of_words, rows_of_links = zip(
            *(cast(RuleListing, one).numbered() for one in listings), strict=True
        )
        words, links = concatenate(rows_of_words), concatenate(rows_of_links)
        features = np.concatenate([self._own_features(listing) for listing in listings])
        for name, values in _judgements(self._judge, tokens, words, links).items() if self._judge else ():
            features[:, self._columns.get(name, -1)] = values
        return features[:, :-1], words

    def rank(self, listings: Sequence[Listing]) -> Iterator[Place]:
        """Yield where each distinct translation is, best first."""
        features, words = self.describe(listings)
        spelled, scores = words._replace(values=self._spellings[words.values]), features @ self.weights
        order = np.argsort(-scores, kind="stable")
        voters = order[:_VOTERS]
        gains = expected_bleu(take(spelled, voters), np.exp((scores[voters] - scores.max()) * _SHARPNESS))
        order[:_VOTERS] = voters[np.argsort(-gains, kind="stable")]
        places, seen = list(as_listed(listings)), set()
        for number in order.tolist():
            if (spelling := row(spelled, number).tobytes()) not in seen:
                seen.add(spelling)
                yield places[number]._replace(
                    rescoring=partial(explain_rank, self.features, features[number], self.weights),
                    score=scores[number],
                )


def _open_judge(model: Model) -> Judge:
    network = model.unpack(NETWORK, StoredNetwork, Network, load_network)
    lexicon = Lexicon(*map(unpack_words, model.read(NETWORK, ["source_words", "target_words"])))
    roles = grammar_of(model.manifest.source).roles
    return Judge(network, lexicon.symbols(model.source_vocabulary.words, model.target_words, roles))


def open_rescorer(model: Model) -> Rescorer:
    manifest = model.manifest
    judge = _open_judge(model) if NETWORK in manifest.checksums else None
    weights = manifest.rescoring or starting_weights(list(manifest.systems.values()), judge is not None)
    return Rescorer(weights, judge, model.spelling_ids)
