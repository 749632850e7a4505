"""Marks, clitics and articles that a decoder has left where they cannot stand."""

import re
from itertools import pairwise

from tsugiki.text.reading.quotes import CLOSING
from tsugiki.text.writing.enclosing import Word

_COLONS = frozenset(":：")
_JOINING = frozenset(",，、;；") | _COLONS  # these need something on both sides
_STOPS = frozenset(".?!。？！")
_CLOSING = frozenset(CLOSING)
_ORDINARY = re.compile("[A-Za-z][a-z]{2,}")  # an abbreviation may be said letter by letter
_VOWEL_SOUND = re.compile(
    r"(?!eu|ewe|once|one(?:$|s)|uni(?![mn]|den)|unan|ukr|u[^aeioun][aeiou])[aeiou]|hour|heir|hon[eo][sru]",
    re.I,
)
_FULL_FORMS = {
    "'m": "I'm",
    "'re": "are",
    "'ve": "have",
    "'ll": "will",
    "'d": "would",
    "'s": "is",
    "n't": "not",
}


def _with_hosts(words: list[Word]) -> list[Word]:
    """Spell out a clitic that has no word to lean on, or drop it if no word follows either."""
    kept: list[Word] = []
    for at, word in enumerate(words):
        if word.text in _FULL_FORMS and not word.verbatim:
            host = kept[-1].text if kept else ","
            if host[-1] in ',;:!?("“-' or host == "." or (word.text == "'m" and host.lower() != "i"):
                is_alone = at + 1 == len(words) or not (
                    words[at + 1].verbatim or words[at + 1].text[0].isalnum()
                )
                if is_alone and word.text != "n't":
                    continue
                word.text = _FULL_FORMS[word.text]
        kept.append(word)
    return kept


def without_strays(source: str, words: list[Word]) -> list[Word]:
    """Leave no clitic without its word, and no comma or colon first, doubled or away from its place."""
    has_inner_colon = not _COLONS.isdisjoint(source[:-1])
    kept: list[Word] = []
    for word in _with_hosts(words):
        if word.text == "-" and not kept and len(words) > 1:
            continue
        if word.text in _JOINING and not word.verbatim:
            is_moved = word.text in _COLONS and source[-1] in _COLONS and not has_inner_colon
            if is_moved or not kept or kept[-1].text in _JOINING:
                continue
        elif word.text in _STOPS and kept and kept[-1].text in _JOINING:
            kept.pop()
        kept.append(word)
    if kept and kept[-1].text in _JOINING and source[-1] not in _JOINING:
        kept.pop()
    return kept


def tidy_english(source: str, words: list[Word]) -> list[Word]:
    """Make each "a" or "an" fit the next word, and leave no comma before a closing mark and a stop."""
    for word, following in pairwise(words):
        is_copied = any(source[start:end] == word.text for start, end in word.origins)
        if word.text in ("a", "an") and not is_copied and _ORDINARY.fullmatch(following.text):
            word.text = "an" if _VOWEL_SOUND.match(following.text) else "a"
    texts = [*(word.text for word in words), "", ""]
    return [
        word
        for at, word in enumerate(words)
        if not (word.text == "," and texts[at + 1] in _CLOSING and texts[at + 2] in _STOPS | {",", ""})
    ]
