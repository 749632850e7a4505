"""The one list of checks that every candidate must pass, whichever backend made it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise

from tsugiki.analysis.negation import count_negations, negative_words, plain_negation
from tsugiki.analysis.sentence import Sentence
from tsugiki.backends.backend import Candidate
from tsugiki.engine.faults import Added, Doubled, Fault, Gravity, Lost
from tsugiki.text.markers import MARKERS, ORDERED
from tsugiki.text.quantities.grounds import Fact, Strength, read_facts, spellings, states_anything
from tsugiki.text.quantities.measure_words import MONTHS
from tsugiki.text.reading.quotes import CLOSING, OPENING, pair_marks
from tsugiki.text.rendering import Rendering

_CONTENT_TAGS = frozenset(("NOUN", "PROPN", "VERB", "ADJ"))
_MOST_OMITTED = 3  # content words in a row
_LONGEST_STAMMER = 12
_MARKERS = frozenset(MARKERS)
# What a network leaves where it spells bytes that make no text, or has no piece for a character.
_BROKEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2047\ufffd-\uffff]")
_PAIRED = frozenset(OPENING + CLOSING) - {"'", "’"}  # alone, those two are apostrophes
_PRONOUNS = "i you we they he she it there that who what"
# Each English clitic, and the words that it can lean on. With none listed, any word will do.
_CLITICS = {
    clitic: frozenset(hosts.split())
    for clitic, hosts in {
        "'m": "i",
        "'re": "you we they there what who where how why these those",
        "'ve": "i you we they who could should would might must",
        "'ll": _PRONOUNS + " this",
        "'d": _PRONOUNS + " where how why",
        "n't": "do does did is are was were has have had could should would might must need ca wo ai",
        "'s": "",
    }.items()
}
_STEMS = frozenset(("ca", "wo"))  # of can't and won't
_SECOND_SUBJECTS = {"i": ("i", "we"), "we": ("i", "we"), "you": ("you",)}  # which may not follow each
_AUXILIARIES = frozenset(("am", "are", "do", "did", "will", "would", "can", "could", "should", *_CLITICS))
# A clause that begins with I or you, and goes on with what can only be a verb of the third person.
_DISAGREEING = re.compile(
    r"(?:^|, |\b(?:if|when|because) )(i|you) "
    r"(?!(?:was|as|yes|always|perhaps|sometimes|guys|folks|kids|boys|girls|ladies|yourselves)\b)[a-z]*[^\Wsu]s\b"
)
# Set phrases that Japanese has only in the negative, with the ending of a positive.
_WRONGLY_POSITIVE = re.compile(
    "(?:申し訳[はも]?(?:ござい|あり)|かも[し知]れ|(?:なければ|なくては|ねば)(?:なり|いけ)|ざるを[得え]|とは限り|に違いあり)"
    "ま(?:す|した)"
)


def content_words(sentence: Sentence) -> list[int]:
    """Return the offsets of the words that a translation can hardly do without."""
    return [start for start, tag in zip(sentence.starts, sentence.upos, strict=True) if tag in _CONTENT_TAGS]


def _stammers(words: list[str]) -> bool:
    """Whether a word or two come three times running, or a few words twice running."""
    if len(set(pairwise(words))) >= len(words) - 1:
        return False
    for size in range(1, min(_LONGEST_STAMMER, len(words) // 2) + 1):
        times = 3 if size < 3 else 2
        for at in range(len(words) - size * times + 1):
            run = words[at : at + size]
            if run * times == words[at : at + size * times] and any(map(str.isalpha, run)):
                return True
    return False


class Checker:
    """Holds candidates against one source sentence, which needs its lemmas and tags."""

    def __init__(self, sentence: Sentence, source: str, target: str) -> None:
        self._sentence, self.source, self._target = sentence, source, target
        self._markers = (
            {}
            if _MARKERS.isdisjoint(sentence.words)
            else {
                start: word
                for start, word in zip(sentence.starts, sentence.words, strict=True)
                if word in _MARKERS
            }
        )

    def faults(self, candidate: Candidate) -> list[Fault]:
        checks = (
            self._spans,
            self._values,
            self._negation,
            self._omission,
            self._repetition,
            self._characters,
            self._marks,
            self._clitics,
            self._subjects,
            self._set_phrases,
        )
        found = [fault for check in checks for fault in check(candidate.rendering)]
        return found if candidate.is_whole else [*found, Fault("It is cut short.", Gravity.VALUE)]

    def with_source_markers(self, rendering: Rendering) -> Rendering:
        """Give each marker the kind of the one that it is linked to, since a model may know fewer kinds."""
        if not self._markers:
            return rendering
        words = list(rendering.words)
        for offset, at in self._carried(rendering).items():
            words[at] = self._markers[offset]
        return rendering._replace(words=words)

    def _carried(self, rendering: Rendering) -> dict[int, int]:
        """Return where in the translation each source marker is."""
        places: dict[int, int] = {}
        for start, _, at in rendering.links:
            if start in self._markers and rendering.words[at] in _MARKERS and at not in places.values():
                places.setdefault(start, at)
        return places

    def _added(self, rendering: Rendering, at: int, grounds: frozenset[int] = frozenset()) -> Added:
        own = [start for start, _, target in rendering.links if target == at]
        near = own or [start for start, _, target in rendering.links if abs(target - at) == 1]
        return Added(rendering.words[at], grounds, frozenset(near))

    def _spans(self, rendering: Rendering) -> Iterator[Fault]:
        """Each protected span comes out once, and unnumbered placeholders in their order."""
        if not self._markers and _MARKERS.isdisjoint(rendering.words):
            return
        places = self._carried(rendering)
        for offset, marker in self._markers.items():
            if offset not in places:
                yield Fault("A protected span is lost.", Gravity.VALUE, Lost(offset, MARKERS, [marker]))
        for at, word in enumerate(rendering.words):
            if word in _MARKERS and at not in places.values():
                cause = self._added(rendering, at, frozenset(self._markers))
                yield Fault("A protected span is repeated.", Gravity.VALUE, cause)
        ordered = [places[offset] for offset in sorted(places) if self._markers[offset] == ORDERED]
        if ordered != sorted(ordered):
            yield Fault("Unnumbered placeholders have changed places.", Gravity.VALUE)

    @cached_property
    def _facts(self) -> list[Fact]:
        """The source's facts, each with its offset in place of its index. Empty categories say nothing."""
        sentence = self._sentence
        spoken = [at for at, start in enumerate(sentence.starts) if start < sentence.ends[at]]
        facts = read_facts([sentence.words[at] for at in spoken], self.source)
        return [Fact(sentence.starts[spoken[at]], meaning, strength) for at, meaning, strength in facts]

    def _values(self, rendering: Rendering) -> Iterator[Fault]:
        """The same values and currencies as the source, and no unit, month or day without grounds in it."""
        words = rendering.words
        if not (states_anything(words, self._target) or states_anything(self._sentence.words, self.source)):
            return
        given, written = self._facts, read_facts(words, self._target)
        for at, meaning, _ in _unmatched(written, (Strength.STATED, Strength.KEPT), given):
            # The word may be right elsewhere in the sentence, for a source word that does say so.
            meanings = {fact.meaning for fact in read_facts(["2", words[at]], self._target) if fact.at}
            grounds = frozenset(fact.at for fact in given if fact.meaning in meanings and fact.strength)
            reason = f"The source gives no grounds for “{words[at]}” ({meaning})."
            yield Fault(reason, Gravity.VALUE, self._added(rendering, at, grounds))
        for offset, meaning, _ in _unmatched(given, (Strength.IMPLIED, Strength.KEPT), written):
            choices = spellings(meaning, self._target)
            plainly = choices[:1]
            if not meaning.isdigit() and plainly[0] not in MONTHS:  # its word may give the number as well
                values = (fact.meaning for fact in given if fact.at == offset and fact.meaning.isdigit())
                plainly[:0] = [self._markers[offset]] if offset in self._markers else islice(values, 1)
            yield Fault(f"The source's “{meaning}” is lost.", Gravity.VALUE, Lost(offset, choices, plainly))

    @cached_property
    def _negator(self) -> int | None:
        return plain_negation(self._sentence)

    def _negation(self, rendering: Rendering) -> Iterator[Fault]:
        """A plain negation is kept."""
        if self._negator is not None and not count_negations(rendering.words):
            cause = Lost(self._sentence.starts[self._negator], negative_words(self._target))
            yield Fault("The negation is lost.", Gravity.NEGATION, cause)

    @cached_property
    def _content(self) -> list[int]:
        return content_words(self._sentence)

    def _omission(self, rendering: Rendering) -> Iterator[Fault]:
        """No stretch of the source goes untranslated. A word or two may, as in an idiom."""
        linked, run = {link.start for link in rendering.links}, 0
        for offset in self._content:
            run = 0 if offset in linked else run + 1
            if run > _MOST_OMITTED or not rendering.words:
                yield Fault("Part of the source is left out.", Gravity.WORDS)
                return

    def _repetition(self, rendering: Rendering) -> Iterator[Fault]:
        """Nothing is said over and over, unless the source does so too."""
        if _stammers(rendering.words) and not _stammers(self._sentence.words):
            yield Fault("Words are repeated.", Gravity.WORDS)

    def _characters(self, rendering: Rendering) -> Iterator[Fault]:
        if any(one not in self._sentence.text for one in _BROKEN.findall("".join(rendering.words))):
            yield Fault("A character is broken.", Gravity.WORDS)

    def _marks(self, rendering: Rendering) -> Iterator[Fault]:
        """Quotation marks and brackets come in pairs."""
        if _PAIRED.isdisjoint(rendering.words):
            return
        _, lone = pair_marks("".join(word if word in _PAIRED else "w" for word in rendering.words))
        sentence = self._sentence
        grounds = frozenset(
            at for at, word in zip(sentence.starts, sentence.words, strict=True) if word in _PAIRED
        )
        for at in lone:
            yield Fault(
                "A bracket or quotation mark has no partner.",
                Gravity.FORM,
                self._added(rendering, at, grounds),
            )

    def _clitics(self, rendering: Rendering) -> Iterator[Fault]:
        """No half of an English contraction stands without the other."""
        words = rendering.words
        if self._target != "en" or (_CLITICS.keys().isdisjoint(words) and _STEMS.isdisjoint(words)):
            return
        for at, (before, word, after) in enumerate(zip(["", *words], words, [*words[1:], ""], strict=False)):
            if word in _CLITICS:
                is_word = (
                    before[-1:].isalnum()
                    or before in _MARKERS
                    or before in _PAIRED
                    or before[-2:-1].isalpha()
                )
                is_alone = before.lower() not in _CLITICS[word] if _CLITICS[word] else not is_word
            else:
                is_alone = word in _STEMS and after != "n't"
            if is_alone:
                yield Fault(f"“{word}” is half of a contraction.", Gravity.FORM, self._added(rendering, at))

    def _subjects(self, rendering: Rendering) -> Iterator[Fault]:
        """An English clause does not begin twice, as in "You could you send it?" or "You requires it"."""
        if self._target != "en":
            return
        words = (word for word in map(str.lower, rendering.words) if word not in _AUXILIARIES)
        for first, second in pairwise(words):
            if second in _SECOND_SUBJECTS.get(first, ()):
                yield Fault("The subject is doubled.", Gravity.FORM, Doubled(second))
        if found := _DISAGREEING.search(" ".join(rendering.words).lower()):
            yield Fault("The verb does not agree with its subject.", Gravity.FORM, Doubled(found[1]))

    def _set_phrases(self, rendering: Rendering) -> Iterator[Fault]:
        """A phrase such as 申し訳ございません stays negative, though its source is not."""
        if self._target == "ja" and (found := _WRONGLY_POSITIVE.search("".join(rendering.words))):
            yield Fault(f"“{found[0]}” can only be negative.", Gravity.FORM)


def _unmatched(facts: list[Fact], strengths: Sequence[Strength], others: list[Fact]) -> Iterator[Fact]:
    """Yield such facts as the other side does not hint at. A value must be there as many times."""
    available = Counter(meaning for _, meaning in {fact[:2] for fact in others})
    for fact in {fact[:2]: fact for fact in facts if fact.strength in strengths}.values():
        if not available[fact.meaning]:
            yield fact
        elif fact.meaning.isdigit():
            available[fact.meaning] -= 1
