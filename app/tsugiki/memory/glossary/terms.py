"""A glossary: source terms, each with the target term that must appear for it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from tsugiki.errors import InputError
from tsugiki.memory.glossary.english import EnglishIndex
from tsugiki.memory.glossary.folding import fold
from tsugiki.memory.glossary.unspaced import UnspacedIndex
from tsugiki.text.markers import LITERAL
from tsugiki.text.reading.edits import Edit, Role, Span
from tsugiki.text.reading.width import fold_width

LONGEST_TERM = 200  # characters

_OWN_ENDING = re.compile("[うくぐすつぬぶむるい]\\Z")  # a Japanese verb or adjective, which needs no する
# Anything else, such as C++, Windows 11 or GitHub, is a name, and a marker is just right for it.
_WORDS, _NAME = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+)*"), re.compile(".[A-Z]")
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# In capitals these are abbreviations, and a term such as IT or WHO must leave the pronoun alone.
_SMALL_WORDS = "a am an and are as at be by can do he if in is it me my no of on or so to us was we who"
_ABBREVIATIONS = frozenset(_SMALL_WORDS.upper().split())


def checked_term(term: object, translation: object) -> tuple[str, str]:
    if not isinstance(term, str) or not isinstance(translation, str):
        raise InputError(f"A glossary maps strings to strings, but it has {term!r:.60}: {translation!r:.60}.")
    term, translation = " ".join(term.split()), translation.strip()
    if not term or not translation:
        raise InputError(f"The glossary has an empty side in {term!r:.60}: {translation!r:.60}.")
    if max(len(term), len(translation)) > LONGEST_TERM:
        raise InputError(f"The glossary's entry {term!r:.60} is longer than {LONGEST_TERM} characters.")
    if _UNWRITABLE.search(term + translation):
        raise InputError(f"The glossary's entry {term!r:.60} holds a line break or a control character.")
    return term, translation


class Glossary:
    """It serves any source language, and threads may share it."""

    def __init__(self, terms: Mapping[str, str]) -> None:
        if not isinstance(terms, Mapping):
            raise InputError('A glossary is a mapping such as {"source term": "target term"}.')
        self.terms = dict(checked_term(*entry) for entry in terms.items())
        self._spellings: dict[str, list[str]] = {}  # by folded form
        for term in self.terms:
            if key := fold(term).text.strip():
                self._spellings.setdefault(key, []).append(term)
        self._indexes: dict[str, EnglishIndex | UnspacedIndex] = {}

    def __len__(self) -> int:
        return len(self.terms)

    def onward(self) -> "Glossary":
        """The glossary for the second model of a pivot, which must leave the target terms as they are."""
        return Glossary({translation: translation for translation in self.terms.values()})

    def _index(self, language: str) -> EnglishIndex | UnspacedIndex:
        if language not in self._indexes:
            # Windows and Teams are names, and not the plurals that they look like.
            common = (key for key, terms in self._spellings.items() if key[-1] == "s" and terms[-1].islower())
            self._indexes[language] = (
                EnglishIndex(self._spellings, common)
                if language == "en"
                else UnspacedIndex(self._spellings, language)
            )
        return self._indexes[language]

    def _spelling(self, key: str, written: str) -> str | None:
        """Choose among terms that differ only in case, such as Apple and apple."""
        terms = [t for t in self._spellings[key] if t not in _ABBREVIATIONS or written.startswith(t)]
        return max(
            terms,
            key=lambda term: (written.startswith(term), term[0] == written[0], term.islower()),
            default=None,
        )

    def find(self, text: str, language: str) -> Iterator[Edit]:
        """Yield each place where a term stands. They may overlap; of equal ones, the best comes first."""
        folded = fold(text)
        for first, last, key, stand_in in self._index(language).find(folded.text):
            start, end = folded.starts[first], folded.ends[last - 1]
            if term := self._spelling(key, fold_width(text[start:end])):
                translation = self.terms[term]
                if language == "en" and _OWN_ENDING.search(translation):
                    stand_in = LITERAL
                written = " ".join(unicodedata.normalize("NFKC", text[start:end]).split())
                is_wording = _WORDS.fullmatch(written) and not _NAME.search(written)
                span = Span(translation, key, Role.TERM, written=written if is_wording else "")
                yield Edit(start, end, stand_in, span)
