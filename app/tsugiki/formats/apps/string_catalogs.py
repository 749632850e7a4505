"""Xcode's `.xcstrings` catalogs, which hold every language. A string that lacks the target's gets it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tsugiki.errors import InputError
from tsugiki.formats.apps.apple import APPLE
from tsugiki.formats.apps.json_tree import parse_json, spell
from tsugiki.formats.apps.keyed.members import Member
from tsugiki.formats.apps.phrases import Phrase
from tsugiki.formats.apps.prose import is_prose
from tsugiki.formats.common.declared_languages import check_source
from tsugiki.formats.common.languages import code_language, is_traditional
from tsugiki.formats.common.messages import UNKNOWN
from tsugiki.formats.common.parts import Left, Part, Slot, line_end, splice
from tsugiki.formats.format import Contents, File, Task, naming, open_file
from tsugiki.formats.pairs.units import Skip, Unit
from tsugiki.text.plurals import CARDINALS

_Change = tuple[int, int, Part]
_REVIEW = "needs_review"


def _child(parent: Member | None, key: str) -> Member | None:
    return next((child for child in parent.children if child.key == key), None) if parent else None


def _text(member: Member | None) -> str:
    return member.value.text if member and member.value else ""


def _read(file: File) -> tuple[str, str, list[Member]]:
    """Return the text, the source language's code, and the strings."""
    content = file.text()
    root = parse_json(content)
    code, strings = _text(_child(root, "sourceLanguage")), _child(root, "strings")
    if not (code and strings) or any(not s.separator or s.is_list for s in [strings, *strings.children]):
        raise InputError('it is not an Xcode string catalog, which has "sourceLanguage" and "strings".')
    return content, code, strings.children


def _is_locked(string: Member, content: str) -> bool:
    mark = _child(string, "shouldTranslate")
    return bool(mark and content.endswith("false", 0, mark.end))


def _units_of(member: Member, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """Yield the path, state and text of each string unit of a localization."""
    for child in member.children:
        if child.key == "stringUnit":
            yield path, _text(_child(child, "state")), _text(_child(child, "value"))
        elif child.key == "stringSet":
            values = _child(child, "values")
            for value in values.children if values else ():
                yield (*path, value.key), _text(_child(child, "state")), _text(value)
        else:
            yield from _units_of(child, (*path, child.key))


class _Localization:
    """The target's localization of one string, as data in which each text to translate is a Phrase."""

    def __init__(self, content: str, target: str) -> None:
        self._content, self._target = content, target
        self.phrases: list[Phrase] = []

    def phrase(self, text: str, form: str = "", is_substituted: bool = False) -> Phrase | str:
        if not is_prose(text, ""):
            return text
        self.phrases.append(Phrase(text, self._target, UNKNOWN if is_substituted else APPLE, form))
        return self.phrases[-1]

    def copy(self, member: Member, form: str = "", is_substituted: bool = False) -> Any:
        is_substituted |= member.key == "substitutions"
        if member.key == "state":
            return _REVIEW
        if member.value:
            is_text = member.key == "value" or member.key.isdigit()
            return self.phrase(member.value.text, form, is_substituted) if is_text else member.value.text
        if not member.separator:
            return json.loads(self._content[member.body : member.end].rpartition(":")[2].split()[-1])
        if member.is_list:
            return [self.copy(child) for child in member.children]
        children = {child.key: child for child in member.children}
        if member.key == "plural" and "other" in children:
            forms = [*CARDINALS[self._target], *children.keys() & {"zero"}]
            return {
                f: self.copy(children.get(f, children["other"]), f, is_substituted) for f in sorted(forms)
            }
        return {key: self.copy(child, form, is_substituted) for key, child in children.items()}


def _entry(key: str, data: Any, phrases: list[Phrase], line: str, around: tuple[str, str]) -> Slot:
    """A member of an object, laid out as Xcode does. `line` is a line end with the member's indent."""

    def write(*translations: str) -> str:
        written = {phrase: phrase.write(new) for phrase, new in zip(phrases, translations, strict=True)}
        text = json.dumps(data, ensure_ascii=False, indent=2, separators=(",", " : "), default=written.get)
        return around[0] + f"{line}{spell(key)} : " + text.replace("\n", line) + around[1]

    return Slot([phrase.text for phrase in phrases], write)


def _added(content: str, parent: Member, depth: int, key: str, data: Any, phrases: list[Phrase]) -> _Change:
    """Put a member into an object, in the order of the keys, or in place of one with the same key."""
    line = line_end(content[:1000]) + "  " * depth
    if old := _child(parent, key):
        return old.start, old.end, _entry(key, data, phrases, line, ("", ""))
    if not parent.children:
        opening = content.rindex("{", parent.body, parent.end)
        return opening + 1, parent.end - 1, _entry(key, data, phrases, line, ("", line[:-2]))
    if earlier := [child for child in parent.children if child.key < key]:
        return earlier[-1].end, earlier[-1].end, _entry(key, data, phrases, line, (",", ""))
    return parent.children[0].start, parent.children[0].start, _entry(key, data, phrases, line, ("", ","))


def _in_language(localizations: Member | None, language: str) -> Member | None:
    found = [m for m in localizations.children if code_language(m.key) == language] if localizations else []
    return min(found, key=lambda member: (is_traditional(member.key), member.key != language), default=None)


def _change(content: str, string: Member, code: str, target: str) -> _Change | None:
    localizations = _child(string, "localizations")
    old = _child(localizations, target)
    # Xcode marks as new a copy of the source that nobody has translated.
    is_done = old and any(text and state != "new" for _, state, text in _units_of(old))
    if is_done or _is_locked(string, content):
        return string.body, string.body, Left()
    new = _Localization(content, target)
    if (
        original := _child(localizations, code) or _in_language(localizations, code_language(code))
    ) and original.children:
        data = new.copy(original)
    else:  # the key is the text
        data = {"stringUnit": {"state": _REVIEW, "value": new.phrase(string.key)}}
    if not new.phrases:
        return None
    if localizations and localizations.separator:
        return _added(content, localizations, 4, target, data, new.phrases)
    return _added(content, string, 3, "localizations", {target: data}, new.phrases)


def read_catalog(file: File, task: Task) -> Contents:
    content, code, strings = _read(file)
    check_source(code, task.source)
    if code_language(code) == task.target:
        raise InputError(f"its source language is '{task.target}', so that cannot be the target.")
    changes = filter(None, (_change(content, string, code, task.target) for string in strings))
    return Contents.of(splice(content, changes), file.output_encoding)


def catalog_units(path: Path, source: str, target: str) -> Iterator[Unit]:
    """Any two of a catalog's languages make pairs."""
    file = open_file(path)
    with naming(file.name):
        content, code, strings = _read(file)

    def texts(string: Member, language: str) -> dict[tuple[str, ...], str | None]:
        """None is a translation that awaits review."""
        is_original = code_language(code) == language
        if not (found := _in_language(_child(string, "localizations"), language)):
            return {(): string.key} if is_original else {}
        # A language with one form may have no variations.
        return {
            () if path == ("variations", "plural", "other") else path: text
            if is_original or state == "translated"
            else None
            for path, state, text in _units_of(found)
        }

    for string in strings:
        ours, theirs = texts(string, source), texts(string, target)
        if _is_locked(string, content):
            yield Skip.NOT_FOR_TRANSLATION
        elif ours.keys().isdisjoint(theirs):
            yield Skip.UNTRANSLATED
        else:
            for first, second in ((text, theirs[path]) for path, text in ours.items() if path in theirs):
                yield Skip.FUZZY if first is None or second is None else (first, second)
