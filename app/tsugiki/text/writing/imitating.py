"""Writing Japanese with a memory's own marks and spaces, where it differs from the usual ones."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tsugiki.text.scripts import CJK, CJK_CHARACTER
from tsugiki.text.writing.enclosing import Word

_LATIN = re.compile("[A-Za-z]")
_SPACED, _UNSPACED = (re.compile(f"[{CJK}]{gap}(?=[A-Za-z])|[A-Za-z]{gap}(?=[{CJK}])") for gap in (" ", ""))
_SPACED_BRACKET = re.compile(rf"[{CJK}] \(")
# Each usual mark or pair, its ASCII form, and what shows that form in prose and not in code.
_NARROW_MARKS = [
    (wide, narrow, re.compile(f"[{CJK}（(] ?{re.escape(narrow[0])}"))
    for wide, narrow in (("（）", "()"), ("「」", '""'), ("：", ":"), ("；", ";"), ("？", "?"), ("！", "!"))
]


def imitate(words: Sequence[Word], examples: Sequence[str]) -> None:
    """Change one sentence's words in place, to be written as most of the examples are."""
    sample, marks = "\n".join(examples), dict[str, str]()
    for wide, narrow, pattern in _NARROW_MARKS:
        if len(pattern.findall(sample)) > sample.count(wide[0]):
            marks.update(zip(wide, narrow, strict=True))
    is_spaced = len(_SPACED.findall(sample)) > len(_UNSPACED.findall(sample))
    brackets_apart = "（" in marks and bool(_SPACED_BRACKET.search(sample))
    for before, word in pairwise(words):
        if before.markup or word.markup:
            continue
        left, right = before.text[-1:], word.text[:1]
        meets_latin = (CJK_CHARACTER.match(left) and _LATIN.match(right)) or (
            _LATIN.match(left) and CJK_CHARACTER.match(right)
        )
        meets_bracket = (right == "（" and left.isalnum()) or (left == "）" and right.isalnum())
        if (
            (is_spaced and meets_latin)
            or (brackets_apart and meets_bracket)
            or (left in "：；" and left in marks)
        ):
            word.gap = " "
    for word in words:
        word.text = word.text if word.verbatim else marks.get(word.text, word.text)
