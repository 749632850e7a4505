"""Decoding one prepared sentence, and choosing among its translations."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tsugiki.backends.search.kbest import Derivations
from tsugiki.core.arrays import Doubles, Records
from tsugiki.engine.negation import count_negations
from tsugiki.engine.rescoring.rescorer import LIST_SIZE, Listing, Place, widened
from tsugiki.model.loading import Model
from tsugiki.request.results import Options

_WIDE_MARGIN = 30.0
_LISTED_FOR_EACH = 15


class Search(NamedTuple):
    wanted: int  # translations from each system
    wide: bool = False
    margin: float = 0  # the least to search with


USUAL, _FOR_NEGATION = Search(1), Search(100)


class Candidate(NamedTuple):
    system: str
    source: Any  # as that system's backend prepared it
    derivations: Derivations
    number: int
    rescored: Doubles | None


class Prepared(NamedTuple):
    tokens: Records
    inputs: Sequence[Any]  # as each system's backend prepared them


def listings(model: Model, prepared: Prepared, systems: Sequence[str], search: Search) -> list[Listing]:
    found = []
    for system, source in zip(systems, prepared.inputs, strict=True):
        backend, features, weights, limits, nat = model.decoder(system)
        limits = widened(limits) if search.wide else limits
        limits = limits._replace(margin=search.margin) if search.margin > limits.margin else limits
        best = backend.decode(source, weights, limits, search.wanted)
        found.append(Listing(model.manifest.systems[system].backend, features, nat, best))
    return found


def ranked(model: Model, prepared: Prepared, options: Options, search: Search) -> list[Candidate]:
    systems = options.systems
    if options.quality == "best":
        lists = listings(
            model, prepared, systems, search._replace(wanted=max(search.wanted, LIST_SIZE), wide=True)
        )
        order = model.rescorer.rank(prepared.tokens, lists)
    else:
        lists = listings(model, prepared, systems, search)
        order = [Place(0, number) for number in range(len(lists[0].derivations.scores))]
    return [
        Candidate(systems[which], prepared.inputs[which], lists[which].derivations, at, features)
        for which, at, features in order
    ]


def spelling(model: Model, candidate: Candidate) -> tuple[str, ...]:
    best, number = candidate.derivations, candidate.number
    return tuple(model.target_words[w] for w in best.outputs[number, : best.lengths[number]]["word"].tolist())


def negated_once(model: Model, prepared: Prepared, options: Options) -> Candidate | None:
    listed = ranked(model, prepared, options, _FOR_NEGATION)
    return next((one for one in listed if count_negations(spelling(model, one)) == 1), None)


def with_alternatives(model: Model, best: Candidate, prepared: Prepared, options: Options) -> list[Candidate]:
    if not options.alternatives:
        return [best]
    # The usual margin leaves no rival to a clear winner, and several derivations may be spelt alike.
    distinct = {spelling(model, best): best}
    for other in ranked(
        model, prepared, options, Search(_LISTED_FOR_EACH * (1 + options.alternatives), margin=_WIDE_MARGIN)
    ):
        distinct.setdefault(spelling(model, other), other)
    return list(distinct.values())[: 1 + options.alternatives]
