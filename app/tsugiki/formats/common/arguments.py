"""The arguments of a format string, such as `%s` and `{}`, carried through translation.

A program fills unnumbered arguments in order, and a translation may need another order. So where the
program accepts numbers, the arguments are numbered before translation, and the numbers are taken off again
if the order has not changed. Where it does not, they go as they are, and the text layer keeps their order.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tsugiki.formats.common.fragment import STAND_IN, stand_in
from tsugiki.text.reading.placeholders import Directive, directives, fields

_PERCENT = re.compile(r"%\S?")


class Syntax(NamedTuple):
    """What is known of the program that fills a string. With nothing known, arguments keep their order."""

    is_printf: bool = False  # every percent sign starts a directive
    numbers_directives: bool = False  # it accepts %2$s, as C, Apple's platforms, Java and PHP do
    numbers_fields: bool = False  # it accepts {1} for {}, as Python, Rust and C++ do
    doubles_apostrophes: bool = False  # as Java's MessageFormat does


def _replaced(text: str, found: Sequence[Directive], spellings: Sequence[str]) -> str:
    pieces, at = [], 0
    for directive, spelling in zip(found, spellings, strict=True):
        pieces += [text[at : directive.start], spelling]
        at = directive.end
    return "".join(pieces) + text[at:]


def numbered_spellings(found: Sequence[Directive]) -> list[str]:
    """Spell each with the numbers of the arguments that it takes."""
    spellings, first = [], 1
    for directive in found:
        spellings.append(directive.numbered(first))
        first += directive.arguments.count(None)
    return spellings


def _stray_signs(text: str, found: Sequence[Directive]) -> list[Directive]:
    """The percent signs that start no known directive, each with the character after it, as in GCC's `%<`."""
    rest = _replaced(text, found, [" " * len(directive.text) for directive in found])
    return [Directive(*sign.span(), sign[0], ()) for sign in _PERCENT.finditer(rest)]


class _Numbering:
    """Numbers one kind of argument, if two or more could change places."""

    def __init__(self, text: str, find: Callable[[str], Sequence[Directive]]) -> None:
        self._find = find
        found = [directive for directive in find(text) if directive.arguments]
        self._plain = [directive.text for directive in found]
        can_swap = len(found) > 1 and not any(directive.is_numbered for directive in found)
        self._numbered = numbered_spellings(found) if can_swap else self._plain
        self.text = _replaced(text, found, self._numbered)

    def undo(self, translation: str) -> str:
        if self._numbered is self._plain:
            return translation
        found = [directive for directive in self._find(translation) if directive.arguments]
        is_in_order = [directive.text for directive in found] == self._numbered
        return _replaced(translation, found, self._plain) if is_in_order else translation


def _in_format(text: str) -> list[Directive]:
    return list(directives(text, is_format=True))


def _taken(text: str) -> list[str]:
    """What a printf string does with its arguments, whatever the order in which it names them."""
    return sorted(spelling for spelling in numbered_spellings(_in_format(text)) if spelling != "%%")


def _looks_like_printf(text: str) -> bool:
    found = list(directives(text))
    is_sure = any(d.arguments and not text[d.end : d.end + 2].isalpha() for d in found)  # unlike %subject
    return is_sure and not _stray_signs(text, found)


class Arguments:
    """`text` is what to translate, and `restore` makes a format string of its translation."""

    def __init__(self, original: str, syntax: Syntax) -> None:
        self._original = self.text = original
        self._numberings: list[_Numbering] = []
        self._hidden: list[str] = []
        self._is_printf = syntax.is_printf or ("%" in original and _looks_like_printf(original))
        if syntax.numbers_fields and "{" in original:
            self._number(lambda text: list(fields(text)))
        if self._is_printf and syntax.numbers_directives:
            self._number(_in_format)
        self._spellings = Counter(d.text for d in _in_format(self.text) if self._is_printf and d.text != "%%")
        if syntax.is_printf and "%" in original:
            self._hide()

    def _number(self, find: Callable[[str], Sequence[Directive]]) -> None:
        self._numberings.append(_Numbering(self.text, find))
        self.text = self._numberings[-1].text

    def _hide(self) -> None:
        """Put a stand-in for each directive that the text layer would take for prose, as in `10%s`."""
        found = _in_format(self.text)
        seen = set(directives(self.text))
        stray = _stray_signs(self.text, found)
        self._spellings.update(sign.text for sign in stray)
        unseen = sorted([directive for directive in found if directive not in seen] + stray)
        self._hidden = [directive.text for directive in unseen]
        self.text = _replaced(self.text, unseen, [stand_in(number) for number in range(len(unseen))])

    def _escape_percents(self, translation: str) -> str:
        """Double each percent sign that the translation added, as 50% for "50 percent"."""
        spare = self._spellings.copy()
        known = "|".join(re.escape(spelling[1:]) for spelling in sorted(spare, key=len, reverse=True))

        def escaped(run: re.Match[str]) -> str:
            signs, rest = run[1], run[2] or ""
            if spare["%" + rest] > 0:
                spare["%" + rest] -= 1
                signs, rest = signs[1:], "%" + rest
            return signs + "%" * (len(signs) % 2) + rest

        return re.sub(f"(%+)({known})?", escaped, translation)

    def restore(self, translation: str) -> str | None:
        """Return None if the program could not fill the translation as it fills the original."""
        if self._hidden:
            hidden = {stand_in(number): text for number, text in enumerate(self._hidden)}
            translation = STAND_IN.sub(lambda found: hidden.get(found[0], found[0]), translation)
        if self._is_printf and "%" in translation + self._original:
            wanted = _taken(self._original)
            if _taken(translation) != wanted or _stray_signs(translation, _in_format(translation)):
                translation = self._escape_percents(translation)
            if _taken(translation) != wanted:
                return None
        for numbering in self._numberings:
            translation = numbering.undo(translation)
        return translation
