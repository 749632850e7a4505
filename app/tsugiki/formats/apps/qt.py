"""Qt Linguist's `.ts` files. A message with no translation gets one, which is marked as unfinished."""

from collections.abc import Iterator
from pathlib import Path

from tsugiki.formats.apps.other_files import OtherFileError
from tsugiki.formats.apps.phrases import Phrase
from tsugiki.formats.apps.prose import is_prose
from tsugiki.formats.apps.xml_members import elements, escaped, read_root
from tsugiki.formats.common.declared_languages import check_source, needs_target
from tsugiki.formats.common.languages import code_language
from tsugiki.formats.common.messages import UNKNOWN
from tsugiki.formats.common.parts import Left, Part, Slot, splice
from tsugiki.formats.files.signs import read_signs
from tsugiki.formats.files.xml_tree import Node, with_attributes
from tsugiki.formats.format import Contents, File, Task, naming, open_file
from tsugiki.formats.pairs.bilingual import oriented
from tsugiki.formats.pairs.units import Skip, Unit
from tsugiki.text.plurals import CARDINALS

_KIND = "a Qt translation file"
_GONE = ("obsolete", "vanished")


def _forms(translation: Node | None) -> list[str]:
    """Of a text that comes in several lengths, the first is the longest."""
    forms = (translation.children("numerusform") or [translation]) if translation else []
    return [next(iter(form.children("lengthvariant")), form).text() for form in forms]


def _messages(root: Node) -> Iterator[tuple[Node, Node, Node | None]]:
    for message in root.descendants("message"):
        for source in message.children("source")[:1]:
            yield message, source, next(iter(message.children("translation")), None)


def _filled(content: str, message: Node, old: Node, original: str, target: str) -> Slot:
    """The <translation> that takes the place of `old`, or follows it if that is the <source>."""
    lead = content[max(message.content_start, old.start - 200) : old.start]
    indent = lead[len(lead.rstrip()) :]
    opening = indent + '<translation type="unfinished">'
    if old.name == "translation":
        opening = with_attributes(
            content[old.start : old.content_start].replace(' variants="yes"', ""), {"type": "unfinished"}
        )
    forms = CARDINALS[target] if message.attributes.get("numerus") == "yes" else ("",)
    phrases = [Phrase(original, target, UNKNOWN, form) for form in forms]

    def write(*translations: str) -> str:
        texts = [escaped(phrase.write(new)) for phrase, new in zip(phrases, translations, strict=True)]
        if forms[0]:
            inner = indent + "    " * ("\n" in indent)
            texts = [*(f"{inner}<numerusform>{text}</numerusform>" for text in texts), indent]
        return f"{opening}{''.join(texts)}</translation>"

    return Slot([phrase.text for phrase in phrases], write)


def read_qt(file: File, task: Task) -> Contents:
    if not read_signs(file.content).opening.lstrip().startswith("<"):
        raise OtherFileError(f"it is TypeScript or other text, and not {_KIND}, which is XML.")
    content, root = read_root(file, "TS", _KIND)
    declared, source_code = root.attributes.get("language", ""), root.attributes.get("sourcelanguage", "")
    check_source(source_code, task.source)
    changes: list[tuple[int, int, Part]] = []
    is_relabelled = needs_target(declared, source_code or task.source.replace("auto", "en"), task.target)
    if is_relabelled and root.content:
        tag = with_attributes(content[root.start : root.content_start], {"language": task.target})
        changes.append((root.start, root.content_start, tag))
    # In the source language's own file, the translations are the originals: plurals, or the text of an id.
    is_original = is_relabelled and bool(code_language(declared))
    for message, source, old in _messages(root):
        given = next((form for form in reversed(_forms(old)) if form.strip()), "")
        original = given if is_original and given else source.text()
        if old and (old.attributes.get("type") in _GONE or (given and not is_original)):
            changes.append((message.start, message.start, Left()))
        elif is_prose(original, "") and not elements(source):  # an element is a control character
            start, end = (old.start, old.end) if old else (source.end, source.end)
            changes.append((start, end, _filled(content, message, old or source, original, task.target)))
    return Contents.of(splice(content, changes), file.output_encoding)


def _units(root: Node) -> Iterator[Unit]:
    for _, source, translation in _messages(root):
        state = translation.attributes.get("type") if translation else None
        text = "".join(_forms(translation)[-1:])
        if state in _GONE:
            yield Skip.OBSOLETE
        else:
            yield Skip.FUZZY if state == "unfinished" and text.strip() else (source.text(), text)


def qt_units(path: Path, source: str, target: str) -> Iterator[Unit]:
    file = open_file(path)
    with naming(file.name):
        _, root = read_root(file, "TS", _KIND)
    codes = root.attributes.get("sourcelanguage", ""), root.attributes.get("language", "")
    return oriented(_units(root), codes, source, target, file.name)
