"""What a sentence's words say of values, units and dates, so that a translation can be checked.

A translation has no grounds for a fact that it states and its source does not even hint at. It has lost a
fact that its source must keep and that it does not hint at. Larger numbers are markers by now, so the values
here are those from 0 to 12.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import Any, NamedTuple

from tsugiki.text.markers import COMPLETE, MARKERS, NUMBER, YEAR
from tsugiki.text.quantities import measure_words as lexicon

SECOND_UNIT = (
    "a second unit"  # stated by a counter or unit after an amount that holds its own; never grounded
)


class Strength(IntEnum):
    HINTED = 0  # it is grounds for the fact in the other language
    IMPLIED = 1  # it must also show there, as the age in "I am 25" must
    STATED = 2  # it need not show there, but needs grounds there
    KEPT = 3  # it must show there, and needs grounds there


class Fact(NamedTuple):
    at: int  # the word that says it
    meaning: str  # a value such as "3", a month such as "month 3", or a key of the measure words
    strength: Strength


class _Entry(NamedTuple):
    value: int | None = None
    counter: str = ""  # in one word with the value
    month: int = 0
    units: tuple[str, ...] = ()
    statements: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()


_LANGUAGES = ("en", "ja", "zh")
_ORDINAL = "th"
_FIGURES = re.compile(r"([0-9]{1,20})(st|nd|rd|th|%)?")
_COMPOUND = re.compile("(?:第|[上下前后])?([一二三四五六七八九十两兩両])(.?)")
_CALENDAR_MONTH = re.compile("[0-9一二三四五六七八九十]*月")  # 3月 is March, and 3か月 three months
# The first halves of Chinese words that a tokeniser may cut, such as 星期三 and 欧元.
_FIRST_HALVES = frozenset(("星期", "周", "週", "礼拜", "禮拜", "日", "美", "欧", "歐"))
_WORD = re.compile("[a-z]", re.I)


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# A number before one of these English words counts nothing, so it may be an hour, an age, a day or a year.
_NO_NOUN = _words(
    "and or but to in on at of for from by with when so because if as until till is was will i you he she"
    " we they it the this that every each now then today tomorrow yesterday tonight next last sharp already"
    " soon too"
)
_BEFORE_AN_HOUR = _words("at by until till before after around about past since than is 's was nearly almost")
_BETWEEN_A_PERSON_AND_AN_AGE = _words(
    "am 'm is 's are 're was were be been will 'll has have had turn turns turned reached over under"
    " only just nearly almost about around now already still not n't died dies retired retires married"
)
_BEFORE_A_YEAR = _words("in since until till year")
_BEFORE_A_MONTH = _words(
    "in on of by until till since from to through before after last next this early late mid -"
)
_PEOPLE = _words(
    "i you he she we they who father mother dad mom son daughter brother sister wife husband child children"
    " kids baby man men woman women boy girl people person those grandfather grandmother anyone everyone"
)
_ONE_PERSON = _words("i he she father mother son daughter brother sister wife husband")
_AFTER_AN_AGE = ("", ".", "!", "?", ",", "now", "today")
# In these, a numeral is as often something else: "a second", "for the time being", "spare part".
_IDIOMS = _words(
    "second zeroth ゼロ 零 〇 一時 一日 一点 一天 零件 二手 二进 八进 十进 十字 三角 四处 四周 五金 二度 十中"
)
_ARITHMETIC = _words(
    "multiply multiplied divide divided divisible increase increased reduce reduced decrease"
)


@cache
def _entries(language: str) -> dict[str, _Entry]:
    entries: dict[str, _Entry] = {}

    def note(word: str, field: str, value: Any) -> None:
        entry = entries.get(word, _Entry())
        known = getattr(entry, field)
        value = (*known, value) if isinstance(known, tuple) else value
        entries[word] = entry._replace(**{field: value})

    tables = {"units": lexicon.UNITS, "statements": lexicon.STATEMENTS, "hints": lexicon.HINTS}
    for field, table in tables.items():
        for meaning, listed in table.items():
            for word in listed[_LANGUAGES.index(language)].split():
                note(word, field, meaning)
    numerals = {str(value): value for value in range(len(lexicon.CARDINALS))}
    if language == "en":
        numerals |= {word: value for value, word in enumerate(lexicon.CARDINALS)}
        for value, word in enumerate(lexicon.ORDINALS):
            note(word, "value", value)
            note(word, "counter", _ORDINAL)
        for month, name in enumerate(lexicon.MONTHS, 1):
            for word in {name, name[:3], name[:3] + ".", name[:4] + ".", name.lower()} - {"may", "march"}:
                note(word, "month", month)
    else:
        numerals |= lexicon.HAN_NUMERALS
        for numeral, value in numerals.items():
            note("第" + numeral, "value", value)
            for counter in lexicon.COUNTERS:
                note(numeral + counter, "value", value)
                note(numeral + counter, "counter", counter)
        for counter in lexicon.COUNTERS:
            entries.setdefault(counter, _Entry())
    for numeral, value in numerals.items():
        note(numeral, "value", value)
    if language == "en":
        entries = {word.title(): entry for word, entry in entries.items() if word != "a"} | entries
    return entries | dict.fromkeys(MARKERS, _Entry())


@lru_cache(maxsize=20_000)
def _entry(word: str, language: str) -> _Entry | None:
    known = _entries(language)
    if word in known:
        return known[word]
    if figures := _FIGURES.fullmatch(word):
        return _Entry(int(figures[1]), "%" if figures[2] == "%" else _ORDINAL if figures[2] else "")
    if language != "en" and (compound := _COMPOUND.match(word)):  # as in 両者 or 十年来
        unit = known.get(compound[2], _Entry())
        return _Entry(hints=(str(lexicon.HAN_NUMERALS.get(compound[1], 2)), *unit.units, *unit.hints))
    return None


class _Reader:
    """Reads one sentence. `words` ends in empty words, so that the first and the last have neighbours too."""

    def __init__(self, words: Sequence[str], language: str) -> None:
        self.words, self.language = [*words, "", ""], language
        for at in range(len(words)) if "十" in words else ():
            if words[at] == "十" and self.words[at + 1].startswith(("一", "二")):  # a tokeniser may cut 十二
                self.words[at : at + 2] = "", "十" + self.words[at + 1]

    def _value(self, at: int) -> int | None:
        entry = _entry(self.words[at], self.language)
        return entry.value if entry and not entry.counter else None

    def _number_before(self, at: int) -> int | None:
        """Return the place of the number that the word at `at` follows, as in 5 days or a 5-day week."""
        at -= 2 if self.words[at - 1] in ("-", _ORDINAL) else 1
        word = self.words[at]
        return at if at >= 0 and word and (word in MARKERS or self._value(at) is not None) else None

    def _has(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(word.lower() for word in self.words)

    def _unit(self, at: int, meaning: str, value: int | None) -> Fact:
        if value and _CALENDAR_MONTH.fullmatch(self.words[at]):
            return Fact(at, f"month {value}", Strength.KEPT)
        return Fact(at, meaning, Strength.KEPT if meaning in lexicon.KEPT_UNITS else Strength.STATED)

    def _bare_number(self, at: int, value: int | None, is_ordinal: bool) -> Iterator[str]:
        """Yield the units that an English number with no noun after it may leave unsaid."""
        before, after = self.words[at - 1].lower(), self.words[at + 1].lower()
        if after == _ORDINAL:
            is_ordinal, after = True, self.words[at + 2].lower()
        if after == "s":  # the 1990s, or in her 20s
            yield from ("year", "age")
        if _WORD.match(after) and after not in _NO_NOUN and not after.endswith("day"):
            return
        if is_ordinal:
            yield "day"
            return
        is_hour = before in _BEFORE_AN_HOUR or (before in ("between", "from") and self._value(at + 2))
        if value and is_hour and not self._has(_ARITHMETIC):
            yield "clock"
        if self._is_an_age(at):
            yield "age"
        if value is None and before in _BEFORE_A_YEAR:
            yield "year"

    def _is_an_age(self, at: int) -> bool:
        """Tell "I am 25", "Tom is 25", "he died at 85" and "At 25, she left" from "the limit is 25"."""
        start = at - 1
        if self.words[start].lower() == "at":
            if not start and self.words[at + 1] == "," and self.words[at + 2].lower() in _PEOPLE:
                return True
            start -= 1
            if not self.words[start].startswith(("die", "retire", "marrie")):
                return False
        elif self.words[start] not in _BETWEEN_A_PERSON_AND_AN_AGE:
            return False
        while self.words[start] in _BETWEEN_A_PERSON_AND_AN_AGE:
            start -= 1
        subject = self.words[start]
        is_name = subject.istitle() and subject.lower() not in _NO_NOUN and self.words[start + 1] != "'s"
        return subject.lower() in _PEOPLE or is_name

    def _implied_age(self, at: int) -> Iterator[Fact]:
        """A number that ends a clause about one person can hardly be anything but an age."""
        before = [word.lower() for word in self.words[max(0, at - 3) : at]]
        is_one_person = not _ONE_PERSON.isdisjoint(before) or (at > 1 and before[-1] == "at")
        if is_one_person and self.words[at + 1] in _AFTER_AN_AGE and self._is_an_age(at):
            yield Fact(at, "age", Strength.IMPLIED)

    def _number(self, at: int, entry: _Entry) -> Iterator[Fact]:
        word, after, value = self.words[at], self.words[at + 1], entry.value
        is_figure = word.isdigit() and (self.language == "en" or not _entry(after, self.language))
        is_idiom = word.lower() in _IDIOMS or word + after[:1] in _IDIOMS or (after == "-" and entry.counter)
        is_loose = is_idiom or (value == 1 and not is_figure)
        yield Fact(at, str(value), Strength.HINTED if is_loose else Strength.KEPT)
        if self.language == "en":
            yield from (
                Fact(at, unit, Strength.HINTED) for unit in self._bare_number(at, value, bool(entry.counter))
            )
            yield from self._implied_age(at) if not is_loose else ()
        elif counter := _entries(self.language).get(entry.counter):
            yield from (self._unit(at, unit, value) for unit in counter.units if word not in _IDIOMS)
            yield from (Fact(at, hint, Strength.HINTED) for hint in (*counter.units, *counter.hints))

    def _month(self, at: int, month: int) -> Iterator[Fact]:
        """A month's name may also be a person's, or a verb at the start of a question."""
        word, before = self.words[at], self.words[at - 1].lower()
        is_dated = self._number_before(at) is not None or self._number_before(at + 2) is not None
        strength = Strength.HINTED
        if word in lexicon.MONTHS and (is_dated or before in _BEFORE_A_MONTH):
            strength = Strength.KEPT
        elif word == "May" and not _WORD.match(before) and _WORD.match(self.words[at + 1]):
            return
        elif word in lexicon.MONTHS:
            strength = Strength.STATED
        yield Fact(at, f"month {month}", strength)
        hints = (str(month), "month", "day") if is_dated else (str(month), "month")
        yield from (Fact(at, hint, Strength.HINTED) for hint in hints)

    def _measure_word(self, at: int, entry: _Entry) -> Iterator[Fact]:
        word, number = self.words[at], self._number_before(at)
        if word == "old":  # as in 5 years old
            before = at - 2 if self.words[at - 1] == "-" else at - 1
            number = self._number_before(before) if self.words[before] in ("year", "years") else None
        if word in ("age", "aged"):  # its number comes after it, as in "at the age of 25"
            following = at + 1 + (self.words[at + 1] == "of")
            if (after := self.words[following]) and (after in MARKERS or self._value(following) is not None):
                yield Fact(at, SECOND_UNIT if after in COMPLETE else "age", Strength.STATED)
        if word + self.words[at + 1][:1] in ("元组", "元素"):  # a tuple or an element, not the currency
            return
        if number is not None and self.words[number] in COMPLETE:
            if entry.units or word in lexicon.COUNTERS:
                yield Fact(at, SECOND_UNIT, Strength.STATED)
        elif number is not None:
            yield from (self._unit(at, unit, self._value(number)) for unit in entry.units)
        for meaning in entry.statements:
            is_kept = meaning in lexicon.WEEKDAYS or (number is not None and meaning in lexicon.KEPT_UNITS)
            yield Fact(at, meaning, Strength.KEPT if is_kept else Strength.STATED)
        yield from (Fact(at, meaning, Strength.HINTED) for meaning in (*entry.units, *entry.hints))

    def facts(self, at: int) -> Iterator[Fact]:
        word, before = self.words[at], self.words[at - 1]
        whole = _entry(before + word, self.language) if before in _FIRST_HALVES else None
        entry = whole or _entry(word, self.language)
        if entry is None:
            return
        if entry.value is not None:
            yield from self._number(at, entry)
        elif entry.month:
            yield from self._month(at, entry.month)
        elif word == YEAR:
            yield Fact(at, "year", Strength.HINTED)
        elif word == NUMBER and self.language == "en":
            yield from (Fact(at, unit, Strength.HINTED) for unit in self._bare_number(at, None, False))
            yield from self._implied_age(at)
        yield from self._measure_word(at, entry)


def read_facts(words: Sequence[str], language: str) -> list[Fact]:
    """Return what the tokens of a protected sentence say. One word may say several things."""
    reader = _Reader(words, language)
    notable = [
        at for at, word in enumerate(words) if _entry(word, language) or words[at - 1] in _FIRST_HALVES
    ]
    return [fact for at in notable for fact in reader.facts(at)]


def states_anything(words: Sequence[str], language: str) -> bool:
    """Tell quickly whether any fact of these words can be more than hinted. Most sentences have none."""
    return not _stating_words(language).isdisjoint(words) or any(word[:1].isdigit() for word in words)


@cache
def _stating_words(language: str) -> frozenset[str]:
    entries = _entries(language).items()
    return frozenset(MARKERS).union(
        w for w, entry in entries if entry.value is not None or entry.month or entry.statements
    )


@cache
def spellings(meaning: str, language: str) -> list[str]:
    """Return the words that can say a meaning, the plainest first."""
    if meaning.startswith("month "):
        month = int(meaning.split()[1])
        if language != "en":
            return ["月", *(word for word in spellings(str(month), language) if word.endswith("月"))]
        return [lexicon.MONTHS[month - 1]]
    column = _LANGUAGES.index(language)
    if meaning.isdigit():
        values = [word for word, entry in _entries(language).items() if entry.value == int(meaning)]
        months = lexicon.MONTHS[int(meaning) - 1 : int(meaning)] if language == "en" else []
        return [meaning, *values, *months]
    tables = lexicon.UNITS, lexicon.STATEMENTS
    return [word for table in tables if meaning in table for word in table[meaning][column].split()]
