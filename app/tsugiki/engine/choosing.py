"""Choosing a sentence's translation: the best candidate that passes the checks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tsugiki.analysis.source import Analysed
from tsugiki.analysis.words.english_negation import with_negated_verb
from tsugiki.backends.backend import Candidate, Demands, Search
from tsugiki.engine.checks import Checker
from tsugiki.engine.faults import Fault, Gravity, with_remedies
from tsugiki.engine.hints.guide import Guide
from tsugiki.engine.hints.ranking import guided
from tsugiki.engine.panel import Case, Panel
from tsugiki.engine.places import Place

_MOST_SEARCHES = 5  # after the first. Each can mend several faults, but may bring others to light.
_LISTED_AGAIN = 20
_LISTED_FOR_EACH = 15  # alternative, since several derivations may be spelt alike


class Choice(NamedTuple):
    analysed: Analysed
    place: Place
    candidate: Candidate
    faults: Sequence[Fault]  # its own, which it has only if no candidate passed
    refused: Sequence[Fault] = ()  # those of the candidates that would have won


def _gravity(choice: Choice) -> list[Gravity]:
    return sorted((fault.gravity for fault in choice.faults), reverse=True)


class Chooser:
    """Finds the translations of one sentence."""

    def __init__(self, panel: Panel, case: Case, checker: Checker, guide: Guide | None = None) -> None:
        self._panel, self._case, self._checker = panel, case, checker
        self._guide, self._demands = guide, Demands(advice=guide)

    def _choices(self, search: Search) -> Iterator[Choice]:
        listings = self._panel.listings(self._case, search, self._demands)
        ranked = self._panel.rank(self._case, listings)
        for place in guided(self._guide, ranked, listings) if self._guide else ranked:
            candidate = place.listing.candidate(place.number)
            candidate = candidate._replace(rendering=self._checker.with_source_markers(candidate.rendering))
            yield Choice(self._case.analysed, place, candidate, self._checker.faults(candidate))

    def _first_to_pass(self, search: Search) -> Choice:
        """Return the best candidate that passes. Failing that, return the best that was not invented."""
        failed: list[Choice] = []
        for choice in self._choices(search):
            if not choice.faults:
                break
            failed.append(choice)
        else:
            choice = min(failed, key=lambda one: one.place.listing.can_invent)
        return choice._replace(refused=failed[0].faults) if failed else choice

    def _reword(self) -> bool:
        """Move an English negation to the verb, where Japanese has it. Say whether that could be done."""
        if moved := self._checker.source == "en" and with_negated_verb(self._case.analysed.sentence):
            # The scorer still reads the sentence as it was written.
            (case,) = self._panel._replace(scorer=None).prepare([Analysed(moved, [], moved)])
            self._case = case._replace(prepared=self._case.prepared | case.prepared)
        return bool(moved)

    def best(self) -> Choice:
        """Search again, with the remedy for each fault so far, until a candidate passes.

        A backend that can invent is not asked again, since it cannot be held to a remedy.
        """
        search = self._panel.search
        found = self._first_to_pass(search)
        if not found.faults or found.place.listing.can_invent:
            return found
        tried, original, self._panel = [found], self._case, self._panel.faithful()
        for _ in range(_MOST_SEARCHES):
            faults = tried[-1].faults
            if any(fault.gravity is Gravity.NEGATION for fault in faults):
                if all(one.analysed is original.analysed for one in tried) and self._reword():
                    faults = [fault for fault in faults if fault.gravity is not Gravity.NEGATION]
                else:
                    self._case = original
            demands = with_remedies(self._demands, faults)
            if len(tried) > 1 and demands == self._demands and self._case.analysed is tried[-1].analysed:
                break
            self._demands = demands
            tried.append(self._first_to_pass(search._replace(wanted=max(search.wanted, _LISTED_AGAIN))))
            if not tried[-1].faults:
                break
        least = min(tried, key=_gravity)
        refused = [
            fault for one in tried for fault in (*one.refused, *one.faults) if fault not in least.faults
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
