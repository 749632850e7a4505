"""Finding which words of a translation stand for a term."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tsugiki.text.markers import LITERAL

_ENGLISH_FUNCTION_WORDS = """
a an the this that these those my your his her its our their i you he she it we they me him us them there 's
am is are was were be been being 'm 're have has had 've do does did will 'll to please let
of in on at by for from with into about as and or
"""
_JAPANESE_FUNCTION_WORDS = """
は が を に の と で も へ や て た だ な し さ せ れ する れる られ
ます まし です でし い いる お ご こと ください
"""
_FUNCTION_WORDS = {
    "en": frozenset(_ENGLISH_FUNCTION_WORDS.split()),
    "ja": frozenset(_JAPANESE_FUNCTION_WORDS.split()),
    "zh": frozenset("的了是在把被地得着过请很"),
}
_WORDED = re.compile(r"[^\W_]|[\ue000-\uf8ff]")


def is_function_word(word: str, language: str) -> bool:
    """Whether a word or mark only holds a sentence together. A negation or a modal verb does more."""
    return word.lower() in _FUNCTION_WORDS[language] or not _WORDED.search(word)


class Use(NamedTuple):
    """One term in one sentence. The numbers are those of the translation's words."""

    translation: str
    source: str  # the language
    preceding: str  # the last few characters of the source before the term
    written: str  # the term, as the source has it
    following: str  # the next few characters of the source
    linked: list[int]  # to the term
    shared: set[int]  # linked to some other word
    taken: set[int]  # linked to another word that has a meaning of its own


class Placement(NamedTuple):
    """The words start:end give way to a term and its ending."""

    start: int
    end: int
    term: str = LITERAL  # a marker, unless the term had to be inflected
    ending: Sequence[str] = ()


def already_there(words: Sequence[str], use: Use) -> Placement | None:
    """Find the term's own wording, where the model chose it by itself."""
    wanted = use.translation.replace(" ", "").casefold()
    for linked in use.linked:
        for start in range(max(linked - len(wanted) + 1, 0), linked + 1):
            joined, end = "", start
            while end < len(words) and joined != wanted and wanted.startswith(joined):
                joined += words[end].casefold()
                end += 1
            if joined == wanted and end > linked:
                return Placement(start, end)
    return None


def own_words(use: Use, has_meaning: Callable[[int], bool]) -> Placement | None:
    """Find the run of words that say the term and nothing else, without the grammar at its edges."""
    own = [at for at in use.linked if has_meaning(at)]
    if not own or not use.taken.isdisjoint(range(own[0], own[-1] + 1)):
        return None
    strays = [at for at in range(own[0], own[-1]) if at not in own and has_meaning(at)]
    return None if strays else Placement(own[0], own[-1] + 1)
