"""Head finalization: rules that move each phrase's head to its end, where Japanese has it.

The rules follow Isozaki et al. (2010) for English and Han et al. (2012) for Chinese. They are written in
terms of the roles that `analysis/trees/` gives to words.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tsugiki.analysis.trees.grammar import Grammar
from tsugiki.core.arrays import Ints

BEFORE, AFTER, IN_PLACE = range(3)


class HeadFinalRules(NamedTuple):
    """One language's exceptions. A dependent whose role is not listed here goes before its head."""

    in_place: tuple[str, ...] = ()  # dependents that stay on the side where the source has them
    after: tuple[str, ...] = ()  # dependents that follow their head in Japanese
    dropped: tuple[str, ...] = ()  # words that Japanese lacks
    particles: Mapping[str, str] = {}  # a token to insert after such a phrase, for its Japanese particle


HEAD_FINAL_RULES = {
    "en": HeadFinalRules(
        in_place=(
            *("conj", "conj:verb", "conj:clause", "cc", "parataxis", "list", "appos"),
            *("punct", "hyphen", "fixed", "flat", "goeswith", "particle", "nummod"),
        ),
        dropped=("article",),
        particles={
            "nsubj:main": "_va0",
            "nsubj": "_va1",
            "csubj": "_va1",
            "obj": "_va2",
            "command": "_command",
        },
    ),
    "zh": HeadFinalRules(
        in_place=(
            *("conj", "conj:verb", "cc", "punct", "interjection"),
            *("parataxis", "xcomp:apart", "ccomp:apart", "appos", "flat"),
            *("compound", "nummod", "acl", "advcl", "advmod", "dislocated"),
        ),
        after=("aspect", "neg", "neg:verb", "final", "etc", "result", "ending"),
    ),
}

# Chinese without the exceptions that Han et al. found it to need.
PLAIN_RULES = {"zh": HeadFinalRules()}


def rules_for(language: str, kind: str) -> HeadFinalRules | None:
    """Return the rules that a kind of preordering applies or builds on, or None if it uses no rules."""
    if kind in ("none", "learned-alone"):
        return None
    refined = HEAD_FINAL_RULES.get(language)
    return PLAIN_RULES.get(language, refined) if kind == "head-final-plain" else refined


def placements(grammar: Grammar, rules: HeadFinalRules) -> Ints:
    """Return, for each role, where its phrase goes relative to the phrase that it joins."""
    return np.array(
        [
            IN_PLACE if name in rules.in_place else AFTER if role.is_head or name in rules.after else BEFORE
            for name, role in grammar.roles.items()
        ],
        np.int32,
    )
