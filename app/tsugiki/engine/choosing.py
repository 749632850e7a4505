"""Choosing a sentence's translation: the best candidate that passes the checks."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from tsugiki.analysis.source import Analysed
from tsugiki.analysis.words.english_negation import with_negated_verb
from tsugiki.backends.backend import NO_DEMANDS, Backend, Candidate, Demands, Listing, Search
from tsugiki.engine.checks import Checker
from tsugiki.engine.faults import Fault, Gravity, with_remedies

_MOST_SEARCHES = 5  # after the first. Each can mend several faults, but may bring others to light.
_LISTED_AGAIN = 20
_LISTED_FOR_EACH = 15  # alternative, since several derivations may be spelt alike


class Place(NamedTuple):
    """Where a candidate is."""

    listing: Listing
    number: int
    rescoring: Callable[[], dict[str, Any]] | None = (
        None  # explains its rank, if its backend did not give that
    )


class Choice(NamedTuple):
    analysed: Analysed
    place: Place
    candidate: Candidate
    faults: Sequence[Fault]  # its own, which it has only if no candidate passed
    refused: Sequence[Fault] = ()  # those of the candidates that would have won


class Panel(NamedTuple):
    """The backends that are asked, how they search, and how their lists become one."""

    backends: Sequence[Backend]
    search: Search
    rank: Callable[[Sequence[Listing]], Iterator[Place]]

    def prepare(self, sentences: Sequence[Analysed]) -> Iterator[Sequence[Any]]:
        return zip(*(backend.prepare(sentences) for backend in self.backends), strict=True)

    def listings(self, prepared: Sequence[Any], search: Search, demands: Demands) -> list[Listing]:
        return [one.translate(own, search, demands) for one, own in zip(self.backends, prepared, strict=True)]


def as_listed(listings: Sequence[Listing]) -> Iterator[Place]:
    return (Place(listing, number) for listing in listings for number in range(len(listing)))


def _gravity(choice: Choice) -> list[Gravity]:
    return sorted((fault.gravity for fault in choice.faults), reverse=True)


class Chooser:
    """Finds the translations of one sentence."""

    def __init__(self, panel: Panel, analysed: Analysed, prepared: Sequence[Any], checker: Checker) -> None:
        self._panel, self._analysed, self._prepared, self._checker = panel, analysed, prepared, checker
        self._demands = NO_DEMANDS

    def _choices(self, search: Search) -> Iterator[Choice]:
        for place in self._panel.rank(self._panel.listings(self._prepared, search, self._demands)):
            candidate = place.listing.candidate(place.number)
            candidate = candidate._replace(rendering=self._checker.with_source_markers(candidate.rendering))
            yield Choice(self._analysed, place, candidate, self._checker.faults(candidate.rendering))

    def _first_to_pass(self, search: Search) -> Choice:
        """Return the best candidate that passes. Failing that, return the best."""
        choices = self._choices(search)
        if not (first := next(choices)).faults:
            return first
        return next((one._replace(refused=first.faults) for one in choices if not one.faults), first)

    def _reword(self) -> bool:
        """Move an English negation to the verb, where Japanese has it. Say whether that could be done."""
        if moved := self._checker.source == "en" and with_negated_verb(self._analysed.sentence):
            self._analysed = Analysed(moved, [], moved)
            (self._prepared,) = self._panel.prepare([self._analysed])
        return bool(moved)

    def best(self) -> Choice:
        """Search again, with the remedy for each fault so far, until a candidate passes."""
        search = self._panel.search
        if not (found := self._first_to_pass(search)).faults:
            return found
        tried, original = [found], (self._analysed, self._prepared)
        for _ in range(_MOST_SEARCHES):
            faults = tried[-1].faults
            if any(fault.gravity is Gravity.NEGATION for fault in faults):
                if all(one.analysed is original[0] for one in tried) and self._reword():
                    faults = [fault for fault in faults if fault.gravity is not Gravity.NEGATION]
                else:
                    self._analysed, self._prepared = original
            demands = with_remedies(self._demands, faults)
            if len(tried) > 1 and demands == self._demands and self._analysed is tried[-1].analysed:
                break
            self._demands = demands
            tried.append(self._first_to_pass(search._replace(wanted=max(search.wanted, _LISTED_AGAIN))))
            if not tried[-1].faults:
                break
        least = min(tried, key=_gravity)
        refused = [
            fault for one in tried for fault in (*one.faults, *one.refused) if fault not in least.faults
        ]
        return least._replace(refused=list({fault.reason: fault for fault in refused}.values()))

    def alternatives(self, best: Choice, count: int) -> list[Candidate]:
        """Return up to `count` other candidates, none of which has a fault that the best lacks."""
        search = self._panel.search
        search = search._replace(wanted=max(search.wanted, _LISTED_FOR_EACH * (1 + count)), varied=True)
        distinct = {tuple(best.candidate.rendering.words): best.candidate}
        allowed = {fault.reason for fault in best.faults}
        for other in self._choices(search):
            if allowed.issuperset(fault.reason for fault in other.faults):
                distinct.setdefault(tuple(other.candidate.rendering.words), other.candidate)
            if len(distinct) > count:
                break
        return list(distinct.values())[1:]
