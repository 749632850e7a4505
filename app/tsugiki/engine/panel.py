"""Who is asked to translate a sentence, and how their lists become one ranking."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from tsugiki.analysis.source import Analysed
from tsugiki.backends.backend import NO_DEMANDS, Backend, Demands, Listing, Scorer, Search, Wishes
from tsugiki.engine.places import Place, as_listed
from tsugiki.engine.rescoring.rescorer import Rescorer
from tsugiki.engine.rescoring.second_opinion import SecondOpinion


class Case(NamedTuple):
    """One sentence, as each backend has prepared it."""

    analysed: Analysed
    prepared: dict[Backend, Any]


class Panel(NamedTuple):
    backends: Sequence[Backend]  # those that list translations
    search: Search
    rescorer: Rescorer | None = None
    scorer: Scorer | None = None  # a backend that can score the others' translations
    second_opinion: SecondOpinion | None = None
    finalists: int = 0  # how many statistical translations it is asked about

    @property
    def members(self) -> list[Backend]:
        return list(dict.fromkeys([*self.backends, *filter(None, [self.scorer])]))

    def prepare(self, sentences: Sequence[Analysed], wishes: Sequence[Wishes] = ()) -> Iterator[Case]:
        members = self.members
        for analysed, *prepared in zip(
            sentences, *(one.prepare(sentences, wishes) for one in members), strict=True
        ):
            yield Case(analysed, dict(zip(members, prepared, strict=True)))

    def faithful(self) -> "Panel":
        """Return the panel without the backends that can invent."""
        return self._replace(backends=[backend for backend in self.backends if not backend.can_invent])

    def listings(self, case: Case, search: Search, demands: Demands = NO_DEMANDS) -> list[Listing]:
        return [backend.translate(case.prepared[backend], search, demands) for backend in self.backends]

    def rank(self, case: Case, listings: Sequence[Listing]) -> Iterator[Place]:
        by_rules = [listing for listing in listings if not listing.can_invent]
        if not (self.rescorer and by_rules):
            return as_listed(listings)
        ranked = self.rescorer.rank(by_rules)
        if not (self.scorer and self.second_opinion):
            return ranked
        by_network = [listing for listing in listings if listing.can_invent]
        score = partial(self.scorer.score, case.prepared[self.scorer])
        return self.second_opinion.rank(case.analysed.sentence, ranked, by_network, score, self.finalists)
