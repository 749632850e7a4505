"""A file of strings by key, as a tree of members that know their places in its text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tsugiki.errors import InputError
from tsugiki.formats.common.arguments import Syntax
from tsugiki.formats.common.messages import UNKNOWN
from tsugiki.text.plurals import CATEGORIES

DEEPEST = 100  # levels of keys

_HEADER = re.compile(r"(?s).*\n[ \t]*(?=\r?\n)")
_COUNT = re.compile(r"(?i)\{[\s.]*(?:plural)?(?:count|n)\b")


class Value(NamedTuple):
    """A string. `spell` writes its translation as the file must have it, to stand at `start:end`."""

    start: int
    end: int
    text: str  # as the user of the app would see it
    spell: Callable[[str], str]
    syntax: Syntax = UNKNOWN
    markup: str = ""  # the string as HTML, if it has elements in it. `spell` then takes HTML.


@dataclass(slots=True)
class Member:
    """A key with its string, or with the members that it holds. In a list, the key is the index."""

    key: str
    start: int  # with the space and comments that lead up to it
    body: int
    end: int
    value: Value | None = None
    children: list["Member"] = field(default_factory=list)
    separator: str = ""  # what stands between two children, other than space
    comment: int = 0  # the length of the comment with which it ends, on its last line
    is_list: bool = False
    form: str = ""  # its plural category, with which its key then ends
    # Where its form is named, or else the file's language. Either changes in a translation.
    name: tuple[int, int] | None = None
    is_blank: bool = False  # it holds nothing, as a key that waits for its translation does
    is_own: bool = False  # it is no string to translate, and another language's file has no need of it
    is_locked: bool = False  # it is a string that is marked as not to be translated


class Strings(NamedTuple):
    """A parsed file."""

    content: str
    root: Member
    encode: Callable[[str], bytes]
    language: str = ""  # the code that it declares
    keeps_zero: bool = True  # whether its platform takes the form `zero` for 0 in every language
    is_lined: bool = False  # whether a member must start a line


def whole(content: str, children: list[Member], separator: str = "") -> Member:
    """The root of a file. The comment at its top is the file's, if an empty line follows it."""
    if children and (header := _HEADER.match(content, children[0].start, children[0].body)):
        children[0].start = header.end() - content.endswith("\r", 0, header.end())
    return Member("", 0, 0, len(content), children=children, separator=separator)


def with_comment(member: Member, content: str, comment: re.Pattern[str]) -> Member:
    """Make a comment that follows a member on its line a part of it."""
    if found := comment.match(content, member.end):
        member.end, member.comment = found.end(), len(found[0])
    return member


def line_of(content: str, at: int) -> int:
    return content.count("\n", 0, at) + 1


def check_depth(depth: int, content: str, at: int) -> None:
    if depth > DEEPEST:
        raise InputError(f"line {line_of(content, at)}: it is nested more than {DEEPEST} levels deep.")


def mark_plurals(content: str, siblings: list[Member]) -> None:
    """Find plural forms by their keys: `one` and `other`, or i18next's `file_one` and `file_other`.

    A list of choices may have an "other" too, so they must hold a count or be just English's forms.
    """
    others = [member for member in siblings if member.value and member.key.rpartition("_")[2] == "other"]
    by_key = {member.key: member for member in siblings} if others else {}
    for other in others:
        stem = other.key.removesuffix("other")
        forms = {form: m for form in CATEGORIES if (m := by_key.get(stem + form)) and m.value}
        is_counted = any(member.value and _COUNT.search(member.value.text) for member in forms.values())
        is_english = forms.keys() - {"zero"} == {"one", "other"} and (stem or len(forms) == len(siblings))
        for form, member in forms.items() if is_counted or is_english else ():
            if (at := content.find(member.key, member.body, member.end)) >= 0:
                member.form, member.name = form, (at + len(stem), at + len(member.key))


def leaves(member: Member) -> Iterator[Member]:
    for child in member.children:
        yield from leaves(child) if child.children else [child]
