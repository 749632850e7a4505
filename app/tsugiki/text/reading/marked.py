"""A run of text with its spans replaced by markers and its quotation marks paired."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from tsugiki.text.reading.edits import Edit, Role, Span, literal
from tsugiki.text.reading.quotes import faces_right, is_inches, is_quote, pair_marks, target_marks
from tsugiki.text.reading.sentences import DIVIDER, EMOJI, ORNAMENT, sentence_ranges
from tsugiki.text.reading.width import fold_width
from tsugiki.text.spacing import STRAIGHT_QUOTES
from tsugiki.text.spans import apply_edits, usual_marks
from tsugiki.text.wording import Terms

_SHAPES = {Role.ORNAMENT: ORNAMENT, Role.EMOJI: EMOJI, Role.DIVIDER: DIVIDER}
_BULLET = re.compile(
    r"(?:(?:[-*+]|#{1,6}|>+|[0-9]{1,2}(?:\.[0-9]{1,2})*\.|[0-9a-z][0-9]?\)|\([0-9a-z][0-9]?\)|\[[ xX]\])\s+"
    r"|(?:[0-9]{1,2}[．）]|（[0-9]{1,2}）)(?![0-9])\s*){1,6}"
)


class MarkedText:
    """`text` has one marker for each span. `shape` is as long, and is what sentences are found in."""

    def __init__(
        self, raw: str, language: str, target: str, fixed: Sequence[Edit] = (), glossary: Terms | None = None
    ) -> None:
        self.language = language
        bullet = _BULLET.match(fold_width(raw[: fixed[0].start if fixed else 80][:80]))
        if bullet:
            fixed = [literal(0, bullet.end(), bullet[0], Role.ORNAMENT), *fixed]
        self.text, self._edits = apply_edits(raw, language, target, fixed, glossary)
        self.spans: dict[int, Span] = {}
        self._raw_starts = [edit.start for edit in self._edits]
        self._starts = []
        shape = list(usual_marks(self.text, language))
        shift = 0
        for edit in self._edits:
            at = edit.start + shift
            self._starts.append(at)
            shift += len(edit.text) - (edit.end - edit.start)
            if edit.span:
                at += edit.text.index(edit.span.marker)
                self.spans[at] = edit.span
                shape[at] = _SHAPES.get(edit.span.role, edit.span.marker)
        usual = "".join(shape)
        self.pairs, lone = pair_marks(usual)
        for at in lone:
            mark = self.text[at]
            is_arrow = mark in "«»"
            if (is_quote(usual[at]) or not mark.isascii()) and not (is_arrow or is_inches(usual, at)):
                mark = target_marks(usual[at], target)[not faces_right(usual, at)]
            self.spans[at], shape[at] = Span(mark.translate(STRAIGHT_QUOTES), mark, Role.ORNAMENT), ORNAMENT
        for opening, closing in self.pairs.items():
            if shape[closing] == "'":  # the models know single quotes only as apostrophes
                shape[opening], shape[closing] = "“”" if language != "en" else '""'
        self.shape = "".join(shape)

    def sentences(self, start: int, end: int) -> list[tuple[int, int]]:
        return sentence_ranges(self.shape, start, end, self.pairs, self.language)

    def edit_around(self, marker: int) -> tuple[int, int]:
        """The part of `text` that came with a span's marker."""
        at = bisect_right(self._starts, marker) - 1
        return self._starts[at], self._starts[at] + len(self._edits[at].text)

    def from_raw(self, offset: int, is_end: bool) -> int:
        """The offset in `text` of one in the raw text. One inside an edit moves to the edit's edge."""
        at = bisect_right(self._raw_starts, offset - 1) - 1
        if at < 0:
            return offset
        edit, start = self._edits[at], self._starts[at]
        if offset < edit.end:
            return start + len(edit.text) if is_end else start
        return start + len(edit.text) + offset - edit.end

    def to_raw(self, offset: int) -> int:
        at = bisect_right(self._starts, offset - 1) - 1
        if at < 0:
            return offset
        edit = self._edits[at]
        return edit.end + max(0, offset - self._starts[at] - len(edit.text))
