"""A string of a program, as PO, XLIFF and the files of apps hold them."""

import re

from tsugiki.formats.common.arguments import Arguments, Syntax
from tsugiki.formats.common.mnemonics import find_mnemonic
from tsugiki.formats.common.parts import Recalled, RecalledAsStored, Text, check_dispensable
from tsugiki.formats.common.spaced_markup import has_markup, spaced, without_escaped_spaces
from tsugiki.formats.common.wrapping import unwrap

UNKNOWN = Syntax()
_ANNOUNCES_BLOCK = re.compile(r"(?: \S*|[^\0-~]\S*)::\Z")  # in reStructuredText, unlike "std::"
_GNU_QUOTES = re.compile(r"(?<![^\s(])`([^`'\s]{1,100})'(?![\w`])")


class Message:
    """`text` has the string's wrapped lines joined, its arguments numbered and its mnemonic taken out.

    `write` makes a string for the same program out of a translation of `text`.
    """

    def __init__(self, original: str, target: str, syntax: Syntax = UNKNOWN) -> None:
        self._original, self._target = original, target
        self._mnemonic = find_mnemonic(original)
        text = unwrap(self._mnemonic.label if self._mnemonic else original)
        # A lone apostrophe quotes a brace, and is best left alone.
        self._doubles = syntax.doubles_apostrophes and "'" not in original.replace("''", "")
        plain = _GNU_QUOTES.sub(r"'\1'", text)
        self._has_markup = has_markup(plain)
        plain = without_escaped_spaces(plain) if self._has_markup and not text.isascii() else plain
        plain = plain.replace("''", "'") if self._doubles else plain
        self._colons = ""
        if _ANNOUNCES_BLOCK.search(plain[-40:]):
            self._colons = " ::" if plain.endswith(" ::") else "::"
            plain = plain.removesuffix(self._colons) + ":"
        self._arguments = Arguments(plain, syntax)
        self.text = Text(self._arguments.text, "text", original if self._mnemonic or plain != text else "")

    def write(self, translation: str) -> str:
        """A translation that would make the program fail gives way to the original."""
        if translation == self.text.text:
            return self._original
        if (written := self._arguments.restore(translation)) is None:
            check_dispensable(translation, "the program could not fill its placeholders")
            return self._original
        if isinstance(translation, RecalledAsStored):
            return written
        written = re.sub("'+", "''", written) if self._doubles else written
        written = (
            spaced(written, self._original)
            if self._has_markup and not isinstance(translation, Recalled)
            else written
        )
        written = written.rstrip(":： ") + self._colons if self._colons else written
        return self._mnemonic.marked(written, self._target) if self._mnemonic else written
