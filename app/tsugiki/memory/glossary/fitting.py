"""Putting a glossary's wording into a translation that was made from the sentence's own words.

A sentence in which a marker stands for a verb or an adjective is parsed wrongly. So it is translated as
written, and each term then takes the place of the words that are linked to it. Where those cannot be told
apart from their neighbours, the caller falls back on the sentence with its markers.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tsugiki.memory.glossary.in_english import EnglishWords
from tsugiki.memory.glossary.in_japanese import JapaneseWords
from tsugiki.memory.glossary.placement import Use, is_function_word
from tsugiki.text.markers import LITERAL, MARKERS
from tsugiki.text.reading.capitals import in_small_letters
from tsugiki.text.rendering import Link, Rendering
from tsugiki.text.wording import TermSite


class Worded(NamedTuple):
    """A sentence with its terms' own words back in place of their markers."""

    text: str
    sites: Sequence[TermSite]  # in the sentence with markers
    starts: list[int]  # of each term, in `text`


def with_own_words(marked: str, sites: Sequence[TermSite], language: str) -> Worded:
    text, starts, done = "", [], 0
    for site in sites:
        text += marked[done : site.start]
        starts.append(len(text))
        text += site.written
        done = site.end
    text += marked[done:]
    return Worded(in_small_letters(text) if language == "en" else text, sites, starts)


def _use(worded: Worded, number: int, rendering: Rendering, source: str) -> Use:
    site, start = worded.sites[number], worded.starts[number]
    end = start + len(site.written)
    linked, shared, taken = set(), set(), set()
    for link in rendering.links:
        if start <= link.start and link.end <= end:
            linked.add(link.target)
        else:
            shared.add(link.target)
            if not is_function_word(worded.text[link.start : link.end], source):
                taken.add(link.target)
    taken |= {at for at, word in enumerate(rendering.words) if word in MARKERS}
    preceding, following = worded.text[max(start - 16, 0) : start], worded.text[end : end + 8]
    return Use(site.translation, source, preceding, site.written, following, sorted(linked), shared, taken)


def _moved(link: Link, worded: Worded) -> Link | None:
    """Return a link as it is in the sentence with markers, or None if it comes from a term."""
    shift = 0
    for site, start in zip(worded.sites, worded.starts, strict=True):
        if link.end <= start:
            break
        if link.start < start + len(site.written):
            return None
        shift = site.end - start - len(site.written)
    return Link(link.start + shift, link.end + shift, link.target)


def with_terms(worded: Worded, rendering: Rendering, source: str, target: str) -> Rendering | None:
    """Turn a rendering of `worded.text` into one of the marked sentence. None if a term has no place."""
    words = (JapaneseWords if target == "ja" else EnglishWords)(rendering.words)
    placed = []
    for number, site in enumerate(worded.sites):
        if (placement := words.place(_use(worded, number, rendering, source))) is None:
            return None
        placed.append((placement, site))
    fitted: list[str] = []
    places: list[int] = []  # where each of the old words went
    links, spelled = [], []
    for (start, end, term, ending), site in sorted(placed, key=lambda pair: pair[0].start):
        if start < len(places):  # two terms claim one word
            return None
        kept = rendering.words[len(places) : start]
        places += range(len(fitted), len(fitted) + len(kept))
        fitted += kept
        places += [len(fitted)] * (end - start)
        links.append(Link(site.marker, site.marker + 1, len(fitted)))
        fitted += [term, *ending]
        if term != LITERAL:
            spelled.append(site.marker)
    kept = rendering.words[len(places) :]
    places += range(len(fitted), len(fitted) + len(kept))
    terms = {link.target for link in links}
    for link in rendering.links:
        if (moved := _moved(link, worded)) and places[link.target] not in terms:
            links.append(moved._replace(target=places[link.target]))
    return Rendering(fitted + kept, links, tuple(spelled))
