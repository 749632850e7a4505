"""Checking and tidying a text and its translation before they are stored."""

import re

from tsugiki.corpus.reading import one_line
from tsugiki.errors import InputError, check_choice
from tsugiki.memory.glossary.terms import checked_term
from tsugiki.memory.store.records import LONGEST_UNIT, Draft, Kind
from tsugiki.text.document import SOURCES, TARGETS
from tsugiki.text.reading.plain_text import split_layout

_NOT_A_CHARACTER = re.compile("[\ud800-\udfff\ufffe\uffff]")  # no database or XML file can hold these


def check_direction(source: str, target: str) -> None:
    check_choice("source language", source, SOURCES)
    check_choice("target language", target, TARGETS)
    if source == target:
        raise InputError(f"The source and the target are both '{source}'. Name two languages.")


def fault_of(text: str, translation: str) -> str | None:
    """Say why a memory cannot hold these, if so."""
    if not text or not translation:
        return "a side is empty"
    if max(len(text), len(translation)) > LONGEST_UNIT:
        return f"a side is longer than {LONGEST_UNIT:,} characters"
    if _NOT_A_CHARACTER.search(text + translation):
        return "it is not valid Unicode"
    return None


def _passages(text: str) -> list[str]:
    return [piece for piece, is_content in split_layout(text) if is_content]


def drafts_of(given: Draft, kind: Kind) -> list[Draft]:
    """Return the units that store a correction or a term.

    A text is looked up a line at a time, so a correction is stored in that way.
    """
    source, target, text, translation = given
    check_direction(source, target)
    if kind == "glossary":
        return [Draft(source, target, *checked_term(text, translation))]
    ours, theirs = _passages(text), _passages(translation)
    if len(ours) > 1 and theirs and len(ours) != len(theirs):
        raise InputError(
            f"The text has {len(ours)} lines, but its translation has {len(theirs)}. "
            "Give both the same lines, or send one line at a time."
        )
    if len(ours) != len(theirs) or not ours:
        ours, theirs = ours[:1] or [text], [translation]
    pairs = [(one_line(one), one_line(other)) for one, other in zip(ours, theirs, strict=True)]
    for pair in pairs:
        if fault := fault_of(*pair):
            raise InputError(f"The unit cannot be stored: {fault}.")
    return [Draft(source, target, *pair) for pair in pairs]
