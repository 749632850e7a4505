"""One string of an app on its way through translation, with its references and its count."""

import re

from tsugiki.formats.common.arguments import Syntax
from tsugiki.formats.common.messages import Message
from tsugiki.formats.common.parts import RecalledAsStored, check_dispensable
from tsugiki.text.icu.syntax import HEAD
from tsugiki.text.plurals import Counted, agree, with_ending
from tsugiki.text.reading.placeholders import directives
from tsugiki.text.scripts import CJK_CHARACTER

# These would pass for words or prices: i18next's and Vue's links to other strings, and Chrome's arguments.
_REFERENCE = re.compile(
    r"\$t\((?:[^()]|\([^()]{0,200}+\)){1,400}+\)|@(?:\.[a-z]+)?:(?:\{[^{}]{1,200}\}|\([\w.-]+\)|[\w-]+(?:\.[\w-]+)*)"
    r"|(?<![%0-9])\$[1-9](?![0-9]|[.,][0-9])",
    re.ASCII,
)
_HIDDEN = re.compile(r"\{~([0-9]+)\}")
_COUNT = re.compile(
    r"(?i:\{\{[\s.]*(?:plural)?count\b[^{}]{0,40}\}\}|%?\{(?:count|n)\})|%count%|%L?n\b|%arg\b"
    r"|%(?:[1-9]\$)?[,']?(?:ll?|z)?[diu](?![A-Za-z])"
    r"|(?:%(?:[1-9]\$)?[s@]|%L?[1-9]|\{[0-9]\})(?= ?[件個人枚回个条項项](?![名目数]))",
    re.ASCII,
)


class Phrase:
    """`text` is what to translate, and `write` makes the app's string of its translation.

    `form` is the plural category that the translation must have, if it is one of several forms.
    """

    def __init__(self, original: str, target: str, syntax: Syntax, form: str = "", is_ordinal: bool = False):
        self._original, self._is_ordinal = original, is_ordinal
        self._form = form if target == "en" else ""
        self._references: list[str] = []
        has_reference = "$" in original or "@" in original
        text = _REFERENCE.sub(self._hide, original) if has_reference else original
        self._message = Message(text, target, syntax)
        self.text = self._message.text
        self._counts = self._find_counts(self.text.text, bool(form))
        self._counted = Counted(self.text.text, self._counts) if self._counts else None
        text = self._counted.text if self._counted else self.text.text
        if self._references or text != self.text.text:
            self.text = self.text._replace(text=text, stored_as=original)

    def _hide(self, reference: re.Match[str]) -> str:
        self._references.append(reference[0])
        return f"{{~{len(self._references) - 1}}}"

    @staticmethod
    def _find_counts(text: str, is_plural: bool) -> list[str]:
        """Only Japanese and Chinese gain by a numeral, since only they put a counter after it."""
        if (
            text.isascii()
            or not CJK_CHARACTER.search(text)
            or not (counts := _COUNT.findall(text))
            or HEAD.search(text)
        ):
            return []
        if sum(not directive.is_numbered for directive in directives(text)) > 1:
            return []  # they must keep their order, and numerals would not
        # Outside Qt's plurals, %n is Java's line end.
        return [count for count in dict.fromkeys(counts) if is_plural or count != "%n"]

    def write(self, translation: str) -> str:
        kind = type(translation)  # it says whether a memory gave it
        if translation == self.text.text:
            return self._original
        if self._counted and kind is not RecalledAsStored:
            if (restored := self._counted.restore(translation)) is None:
                check_dispensable(translation, "it lacks the source's number, which stands for a placeholder")
            translation = restored or self._message.text.text
        if self._form and len(self._counts) == 1:
            if self._is_ordinal:
                translation = with_ending(translation, self._counts[0], self._form)
            else:
                translation = agree(translation, self._counts[0], self._form == "one")
        written = self._message.write(kind(translation))
        hidden = {f"{{~{number}}}": reference for number, reference in enumerate(self._references)}
        return _HIDDEN.sub(lambda found: hidden.get(found[0], found[0]), written) if hidden else written
