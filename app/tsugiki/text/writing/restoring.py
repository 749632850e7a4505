"""Making a finished sentence of what a decoder gave: spans back, marks paired, the right last mark."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from tsugiki.text.japanese.romaji import romanize
from tsugiki.text.markers import DATE, GENERAL, MARKERS, MONTH, ORDERED, SHARE, TIME
from tsugiki.text.reading.quotes import CLOSING, OPENING, is_quote, pair_marks, target_marks
from tsugiki.text.reading.sentences import STOPS
from tsugiki.text.rendering import Link, Rendering
from tsugiki.text.scripts import CJK_CHARACTER
from tsugiki.text.spacing import space_words
from tsugiki.text.writing.enclosing import Word, Wrapper, enclose
from tsugiki.text.writing.strays import tidy_english, without_strays

_PAIRED = (OPENING + CLOSING).replace("'", "").replace("’", "")  # alone, those two are apostrophes
_APART = re.escape(_PAIRED) + MARKERS
_PIECES = re.compile(rf"[{_APART}]|[^\s{_APART}]+")
_IS_PAIRED = frozenset(_PAIRED)
_SINGLE_QUOTES = frozenset("'’")
_LATIN_WORD = re.compile("[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]+")
_WORDED = re.compile(r"[^\W_]")
_TAKES_PARTICLE = re.compile(
    r"(?:check|log+|sign|turn|switch|look|depend|decid|bas|agree|hand)(?:e?[ds]?|ing)"
)
_TOKEN = re.compile(r"\w+(?:'\w+)?|\S")
# English settles these by what follows, which a model that knows only one kind of number cannot see.
_PREPOSITIONS = {
    DATE: {"at": "on", "in": "on"},
    MONTH: {"at": "in", "on": "in"},
    TIME: {"in": "at", "on": "at"},
}
_LAST_MARKS = dict(zip("。！？‼⁉、，：；", ".!?!?,,:;", strict=True)) | {mark: mark for mark in ".!?,:;"}


class Filling(NamedTuple):
    """What a marker stands for: one span, or the words of a quotation that was translated apart."""

    words: list[Word]
    is_quotation: bool = False


def _ending(source: str, words: list[str], quoted: bool) -> list[str]:
    """End `words` with a mark if the source does, and with no full stop if it does not."""
    last = words[-1][-1]
    if mark := _LAST_MARKS.get(source[-1]):
        if last in _LAST_MARKS:
            return [*words[:-1], mark] if mark in ",:;" and words[-1] in ".。" else words
        if last in CLOSING and len(words) > 1 and words[-2][-1] in STOPS:
            return words
        return words if last in "…" else [*words, mark]
    if source[-1] in CLOSING:
        spoken = source[-2:-1] in STOPS and last not in STOPS and last not in CLOSING
        return [*words, "."] if spoken else words
    is_added = words[-1] in (".", "。") and len(words) > 1 and not quoted and source[-1] != "…"
    return words[:-1] if is_added else words


def _cased_as_in(source: str, words: list[Word], target: str) -> None:
    """A model may hold nasa in small letters, but a Latin word that was carried over keeps its spelling."""
    spellings = _LATIN_WORD.findall(source)
    capitalised = {
        word.lower(): word for word in spellings if len(word) > 1 and word.lower() not in spellings
    }
    for word in words if capitalised else ():
        spelling = capitalised.get(word.text.lower())
        # The "it" that stands for それ is not the IT of the same sentence.
        if spelling and (
            not word.origins or any(spelling in source[start:end] for start, end in word.origins)
        ):
            word.text = spelling
    for word in words if target == "en" and spellings else ():  # nor does `global` become Global
        linked = (source[start:end] for start, end in word.origins)
        word.text = next((own for own in linked if own.lower() == word.text.lower()), word.text)


def _linked_words(source: str, rendering: Rendering, target: str) -> list[Word]:
    """The rendering's words with their origins; a marker or a paired mark is always a word of its own."""
    origins: list[list[tuple[int, int]]] = [[] for _ in rendering.words]
    for start, end, at in rendering.links:
        if 0 <= at < len(origins) and 0 <= start < end <= len(source):
            origins[at].append((start, end))
    words = []
    for text, origin in zip(rendering.words, origins, strict=True):
        if target == "en" and not text.isascii() and CJK_CHARACTER.search(text):
            text = romanize(text)
        words += [Word(piece, origin) for piece in _PIECES.findall(text)]
    _cased_as_in(source, words, target)
    return words


def _place_markers(source: str, words: list[Word], offsets: list[int]) -> list[Word]:
    """Leave exactly one marker for each of `offsets`, with that offset as its only origin.

    Unnumbered placeholders come out in their source order, whatever the decoder did with them.
    """
    free = dict.fromkeys(offsets)
    markers = [word for word in words if word.text in MARKERS]
    for by_link in (True, False):
        for word in markers:
            if word.verbatim:
                continue
            linked = (at for start, end in word.origins for at in range(start, end))
            choices = (
                linked
                if by_link
                else (at for at in free if word.text in (source[at], GENERAL.get(source[at])))
            )
            if (offset := next((at for at in choices if at in free), None)) is not None:
                del free[offset]
                word.origins, word.verbatim = [(offset, offset + 1)], True
    words = [word for word in words if word.verbatim or word.text not in MARKERS]
    for offset in free:
        earlier = [
            (start, at) for at, word in enumerate(words) for start, _ in word.origins if start < offset
        ]
        place = max(earlier)[1] + 1 if earlier else 0
        if place == len(words) and words and words[-1].text in STOPS:
            place -= 1
        words.insert(place, Word(source[offset], [(offset, offset + 1)], verbatim=True))
    ordered = [word for word in words if word.verbatim and source[word.origins[0][0]] == ORDERED]
    for word, origins in zip(ordered, sorted(word.origins for word in ordered), strict=True):
        word.origins = origins
    return words


def _double_single_quotes(quotations: dict[int, int], words: list[Word]) -> None:
    """Two apostrophes around the words of a quotation that lacks its marks are those marks."""
    marks = sum(word.text in _IS_PAIRED and is_quote(word.text) for word in words)
    lacking = len(quotations) - marks // 2
    singles = [at for at, word in enumerate(words) if word.text in _SINGLE_QUOTES]
    while lacking > 0 and len(singles) > 1:
        first, last = singles[:2]
        if any(_hold_the_same({start: end}, {first: last}, words) for start, end in quotations.items()):
            words[first].text, words[last].text = "“”"
            lacking -= 1
            del singles[0]
        del singles[0]


def _pair_up(source: str, words: list[Word], target: str, quoted: bool) -> list[Word]:
    """Keep the decoder's marks where they match the source's; else put the source's back by the links."""
    wanted, _ = pair_marks(source)
    if quotations := {start: end for start, end in wanted.items() if is_quote(source[start])}:
        _double_single_quotes(quotations, words)
    outline = "".join(word.text if word.text in _IS_PAIRED else "w" for word in words)
    found, lone = pair_marks(outline)
    wanted_kinds = sorted(is_quote(source[at]) for at in wanted)
    found_kinds = sorted(is_quote(outline[at]) for at in found)
    is_sound = not lone and all(closing > opening + 1 for opening, closing in found.items())
    if is_sound and (not wanted or (wanted_kinds == found_kinds and _hold_the_same(wanted, found, words))):
        for opening, closing in found.items():
            inner = quoted or any(at < opening < end and is_quote(outline[at]) for at, end in found.items())
            marks = target_marks(outline[opening], target, inner)
            words[opening].text, words[closing].text = marks[0], marks[1]
        return words
    words = [word for word in words if word.text not in _IS_PAIRED]
    stack = [Wrapper(-1, len(source) + 1, "", "")]
    for opening, closing in sorted(wanted.items()):
        while stack[-1].end <= opening:
            stack.pop()
        inner = quoted or any(is_quote(outer.opening) for outer in stack[1:])
        marks = target_marks(source[opening], target, inner)
        wrapper = Wrapper(opening + 1, closing, marks[0], marks[1])
        stack[-1].children.append(wrapper)
        stack.append(wrapper)
    paired = []
    for at, before in enumerate(enclose(words, stack[0].children)):
        paired += [Word(mark) for mark, _ in before] + words[at : at + 1]
    return paired


def _hold_the_same(wanted: dict[int, int], found: dict[int, int], words: list[Word]) -> bool:
    """Whether some word from inside each source pair stands inside a target pair."""
    starts = [start for at, end in found.items() for word in words[at + 1 : end] for start, _ in word.origins]
    return all(any(opening < start < closing for start in starts) for opening, closing in wanted.items())


def _end_quotation_once(quotation: list[Word], following: list[Word]) -> None:
    """English writes `"Go."` and `"Go," he said`, never `"Go.".` or `"Go.,"`."""
    mark = next((word for word in following if word.text not in CLOSING), None)
    if mark and quotation[-1].text in (".", "!", "?") and mark.text in (".", "!", "?", ","):
        if mark.text == "," and quotation[-1].text == ".":
            quotation[-1].text = ","
        mark.text = ""


def _fit_quantities(source: str, words: list[Word], texts: list[str], capital: bool) -> None:
    """Give a date or a time its English preposition, and a capital to "two thirds" at a sentence's start."""
    for at, word in enumerate(words):
        marker = source[word.origins[0][0]] if word.verbatim else ""
        if at and marker in _PREPOSITIONS and not words[at - 1].verbatim and not _is_particle(texts, at - 1):
            texts[at - 1] = _PREPOSITIONS[marker].get(texts[at - 1], texts[at - 1])
        elif marker == SHARE and capital and not at:
            texts[at] = texts[at][0].upper() + texts[at][1:]


def _is_particle(texts: list[str], at: int) -> bool:
    return at > 0 and bool(_TAKES_PARTICLE.fullmatch(texts[at - 1]))


def _untranslated(source: str) -> Rendering:
    tokens = list(_TOKEN.finditer(source))
    return Rendering(
        [token[0] for token in tokens], [Link(*token.span(), at) for at, token in enumerate(tokens)]
    )


def restore(
    source: str,
    rendering: Rendering,
    fillings: Mapping[int, Filling],
    target: str,
    quoted: bool,
    capital: bool,
) -> list[tuple[Word, Filling | None]]:
    """Return the sentence's written words, each marker with its filling. Origins are offsets in `source`."""
    words = _linked_words(source, rendering, target)
    filled_in = [word for filling in fillings.values() for word in filling.words]
    if _WORDED.search(source) and not any(_WORDED.search(word.text) for word in [*words, *filled_in]):
        words = _linked_words(source, _untranslated(source), target)  # which is better than lost
    words = _place_markers(source, words, list(fillings))
    words = _pair_up(source, without_strays(source, words), target, quoted)
    if not words:
        return []
    if target == "en":
        words = tidy_english(source, words)
    quotation = fillings.get(len(source) - 2)
    is_spoken = quotation and quotation.is_quotation and quotation.words[-1].text[-1:] in tuple(STOPS)
    texts = _ending(
        f"{source[:-2]}.{source[-1]}" if is_spoken else source, [word.text for word in words], quoted
    )
    words = [*words, Word("")][: len(texts)]
    filled = [fillings[word.origins[0][0]] if word.verbatim else None for word in words]
    verbatim = {at for at, filling in enumerate(filled) if filling}
    capital = capital and texts[0] not in _LATIN_WORD.findall(source)  # a copied word keeps its case
    for at, filling in enumerate(filled):
        if filling:
            texts[at] = "".join(word.text for word in filling.words)
    if target == "en" and fillings:
        _fit_quantities(source, words, texts, capital)
    gaps, texts = space_words(texts, target, verbatim, capital)
    for word, gap, text in zip(words, gaps, texts, strict=True):
        word.gap, word.text = gap, text
    for at, filling in enumerate(filled):
        if filling and not filling.is_quotation:
            filling.words[0].text = texts[at]
        if filling and filling.is_quotation and target == "en":
            _end_quotation_once(filling.words, words[at + 1 : at + 3])
    return list(zip(words, filled, strict=True))
