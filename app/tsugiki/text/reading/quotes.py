"""Quotation marks and brackets: which belong together, and how each target writes them."""

import re

from tsugiki.text.markers import NUMBER, YEAR

MAX_DEPTH = 8  # deeper marks are copied as they stand

_CLOSERS = dict(zip("([（［【〔「『“‘《〈«", ")]）］】〕」』”’》〉»", strict=True)) | {'"': '"', "'": "'"}
OPENING = "".join(_CLOSERS)
CLOSING = "".join(_CLOSERS.values())
_BRACKETS = {
    "en": dict.fromkeys("(（", "()") | dict.fromkeys("[［【〔", "[]"),
    "ja": dict.fromkeys("(（", "（）") | dict.fromkeys("[［〔", "［］") | {"【": "【】"},
}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}
_MARK = re.compile(f"[{re.escape(OPENING + CLOSING)}]")


def is_quote(mark: str) -> bool:
    return _OPENERS.get(mark, mark) not in _BRACKETS["en"]


def target_marks(mark: str, target: str, inside_quote: bool = False) -> str:
    """The opening and closing marks that stand for `mark` in the target.

    English quotes are curly here, to tell which way they face; spacing makes them straight.
    """
    opener = _OPENERS.get(mark, mark)
    if opener in _BRACKETS[target]:
        return _BRACKETS[target][opener]
    if target == "en":
        return "‘’" if inside_quote else "“”"
    return "『』" if inside_quote or opener in "『《" else "「」"


def faces_right(text: str, at: int) -> bool:
    """Whether the mark at `at` looks like an opening one."""
    if text[at] not in "\"'":
        return text[at] in OPENING
    before, after = text[at - 1 : at] if at else " ", text[at + 1 : at + 2] or " "
    return (before.isspace() or before in OPENING + "-—:") and not after.isspace()


def pair_marks(text: str) -> tuple[dict[int, int], list[int]]:
    """Return the offset of each opening mark with that of its closing one, and those of lone marks."""
    pairs: dict[int, int] = {}
    lone: list[int] = []
    stack: list[int] = []
    for found in _MARK.finditer(text):
        mark, at = found[0], found.start()
        waiting = [depth for depth, opened in enumerate(stack) if _closes(text[opened], mark)]
        if mark == "'":
            following = text[at + 1 : at + 2]
            closes = (
                bool(waiting) and text[at - 1] != " " and not (following.isascii() and following.isalnum())
            )
            if not closes and not (faces_right(text, at) and following.isalpha() and not waiting):
                continue  # an apostrophe
        else:
            closes = bool(waiting)
        if closes:
            pairs[stack[waiting[-1]]] = at
            lone += stack[waiting[-1] + 1 :]
            del stack[waiting[-1] :]
        elif (
            mark in OPENING
            and len(stack) < MAX_DEPTH
            and not (is_inches(text, at) or text.startswith("« ", at))
        ):
            stack.append(at)
        else:
            lone.append(at)
    return pairs, [at for at in lone + stack if text[at] != "'"]


def _closes(opener: str, mark: str) -> bool:
    return _CLOSERS[opener] == mark or (opener, mark) == ("‘", "'")  # ’ is folded with the apostrophes


def is_inches(text: str, at: int) -> bool:
    return text[at] == '"' and at > 0 and (text[at - 1].isdigit() or text[at - 1] in (NUMBER, YEAR))
