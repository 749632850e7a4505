"""Ranking the statistical backends' best translations together with the neural backend's.

Their own features cannot be compared, so this goes by what can be said of any translation: how likely the
network and the language models find it, how much of the source it covers, and how much the others agree.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, cast

import numpy as np

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.backends.backend import Listing, RuleListing
from tsugiki.core.arrays import Doubles, ragged
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.engine.checks import content_words
from tsugiki.engine.places import Place, as_listed, explain_rank
from tsugiki.engine.rescoring.consensus import expected_bleu
from tsugiki.politeness.requests import is_request
from tsugiki.text.markers import LITERAL, MARKERS
from tsugiki.text.rendering import Rendering
from tsugiki.text.scripts import CJK_CHARACTER

Score = Callable[[Sequence[Rendering]], list[float]]

STARTING_WEIGHTS = {
    "neural_score": 1.0,  # the network's log probability
    "words": 2.2,
    "by_rules": 0.0,  # whether a statistical backend listed it
    "by_network": 0.0,
    "rules_behind": 0.7,  # how far it is below the statistical backends' first
    "unlinked": -2.0,  # content words of the source that it has no link to
    "unglossed": -3.5,  # those for which it has none of the words that the rules offered
    "unglossed_share": -5.0,  # the same as a share of them all, since one word may be the whole of a label
    "omitted": -40.0,  # those with neither link nor gloss, and those that the rules copied and it does not
    "invented": -15.0,  # words that the network has spelt out of pieces, and that are found nowhere else
    "command_lost": -15.0,  # whether it only states what the source tells its reader to do
    "agreement": 5.0,  # its mean BLEU, from 0 to 1, against all the finalists
    "fluency": 0.6,  # the log probability by the statistical backends' language models
}
# For an adapted model, until tuning says otherwise. A network finds a team's own terms very unlikely.
RULES_FIRST = dict.fromkeys(STARTING_WEIGHTS, 0.0) | {"by_rules": 1000.0, "rules_behind": 1.0}
_NEURAL_SCORE, _WORDS, _BY_RULES, _BY_NETWORK, _RULES_BEHIND = range(5)
# In nats a word, how far below its own best the network can be expected to put another translation, and how
# far it may. It finds rare words so unlikely that with no limit it would sooner leave them out.
_LEAST_LOSS, _MOST_LOSS = 0.3, 1.0
_COVERAGE = "unlinked", "unglossed", "unglossed_share", "omitted"
_STOPS = frozenset(".,?!。、？！")
_STEM = 5  # letters that two forms of a word are taken to share


class Finalists(NamedTuple):
    places: list[Place]
    renderings: list[Rendering]
    features: Doubles  # the neural score is NaN where the network has not been asked yet

    def below_best(self, loss: float, default: float) -> Doubles:
        """Return for each the score that is `loss` a word under the network's best, or under `default`."""
        own = self.features[self.features[:, _BY_NETWORK] > 0, _NEURAL_SCORE]
        return max(own, default=default) - loss * self.features[:, _WORDS]


def _spelling(rendering: Rendering) -> tuple[str, ...]:
    return tuple(LITERAL if word in MARKERS else word.lower() for word in rendering.words)


def _kept_latin(sentence: Sentence, rendering: Rendering) -> set[str]:
    """Return the Latin words of a Japanese or Chinese sentence that a translation copies. They are names."""
    latin = {word.lower() for word in sentence.words if word.isascii() and word.isalpha()}
    return (
        latin.intersection(map(str.lower, rendering.words)) if CJK_CHARACTER.search(sentence.text) else set()
    )


def _coverage(
    sentence: Sentence, renderings: Sequence[Rendering], by_rules: int, unknown: int
) -> Iterator[tuple[int, int, float, int]]:
    """Yield each translation's `_COVERAGE` features."""
    content = set(content_words(sentence))
    glosses: dict[int, set[str]] = {}
    for words, links, *_ in renderings[:by_rules]:
        for start, _, at in links:
            if start in content:
                glosses.setdefault(start, set()).add(words[at].lower()[:_STEM])
    kept = _kept_latin(sentence, renderings[0])
    for words, links, *_ in renderings:
        stems = {word.lower()[:_STEM] for word in words}
        # The network links a word that it drops to whatever is near, often the final stop.
        unlinked = content - {start for start, _, at in links if words[at] not in _STOPS}
        unglossed = {start for start, own in glosses.items() if stems.isdisjoint(own)}
        changed = len(kept.difference(map(str.lower, words))) if kept else 0
        omitted = max(len(unlinked & unglossed), min(unknown, len(unglossed)), changed)
        yield len(unlinked), len(unglossed), len(unglossed) / max(1, len(content)), omitted


def _invented(
    sentence: Sentence, renderings: Sequence[Rendering], by_rules: int, rules: RuleListing
) -> list[int]:
    """The language models are no guard against these: pruning has made an unknown word a likely one."""
    offered = {word for one in renderings[:by_rules] for word in one.words}
    source = set(map(str.lower, sentence.words))
    invented = {
        word
        for word in {word for one in renderings[by_rules:] for word in one.words} - offered
        if not (rules.knows(word) or word.lower() in source) and any(map(str.isalpha, word))
    }
    return [sum(map(invented.__contains__, one.words)) for one in renderings]


def _command_lost(sentence: Sentence, renderings: Sequence[Rendering]) -> list[bool]:
    """Manuals and tooltips rightly say します for a command, so this goes by the statistical backends' first.

    They read the parse, which marks a command. The network sees only words.
    """
    could_be = sentence.heads and "VB" in sentence.xpos and sentence.words[-1] in (".", "!")
    if could_be and "command" in grammar_of("en").role_names(sentence):
        requests = [is_request("".join(one.words)) for one in renderings]
        return [requests[0] and not one for one in requests]
    return [False] * len(renderings)


def describe(sentence: Sentence, by_rules: Sequence[Place], by_network: Iterable[Listing]) -> Finalists:
    """A translation that both sides list counts once, as the statistical one, whose rules can be shown."""
    rows: dict[tuple[str, ...], tuple[Place, Rendering, Doubles]] = {}
    for place in [*by_rules, *as_listed(list(by_network))]:
        rendering = place.listing.candidate(place.number).rendering
        _, _, row = rows.setdefault(_spelling(rendering), (place, rendering, np.zeros(len(STARTING_WEIGHTS))))
        if place.listing.can_invent:
            row[_BY_NETWORK], row[_NEURAL_SCORE] = 1, place.listing.scores()[1][place.number, 0]
        elif not row[_BY_RULES]:
            row[_BY_RULES], row[_NEURAL_SCORE] = 1, np.nan
            row[_RULES_BEHIND] = min(0, place.score - by_rules[0].score)
    places, renderings, own = map(list, zip(*rows.values(), strict=True))
    features, words = np.array(own), Vocabulary()
    numbered = ragged([[words.add(word) for word in spelling] for spelling in rows])
    first = cast(RuleListing, by_rules[0].listing)
    unknown = first.candidate(by_rules[0].number).unknown_words
    listed = int(features[:, _BY_RULES].sum())
    coverage = zip(*_coverage(sentence, renderings, listed, unknown), strict=True)
    shared: dict[str, Any] = dict(zip(_COVERAGE, coverage, strict=True)) | {
        "fluency": first.fluency([rendering.words for rendering in renderings]),
        "words": np.diff(numbered.offsets),
        "invented": _invented(sentence, renderings, listed, first),
        "command_lost": _command_lost(sentence, renderings),
        "agreement": expected_bleu(numbered, np.full(len(rows), 0.01 / len(rows))),
    }
    for name, values in shared.items():
        features[:, list(STARTING_WEIGHTS).index(name)] = values
    return Finalists(places, renderings, features)


def ask_network(finalists: Finalists, score: Score, rows: Sequence[int]) -> None:
    """Fill in the neural score of those of these finalists that lack it."""
    if rows := [row for row in rows if np.isnan(finalists.features[row, _NEURAL_SCORE])]:
        scores = score([finalists.renderings[row] for row in rows])
        floors = finalists.below_best(_MOST_LOSS, -np.inf)[rows]
        finalists.features[rows, _NEURAL_SCORE] = np.maximum(scores, floors)


class SecondOpinion:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = np.array([weights.get(name, 0.0) for name in STARTING_WEIGHTS])

    def rank(
        self,
        sentence: Sentence,
        ranked: Iterator[Place],
        by_network: Iterable[Listing],
        score: Score,
        most: int,
    ) -> Iterator[Place]:
        """Rank the first `most` of the statistical `ranked` with the network's own. The rest follow them."""
        finalists = describe(sentence, list(islice(ranked, most)), by_network)
        places, _, features = finalists
        # Scoring is the dear part, so it is spent only where it can change the winner.
        hopes, fears = (self._totals(finalists, loss) for loss in (_LEAST_LOSS, _MOST_LOSS))
        if (is_rival := hopes >= fears.max()).sum() > 1:
            ask_network(finalists, score, np.flatnonzero(is_rival).tolist())
        order = np.lexsort((-self._totals(finalists, _LEAST_LOSS), ~is_rival))

        def explain(row: int) -> dict[str, Any]:
            ask_network(finalists, score, [row])
            return explain_rank(list(STARTING_WEIGHTS), features[row], self._weights)

        for row in order.tolist():
            yield places[row]._replace(rescoring=partial(explain, row))
        yield from ranked

    def _totals(self, finalists: Finalists, loss: float) -> Doubles:
        """Return the weighted sums, with a guess in place of each neural score that is lacking."""
        filled = finalists.features.copy()
        scores = filled[:, _NEURAL_SCORE]
        np.copyto(scores, finalists.below_best(loss, 0.0), where=np.isnan(scores))
        return filled @ self._weights
