"""An English term in the place of other words, with their tense or number."""

import re
from collections.abc import Sequence

from tsugiki.memory.glossary.inflection import bases, is_past, singulars, with_ending
from tsugiki.memory.glossary.placement import Placement, Use, already_there, is_function_word, own_words

_BEFORE_PARTICIPLE = frozenset(
    ("am", "is", "are", "was", "were", "be", "been", "being", "have", "has", "had", "'ve", "'re", "'m", "get")
)
_BEFORE_BASE = frozenset(("to", "do", "does", "did", "will", "would", "can", "ca", "could", "must", "should"))
_PARTICLES = frozenset(("at", "to", "for", "on", "in", "of", "with"))
# A Japanese verb, or a noun that する makes one. An adjective does not inflect in English.
_VERB = re.compile(
    r"[うくぐすつぬぶむるきぎしちにびみりっんかがさたなばまらわえけげせてねべめれだで]\Z|[見着寝来出得居]\Z"
)
_SURU = re.compile("す[るれ]|し[たてまなよ]|し、|さ[れせ]|でき|中")
_PAST = re.compile("(?:し|し?まし|され|されまし)?[ただ]")


class EnglishWords:
    def __init__(self, words: Sequence[str]) -> None:
        self._words = [word.lower() for word in words]

    def _is_verb(self, use: Use, word: str) -> bool:
        if use.source != "ja":  # Chinese shows nothing, so only a past tense is sure
            return is_past(word)
        is_adjective = use.written.endswith(("かっ", "く")) and use.following.startswith(("た", "て", "な"))
        return bool(_SURU.match(use.following) or (_VERB.search(use.written) and not is_adjective))

    def _verb_ending(self, use: Use, at: int) -> str:
        word = self._words[at]
        before = [
            w for w in self._words[max(at - 3, 0) : at] if w not in ("not", "n't") and not w.endswith("ly")
        ]
        if word.endswith("ing") and len(bases(word)) > 1:
            return "ing"
        if word.endswith("s") and singulars(word):
            return "s"
        # "read" and "put" do not show their tense, but the Japanese does.
        says_past = use.written.endswith(("た", "だ")) or bool(_PAST.match(use.following))
        if _BEFORE_PARTICIPLE.intersection(before[-1:]):
            return "en" if is_past(word, or_unchanged=True) else ""
        return "ed" if is_past(word, says_past and _BEFORE_BASE.isdisjoint(before)) else ""

    def place(self, use: Use) -> Placement | None:
        if found := already_there(self._words, use):
            return found
        found = own_words(use, lambda at: not is_function_word(self._words[at], "en"))
        if found is None:
            return None
        first, last = self._words[found.start], self._words[found.end - 1]
        term, is_name = use.translation, not re.fullmatch("[a-z]+(?:[ -][a-z]+)*", use.translation)
        if self._is_verb(use, first):
            if (
                found.end in use.linked
                and found.end not in use.shared
                and self._words[found.end] in _PARTICLES
            ):
                found = found._replace(end=found.end + 1)  # the "at" of "look at"
            verb, space, rest = term.partition(" ")
            if len(bases(verb)) == 1 or not verb.endswith(("ed", "ing")):  # or else it is inflected already
                term = with_ending(verb, self._verb_ending(use, found.start)) + space + rest
        elif last.endswith("s") and singulars(last) and not last.endswith(("us", "is")) and term[-1] != "s":
            plural = with_ending(term, "s")
            term = plural if plural.startswith(term) else term  # a noun keeps the letters that it was given
        return found if is_name or term == use.translation else found._replace(term=term)
