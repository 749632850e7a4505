"""The grammar of printf directives and of `{}` fields, which a program fills with its arguments.

It covers C with gettext's `<PRIu64>`, GCC, Objective-C and Swift, Java, PHP, Python, Ruby and Go.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_POSITION = r"[1-9][0-9]?\$"
_SIZE = rf"(?:\*(?:{_POSITION})?|[0-9]{{1,4}})"
_PLURAL = "#@[A-Za-z_][A-Za-z0-9_]{0,60}@"  # a variable of an Apple string dictionary
_CONVERSION = (
    r"<PRI[diouxX][A-Z0-9]{1,7}>"
    r"|(?:hh?|ll?|I64|I32|[Ljzt])[diouxXn]|[lL][aAeEfFgGcs]|q[+#]?(?:ll?|w)?[A-Za-z]|t[A-Za-z]|[A-Za-z@]"
)


def _directive(flags: str) -> str:
    return (
        rf"%(?:{_POSITION}|\([\w. -]{{1,60}}\)|<(?!PRI)\w{{1,60}}>|\[[1-9]\])?"
        rf"(?:{_PLURAL}|{flags}{{0,4}}{_SIZE}?(?:\.(?:{_SIZE}|(?=f\b)))?(?:{_CONVERSION}))"
    )


# In a string that is known to be a format, every percent sign starts a directive.
_IN_FORMAT = re.compile("%%|" + _directive("[-+#0', ]"))
# In any other text, one after a number is a percentage, and a space is a flag only in the likes of "% d".
_IN_TEXT = (
    r"%%|%[sd@](?![A-Za-z])|(?<![0-9])"
    + _directive("[-+#0',]")
    + rf"|(?<![0-9%])(?<![0-9] )%(?:{_POSITION})? [0-9.]{{0,5}}l{{0,2}}[dif](?![A-Za-z0-9'])"
)
_QT = (
    r"(?<![0-9])%L?[0-9]{1,2}(?:![-+#0-9.*]{0,6}[A-Za-z]{1,3}!|(?![0-9$.]|[dfisux]\b)|(?=\.(?![0-9])))|%Ln\b"
)
# For the `regex` module: all that starts with a percent sign and is copied. Letters that touch a directive
# stay with it, since %subject is a name to one program and %s with an ending to another.
PERCENT_PLACEHOLDER = (
    rf"%[A-Z_][A-Z0-9_]++%|%[a-z_]{{3,40}}+%|{_QT}|%%|(?:{_IN_TEXT})(?:(?<=[A-Za-z])[A-Za-z0-9_]{{1,40}}+)?"
)

WEBLATE = r"\[X[0-9]{1,6}X\]"  # what Weblate sends in place of a placeholder or a tag

_WEBLATE = re.compile(WEBLATE)
_ESCAPED_BYTE = re.compile("%[0-9A-F]{2}")
_LOOSE = re.compile(rf"(?P<other>%[A-Z_][A-Z0-9_]++%(?![a-z])|%[a-z_]{{3,40}}+%(?![a-z])|{_QT})|{_IN_TEXT}")
_ARGUMENT = re.compile(rf"(\A%|\*)({_POSITION})?")
_FIELD = re.compile(r"\{\{|\}\}|\{([0-9]*+)(?:[.\[][^{}:!]{1,60})?(?:![rsa])?(?::[^{}]{0,40})?\}")


class Directive(NamedTuple):
    """A printf directive or a `{}` field at `start:end` of its string."""

    start: int
    end: int
    text: str
    # The number of each argument that it takes, counted from 1, or None for "the next one". They are in the
    # order in which they are taken: a width's `*`, a precision's `*`, then the value. A named directive,
    # `%%`, `%m` and `%n` take none.
    arguments: tuple[int | None, ...]

    @property
    def is_numbered(self) -> bool:
        """Whether it finds its arguments wherever it stands."""
        return None not in self.arguments

    def numbered(self, first: int) -> str:
        """Spell it with its arguments numbered from `first`: `%.*s` and 2 give `%3$.*2$s`."""
        if self.is_numbered:
            return self.text
        if self.text.startswith("{"):
            return f"{{{first - 1}{self.text[1:]}"
        numbers = [*range(first, first + len(self.arguments))]
        in_spelling = iter([numbers.pop(), *numbers])
        return _ARGUMENT.sub(lambda sign: f"{sign[1]}{next(in_spelling)}$", self.text)


def _arguments(text: str) -> tuple[int | None, ...]:
    if text[1] in "%(" or (text[1] == "<" and not text.startswith("%<PRI")) or text in ("%m", "%n"):
        return ()
    if text[1] == "[":
        return (int(text[2]),)
    value, *sizes = (int(position[:-1]) if position else None for _, position in _ARGUMENT.findall(text))
    return (*sizes, value)


def directives(text: str, is_format: bool = False) -> Iterator[Directive]:
    """Find printf directives. `is_format` says that the string is known to go to printf, as in `c-format`."""
    for found in (_IN_FORMAT if is_format else _LOOSE).finditer(text):
        if not found.lastgroup:
            yield Directive(*found.span(), found[0], _arguments(found[0]))


def fields(text: str) -> Iterator[Directive]:
    """Find the `{}` and `{0}` fields of Python, Rust and C++. Named ones are left out."""
    for found in _FIELD.finditer(text):
        if found[1] is not None:
            yield Directive(*found.span(), found[0], (int(found[1]) + 1 if found[1] else None,))


def is_unnumbered(placeholder: str) -> bool:
    """Whether what a placeholder is filled with depends on where it stands among the others."""
    if _WEBLATE.search(placeholder):
        return True  # it may stand for %s, or for a tag
    if "/" in placeholder:
        placeholder = _ESCAPED_BYTE.sub("", placeholder)
    return not all(found.is_numbered for found in (*directives(placeholder), *fields(placeholder)))
