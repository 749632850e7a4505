"""A string of a program, as PO, XLIFF and the files of apps hold them."""

import re

from tsugiki.formats.common.arguments import Arguments, Syntax
from tsugiki.formats.common.mnemonics import find_mnemonic
from tsugiki.formats.common.parts import Recalled, Text
from tsugiki.formats.common.wrapping import unwrap

UNKNOWN = Syntax()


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
        self._arguments = Arguments(text.replace("''", "'") if self._doubles else text, syntax)
        is_respelled = self._mnemonic or (self._doubles and "''" in original)
        self.text = Text(self._arguments.text, "text", original if is_respelled else "")

    def write(self, translation: str) -> str:
        """A translation that would make the program fail gives way to the original."""
        if translation == self.text.text or (written := self._arguments.restore(translation)) is None:
            return self._original
        if isinstance(translation, Recalled):
            return written
        written = re.sub("'+", "''", written) if self._doubles else written
        return self._mnemonic.marked(written, self._target) if self._mnemonic else written
