"""What a backend hands back to the text layer."""

from typing import NamedTuple


class Link(NamedTuple):
    """The characters `start:end` of the source sentence gave the target word at index `target`."""

    start: int
    end: int
    target: int


class Rendering(NamedTuple):
    """One translation of one sentence: tokens in mid-sentence case, with markers still in place."""

    words: list[str]
    links: list[Link]
    spelled: tuple[int, ...] = ()  # the offsets of the terms that are here as inflected words, not as markers
