"""One sentence of a file under review, and what a correction of it must keep."""

import re
from collections import Counter

import regex

from tsugiki.errors import InputError
from tsugiki.formats.review.tags import Tags
from tsugiki.request.reviewing import Row
from tsugiki.text.icu.syntax import HEAD, parse
from tsugiki.text.reading.literals import ENCLOSED
from tsugiki.text.reading.placeholders import is_unnumbered

_ENCLOSED = regex.compile(ENCLOSED, regex.V1)
_ARGUMENT = re.compile(r"\{ *[\w.]+ *\}")
_UNWRITABLE = re.compile("[\x00-\x1f\x7f\ufffe\uffff]")


def _codes(text: str, source: str) -> list[str]:
    """Return the tags and the placeholders that a program fills. A branch of an ICU message is neither."""
    if heads := [head[0] for head in HEAD.finditer(text)]:
        tags = re.findall("</?[0-9]+/?>", text)
        return heads + tags + [name for name in _ARGUMENT.findall(text) if name in source]
    found = (code[0] for code in _ENCLOSED.finditer(text))
    return [code for code in found if code[0] in "%{$#<" and code != "%%"]


class Sentence:
    """`row` is a piece of a translation, in a text of this format."""

    def __init__(self, row: Row, format: str) -> None:
        self._row = row
        self._tags = Tags(row["source"], row["translation"]) if format == "html" else None
        self._source = self._tags.source if self._tags else row["source"]
        self._translation = self._tags.translation if self._tags else row["translation"]
        self._numbered = list(self._tags.markup) if self._tags else []

    def _codes(self, text: str) -> list[str]:
        return _codes(text, self._source)

    def shown(self) -> Row:
        """Return the row as docs/documents.md describes it."""
        sides = {"source": self._source, "translation": self._translation}
        return self._row | sides | {"codes": self._codes(self._translation), "tags": self._numbered}

    def _fault(self, correction: str) -> str | None:
        old, new = self._codes(self._translation), self._codes(correction)
        added = [code for code in Counter(new) - Counter(old) if code[0] != "<" or code in self._numbered]
        if missing := Counter(old) - Counter(new):
            return f"lacks {' '.join(missing)}, which the file needs"
        if added:
            return f"adds {' '.join(added)}, which the file cannot fill. Take it out"
        if (ordered := list(filter(is_unnumbered, old))) != list(filter(is_unnumbered, new)):
            return f"must keep {' '.join(ordered)} in that order, in which a program fills them"
        if self._tags and self._tags.unpaired(correction) != self._tags.unpaired(self._translation):
            return "must open each tag before it closes it, and pairs of tags must not overlap"
        is_broken = HEAD.search(correction) and not parse(correction, 0, len(correction))
        if (
            is_broken
            or len({text.count("{") - text.count("}") for text in (correction, self._translation)}) > 1
        ):
            return "has a brace or a branch out of place"
        if set(_UNWRITABLE.findall(correction)) - set(self._translation):
            return "has a line break or another control character. Take it out"
        return None

    def corrected(self, correction: str, number: int) -> str:
        """Return a correction in the text's own format, or say what is wrong with it."""
        if fault := self._fault(correction):
            raise InputError(f"Sentence {number} {fault}.")
        return self._tags.as_html(correction) if self._tags else correction
