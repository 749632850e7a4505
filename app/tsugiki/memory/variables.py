"""The numbers and placeholders of a unit, and carrying changed ones over into its translation."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

import regex

from tsugiki.formats.common.arguments import numbered_spellings
from tsugiki.text.quantities.amounts import FIGURES, decimal_value, plain
from tsugiki.text.reading import literals
from tsugiki.text.reading.placeholders import directives, fields, is_unnumbered
from tsugiki.text.reading.width import fold_width
from tsugiki.text.spacing import ordinal_ending

# The kinds of variable. A compound is a date, a version or a range. Models hold hashes of these characters.
_PLACEHOLDER, _COMPOUND, _ORDINAL, _CARDINAL = "\1", "\2", "\3", "\4"

_MAY_VARY = re.compile(r"[0-9{%$<`\[@/\\&*]|:[a-z_]|www\.")
_VARIABLE = regex.compile(
    rf"(?P<placeholder>{literals.ENCLOSED}|{literals.address('ja')})|(?P<number>{FIGURES})", regex.V1
)
_HALF_WIDTH = re.compile("[｡-ﾟ]+")
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th)\b")
_ARTICLE = re.compile(r"(?i)\ban? \W?\Z")
_TAKES_AN = re.compile("8|1[18](?![0-9])|1[18][0-9]{2}(?![0-9])")
_WIDE_DIGITS = str.maketrans("0123456789", "０１２３４５６７８９")


class Variable(NamedTuple):
    start: int
    end: int  # an English ordinal's ending included
    text: str  # as written
    key: str  # equal for the same thing in any language
    kind: str  # one character; only a variable of the same kind can take its place


def normal(text: str) -> str:
    """Sources that differ only in width or in the length of their spaces are the same."""
    if not text.isascii():
        text = _HALF_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), fold_width(text))
    return " ".join(text.split())


def _argument_keys(text: str) -> dict[int, tuple[int, str]]:
    """By its start, the end of each argument and its numbered spelling: the first %s is %1$s."""
    keys: dict[int, tuple[int, str]] = {}
    for sign, find in (("%", directives), ("{", fields)):
        found = list(find(text)) if sign in text else []
        keys |= {d.start: (d.end, key) for d, key in zip(found, numbered_spellings(found), strict=True)}
    return keys


def variables(text: str) -> list[Variable]:
    folded = fold_width(text)
    if not _MAY_VARY.search(folded):
        return []
    found, arguments = [], _argument_keys(folded)
    for variable in _VARIABLE.finditer(folded):
        (start, end), key = variable.span(), variable[0]
        if variable.lastgroup == "placeholder":
            argument_end, numbered = arguments.get(start, (start, ""))
            key = numbered + folded[argument_end:end]
            found.append(Variable(start, end, text[start:end], key, _PLACEHOLDER))
        elif (value := decimal_value(key)) is None:
            found.append(Variable(start, end, key, key, _COMPOUND))
        elif _ORDINAL_ENDING.match(folded, end):
            found.append(Variable(start, end + 2, key, plain(value), _ORDINAL))
        else:
            found.append(Variable(start, end, key, plain(value), _CARDINAL))
    return found


def template(text: str, found: list[Variable]) -> str:
    """Return `text` with the kind of each of its variables in place of the variable."""
    pieces, at = [], 0
    for variable in found:
        pieces += [text[at : variable.start], variable.kind]
        at = variable.end
    return "".join(pieces) + text[at:]


def _rewritten(old: Variable, new: Variable, target: str, language: str) -> str | None:
    """Write `new` where `old` stands in `target`; None if the words around it would have to change."""
    if old.kind == _PLACEHOLDER:
        return new.text
    if _ARTICLE.search(target[max(0, old.start - 5) : old.start]) and (
        bool(_TAKES_AN.match(old.text)) != bool(_TAKES_AN.match(new.text))
    ):
        return None
    if old.kind == _ORDINAL:
        return new.text + ordinal_ending(new.text) if new.key.isdigit() else None
    following = target[old.end : old.end + 2]
    if language == "en" and "1" in (old.key, new.key) and re.match(" [A-Za-z]", following):
        return None  # 1 file, 2 files
    if following.startswith("つ") and not re.fullmatch("[1-9]", new.key):
        return None
    return new.text if target[old.start].isascii() else new.text.translate(_WIDE_DIGITS)


def _is_argument(placeholder: str) -> bool:
    return any(found.arguments for found in (*directives(placeholder), *fields(placeholder)))


def carry_over(old: list[Variable], new: list[Variable], target: str, language: str) -> str | None:
    """Return `target` with the variables `new` in place of `old`, or None if that cannot be done safely."""
    changes: dict[str, Variable] = {}
    for before, after in zip(old, new, strict=True):
        if changes.setdefault(before.key, after).text != after.text:
            return None  # 5 of 5 became 2 of 5, and nothing says which is which in the target
    changed = {before.key for before, after in zip(old, new, strict=True) if before.text != after.text}
    arguments = {before.key for before in old if _is_argument(before.text)}
    changed |= arguments if changed & arguments else set()  # all are numbered, or none is
    in_target = variables(target)
    counts, target_counts = (Counter(variable.key for variable in side) for side in (old, in_target))
    if any(counts[key] != target_counts[key] for key in changed):
        return None  # 3 became March, or a 3 of the target is not the source's
    # A program fills %s and {} in the order in which they stand.
    unnumbered = [before.key for before in old if is_unnumbered(changes[before.key].text)]
    if not changed.isdisjoint(unnumbered) and unnumbered != [v.key for v in in_target if v.key in unnumbered]:
        return None
    pieces, at = [], 0
    for variable in in_target:
        if variable.key in changed:
            written = _rewritten(variable, changes[variable.key], target, language)
            if written is None:
                return None
            pieces += [target[at : variable.start], written]
            at = variable.end
    return "".join(pieces) + target[at:]
