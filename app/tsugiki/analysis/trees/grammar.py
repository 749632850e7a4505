"""Head rules: how a language's dependents join their head to form phrases.

A head takes its dependents from the inside out, one at a time. Each dependent has a role (its UD relation,
refined where the word matters), and the role says when it joins and what the new phrase is called.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from tsugiki.analysis.sentence import Sentence
from tsugiki.core.arrays import Ints

WORD = "word"  # the result is still a word, or keeps the label that it had
PHRASE = "phrase"  # the result is the phrase of its head's category

_CATEGORIES = {"NOUN": "N", "PROPN": "N", "PRON": "N", "SYM": "N", "X": "N", "VERB": "V", "ADJ": "A"}
_OTHER_TAGS = ("ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NUM", "PART", "PUNCT", "SCONJ")
_PHRASES = {"N": "NP", "V": "VP", "A": "AP", "ADV": "ADVP", "NUM": "NP"}


class Role(NamedTuple):
    """When a dependent joins its head, and what the resulting phrase is called.

    It has one rank for when it stands left of its head, and one for the right. Of the nearest dependents on
    the two sides, the one with the lower rank joins first.
    """

    left_rank: int
    right_rank: int
    label: str = PHRASE
    is_head: bool = False  # a function word, which heads the new phrase although UD makes it a dependent


class Attachments(NamedTuple):
    """A language's head rules as arrays, which compiled code can read."""

    ranks: Ints  # [role, side]
    labels: Ints  # [role, label before]
    phrases: Ints  # the label of a finished phrase, by its label so far
    relations: Ints  # the label that names each role, for dependency trees


class Grammar:
    def __init__(self, roles: Mapping[str, Role], refine: Callable[[Sentence, list[str]], None]) -> None:
        """`refine` changes the roles of a sentence's tokens in place. The role `dep` is the default."""
        self.roles = dict(roles)
        self.role_ids = {name: number for number, name in enumerate(roles)}
        own_labels = {role.label for role in roles.values()} - {WORD, PHRASE}
        self.labels = sorted(
            {*_CATEGORIES.values(), *_OTHER_TAGS, *_PHRASES.values(), *own_labels, "SQ", *roles}
        )
        label_ids = {label: number for number, label in enumerate(self.labels)}
        self.categories = {tag: label_ids[_CATEGORIES.get(tag, tag)] for tag in (*_CATEGORIES, *_OTHER_TAGS)}
        self.attachments = Attachments(
            np.array([role[:2] for role in roles.values()], np.int32),
            np.array(
                [[label_ids[_relabel(role, old)] for old in self.labels] for role in roles.values()], np.int32
            ),
            np.array([label_ids[_PHRASES.get(label, label)] for label in self.labels], np.int32),
            np.array([label_ids[name] for name in roles], np.int32),
        )
        self._refine = refine

    def shown_label(self, label: str, shape: str, is_leaf: bool) -> str | None:
        """Return the label to show to people, or None if the node is only a link inside a wide node."""
        return label if shape != "dependency" or is_leaf or label in self.roles else None

    def role_names(self, sentence: Sentence) -> list[str]:
        names = [relation.partition(":")[0] for relation in sentence.relations]
        self._refine(sentence, names)
        return [name if name in self.roles else "dep" for name in names]


def _relabel(role: Role, old: str) -> str:
    """Return a phrase's label after a dependent with this role has joined it."""
    if role.label == WORD:
        return old
    if role.label == PHRASE:
        return _PHRASES.get(old, old)
    # An auxiliary that joins after the subject stands before it, as in a question.
    return "SQ" if role.label == "VP" and old in ("S", "SQ") else role.label
