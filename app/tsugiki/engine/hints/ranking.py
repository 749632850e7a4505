"""Putting first, among a sentence's candidates, those that keep the memory's wording."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from typing import Any

import numpy as np

from tsugiki.backends.backend import Candidate, Listing
from tsugiki.core.arrays import Doubles
from tsugiki.engine.hints.guide import Guide
from tsugiki.engine.hints.repairing import Word, linked_words, repairs, with_terms
from tsugiki.engine.places import Place
from tsugiki.request.segment import CLOSE, Hint
from tsugiki.text.rendering import Link, Rendering

_FINALISTS = 6
_RANK_COST = 6.0  # nats for each place that a finalist stood below the first
_MOST_REPAIRED = 3


class Reworded:
    """The listing of one translation, made of a memory's words and those of a backend's `draft`."""

    def __init__(self, guide: Guide, draft: Place, words: list[Word], match: Hint | None) -> None:
        self._guide, self._draft, self._words, self.match = guide, draft, words, match
        self.backend, self.can_invent = draft.listing.backend, draft.listing.can_invent

    def __len__(self) -> int:
        return 1

    def _alignment(self) -> list[list[int]]:
        return [[self._guide.tokens[own], at] for at, word in enumerate(self._words) for own in word.tokens]

    def candidate(self, number: int) -> Candidate:
        sentence, draft = self._guide.sentence, self._draft.listing.candidate(self._draft.number)
        links = [Link(sentence.starts[token], sentence.ends[token], at) for token, at in self._alignment()]
        new = {
            self._guide.sentence.starts[self._guide.tokens[t]]
            for w in self._words
            if not w.is_kept
            for t in w.tokens
        }
        return draft._replace(
            rendering=Rendering([word.text for word in self._words], links),
            unknown_words=min(draft.unknown_words, len(new)),
        )

    def scores(self) -> tuple[Sequence[str], Doubles]:
        names, scores = self._draft.listing.scores()
        return names, scores[[self._draft.number]]

    def behind(self) -> Doubles:
        return np.zeros(1)

    def explain(self, number: int) -> dict[str, Any]:
        """Show each run of the memory's or the backend's words as a rule. The score is the draft's."""
        rules, source = [], self._guide.sentence.words
        for is_kept, run in groupby(range(len(self._words)), lambda at: self._words[at].is_kept):
            places = list(run)
            tokens = sorted({self._guide.tokens[own] for at in places for own in self._words[at].tokens})
            rules.append(
                {
                    "kind": "memory" if is_kept else "machine",
                    "source": " ".join(source[token] for token in tokens),
                    "target": " ".join(self._words[at].text for at in places),
                    "source_tokens": tokens,
                    "target_tokens": places,
                }
            )
        draft = self._draft.listing.explain(self._draft.number)
        scores = {key: draft[key] for key in ("score", "features", "weights")}
        return scores | {"alignment": self._alignment(), "rules": rules}


def repaired_match(place: Place) -> Hint | None:
    """Return the close match that a candidate was made from, if any."""
    return place.listing.match if isinstance(place.listing, Reworded) else None


def _rendering(place: Place) -> Rendering:
    return place.listing.candidate(place.number).rendering


def guided(guide: Guide, ranked: Iterator[Place], listings: Sequence[Listing]) -> Iterator[Place]:
    """Yield the repaired close matches, then the best of `ranked` by the memory's wording, then the rest.

    Each decoder's own first is considered too, since what ranked them knows nothing of the memory.
    """
    finalists = list(islice(ranked, _FINALISTS))
    listed = {place[:2] for place in finalists}
    finalists += [Place(listing, 0) for listing in listings if (listing, 0) not in listed]
    ranks = {place: min(rank, 1) if not place.number else rank for rank, place in enumerate(finalists)}
    # A network's links may be too loose to show where a term goes, so the rules' best is tried next.
    by_rules = next((place for place in finalists if not place.listing.can_invent), finalists[0])
    for place in dict.fromkeys((finalists[0], by_rules)):
        words = with_terms(guide, draft := linked_words(guide, _rendering(place)))
        if words != draft:
            ranks[Place(Reworded(guide, place, words, None), 0)] = int(place is not finalists[0])
            break
    if len(ranks) > 1:
        # A ranking that a network had a part in is worth more than the chance likeness of many hints.
        has_network = any(listing.can_invent for listing in listings)
        cost = _RANK_COST * (len(guide.examples) if has_network else 1)
        finalists = sorted(ranks, key=lambda one: cost * ranks[one] - guide.agreement(_rendering(one).words))
    draft = linked_words(guide, _rendering(finalists[0]))
    close = sorted(
        (one for one in guide.examples if one.hint.percent >= CLOSE), key=lambda one: -one.hint.percent
    )
    repaired = (
        Place(Reworded(guide, finalists[0], words, example.hint), 0)
        for example in close[:_MOST_REPAIRED]
        for words in repairs(guide, example, draft)
    )
    return chain(repaired, finalists, ranked)
