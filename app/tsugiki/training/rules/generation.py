"""The generation step of a back-off table: from a target lemma to each of its inflected words."""

from typing import NamedTuple

import numpy as np

from tsugiki.backends.search.features import RULE_FEATURES
from tsugiki.backends.search.tables import StoredTable
from tsugiki.core.arrays import Doubles, Ints, Ragged, offsets_of, take
from tsugiki.core.costs import COST_STEP, to_costs
from tsugiki.training.lm.target_side import TargetSide

_MOST_FORMS = 5


class Paradigms(NamedTuple):
    """A form is a target word: one spelling of a lemma, for the tag or tags that it was seen with."""

    forms: Ragged  # for each target word, the forms of its lemma, commonest first
    log_shares: Doubles  # for each target word, log p(form | lemma)

    @property
    def citation_forms(self) -> Ints:
        """For each target word, the one form that stands for its lemma."""
        commonest: Ints = self.forms.values[self.forms.offsets[:-1]]
        return commonest


def paradigms_of(side: TargetSide) -> Paradigms:
    counts = side.plain_counts
    order = np.lexsort((-counts, side.lemma)).astype(np.int32)
    order = order[
        (counts[order] > 0) | np.append(True, np.diff(side.lemma[order]) > 0)
    ]  # no lemma is left empty
    by_lemma = Ragged(order, offsets_of(np.bincount(side.lemma[order])))
    shares = (counts + 0.5) / np.bincount(side.lemma, counts + 0.5)[side.lemma]
    return Paradigms(take(by_lemma, side.lemma), np.log(shares))


def generate(table: StoredTable, paradigms: Paradigms) -> StoredTable:
    """Repeat each rule of a table of citation forms once for each form of its most inflected word."""
    offsets = offsets_of(table.lengths)
    form_counts = np.minimum(np.diff(paradigms.forms.offsets), _MOST_FORMS)[table.targets]
    owners = np.repeat(np.arange(len(table.lengths)), table.lengths)
    inflected = np.lexsort((-form_counts, owners))[offsets[:-1]]
    copies = form_counts[inflected]
    origins = np.repeat(np.arange(len(copies)), copies)
    targets, links = (take(Ragged(column, offsets), origins) for column in (table.targets, table.links))
    ranks = np.arange(len(origins)) - offsets_of(copies)[origins]
    forms = paradigms.forms.values[paradigms.forms.offsets[table.targets[inflected]][origins] + ranks]
    targets.values[targets.offsets[:-1] + (inflected - offsets[:-1])[origins]] = forms
    costs, direct = table.costs[:, origins], RULE_FEATURES.index("direct")
    costs[direct] = to_costs(costs[direct] * -COST_STEP + paradigms.log_shares[forms])
    return table._replace(
        rule_counts=np.diff(offsets_of(copies)[offsets_of(table.rule_counts)]).astype(np.int32),
        lengths=table.lengths[origins],
        targets=targets.values,
        links=links.values,
        costs=costs,
        orientation_costs=table.orientation_costs[:, origins],
    )
