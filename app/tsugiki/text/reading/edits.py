"""A stretch of text that the decoders see as one marker and that has a fixed output."""

from enum import Enum, auto
from typing import NamedTuple

from tsugiki.text.markers import LITERAL


class Role(Enum):
    """What a span does in its sentence."""

    NOUN = auto()  # a placeholder, address or piece of code
    QUANTITY = auto()
    TERM = auto()  # of a glossary
    ORNAMENT = auto()  # symbols, left out of the sentence where they stand at its edge
    EMOJI = auto()  # an ornament that may also end a sentence
    DIVIDER = auto()  # always stands between sentences, as <br> does


class Span(NamedTuple):
    """`output` must appear in the translation; `key` is equal for the same thing in any language.

    A quantity's key is its value and then, after a space, what a translator may leave out: its unit or year.
    """

    output: str
    key: str
    role: Role = Role.NOUN
    markup: bool = False  # the output is HTML already, and is not escaped
    marker: str = LITERAL
    written: str = ""  # a term's own words, if a model may be shown those in place of the marker


class Edit(NamedTuple):
    """The characters `start:end` become `text`, which holds the marker of `span` if there is one."""

    start: int
    end: int
    text: str
    span: Span | None = None


def literal(start: int, end: int, output: str, role: Role = Role.NOUN, markup: bool = False) -> Edit:
    """Fix the output of the characters `start:end`."""
    return Edit(start, end, LITERAL, Span(output, output, role, markup))


def quantity(start: int, end: int, marker: str, output: str, key: str) -> Edit:
    return Edit(start, end, marker, Span(output, key, Role.QUANTITY, marker=marker))
