"""Translating XLIFF 1.2 and 2: each unit or segment that lacks a translation gets one, marked for review."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from tsugiki.errors import InputError
from tsugiki.formats.common.arguments import Syntax
from tsugiki.formats.common.declared_languages import check_source, needs_target
from tsugiki.formats.common.fragment import Fragment, Kind, Piece
from tsugiki.formats.common.messages import Message
from tsugiki.formats.common.parts import Left, Part, Slot, Text, origin_of, splice
from tsugiki.formats.files.xml_tree import Node, parse, with_attributes
from tsugiki.formats.format import Contents, File, Task
from tsugiki.formats.xliff.sources import SourceReader
from tsugiki.formats.xliff.states import MARKS_1, MARKS_2, Progress, is_gettext_header, progress

_Change = tuple[int, int, Part]

# Signs that the strings are for a platform that accepts %2$s: Apple's directives, or its or Android's files.
_NUMBERS_DIRECTIVES = re.compile(
    r"%(?:[1-9]\$|@|#@)|com\.apple\.dt\.xcode"
    r"""|original=["'][^"']{0,300}(?:\.(?:xc)?strings(?:dict)?|strings\.xml|\.php)["']"""
    r"""|datatype=["'](?:c|cpp|java|php|x-android[\w-]*)["']"""
)


def _has_content(node: Node) -> bool:
    return any(
        part.strip() if isinstance(part, str) else part.name != "mrk" or _has_content(part)
        for part in node.content
    )


def _marked_segments(node: Node) -> Iterator[Node]:
    for mark in node.descendants("mrk"):
        yield from [mark] if mark.attributes.get("mtype") == "seg" else _marked_segments(mark)


def _is_locked(node: Node) -> bool:
    """Trados, memoQ and Phrase each have an attribute of this name."""
    locks = (value for name, value in node.attributes.items() if name.rpartition(":")[2] == "locked")
    return any(value.lower() in ("true", "locked") for value in locks)


def _needs_translation(unit: Node, source: Node) -> bool:
    target = next(iter(unit.children("target")), None)
    if not target or not _has_content(target):
        return True
    # Tools fill a new target with a copy of its source.
    return (
        progress(unit.attributes, target.attributes) is Progress.UNTRANSLATED
        and target.text() == source.text()
    )


def _left(node: Node) -> _Change:
    return node.start, node.start, Left()


class _Filler:
    def __init__(self, content: str, target: str) -> None:
        self._content, self._target = content, target
        self._syntax = Syntax(numbers_directives=bool(_NUMBERS_DIRECTIVES.search(content)))

    def _start_tag(self, node: Node) -> str:
        return self._content[node.start : node.content_start]

    def set_attributes(self, node: Node, values: dict[str, str]) -> _Change:
        tag = with_attributes(self._start_tag(node), values)
        return node.start, node.content_start, tag[:-1] + "/>" if node.end == node.content_start else tag

    def _slot(self, original: Node, pieces: list[Piece], before: str | dict[str, str], after: str) -> Slot:
        """The translation of what `original` holds, between two tags. The first may depend on its origin."""

        def opening(translation: str) -> str:
            return before if isinstance(before, str) else before[origin_of(translation)]

        if all(isinstance(part, str) for part in original.content):
            message = Message(original.text(), self._target, self._syntax)
            return Slot(
                [message.text], lambda new: opening(new) + escape(message.write(new), {"\r": "&#13;"}) + after
            )
        fragment = Fragment(pieces)

        def write(translation: str) -> str:
            written = (
                escape(p.content) if p.kind is Kind.TEXT else p.content for p in fragment.read(translation)
            )
            return opening(translation) + "".join(written) + after

        return Slot([Text(fragment.html, "html")], write)

    def _target_place(self, unit: Node, original: Node, values: dict[str, str]) -> tuple[int, int, str, str]:
        """Return the stretch that the new target takes, and the tags that go around its text."""
        for old in unit.children("target"):
            values = values | ({"xml:lang": self._target} if "xml:lang" in old.attributes else {})
            return old.start, old.end, with_attributes(self._start_tag(old), values), f"</{old.tag}>"
        tag = original.tag.removesuffix(original.name) + "target"
        values = values | {name: value for name, value in original.attributes.items() if name == "xml:space"}
        lead = self._content[max(unit.content_start, original.start - 200) : original.start]
        indent = lead[len(lead.rstrip()) :]
        return original.end, original.end, indent + with_attributes(f"<{tag}>", values), f"</{tag}>"

    def first_unit(self, unit: Node) -> Iterator[_Change]:
        """Fill a <trans-unit> of XLIFF 1.2."""
        source = next(iter(unit.children("seg-source") + unit.children("source")), None)
        if not source or not _has_content(source) or is_gettext_header(unit.attributes):
            return
        reader = SourceReader(self._content, unit)
        if (
            unit.inherited("translate") == "no"
            or unit.attributes.get("approved") == "yes"
            or _is_locked(unit)
        ):
            yield from [_left(unit)] if source.text().strip() else []
        elif segments := list(_marked_segments(source)):
            yield from self._segmented(unit, source, segments, reader)
        elif _needs_translation(unit, source):
            start, end, opening, closing = self._target_place(unit, source, MARKS_1["machine"])
            tag = opening.lstrip()
            openings = {
                origin: opening.removesuffix(tag) + with_attributes(tag, marks)
                for origin, marks in MARKS_1.items()
            }
            yield start, end, self._slot(source, reader.pieces(source), openings, closing)
        else:
            yield _left(unit)

    def _segmented(
        self, unit: Node, source: Node, segments: list[Node], reader: SourceReader
    ) -> Iterator[_Change]:
        """Fill the empty segments of a target, which is first made if the unit has none."""
        locked = {seg.attributes.get("id") for seg in unit.descendants("seg") if _is_locked(seg)}
        wanted = {
            mid: m for m in segments if (mid := m.attributes.get("mid")) not in locked and _has_content(m)
        }
        target = next(iter(unit.children("target")), None)
        places = list(_marked_segments(target)) if target else []
        empty = [mark for mark in places if mark.attributes.get("mid") in wanted and not _has_content(mark)]
        filled = 0
        if target and empty:
            yield self.set_attributes(target, MARKS_1["machine"])
            for mark in empty:
                original, opening = (
                    wanted[mark.attributes.get("mid")],
                    with_attributes(self._start_tag(mark), {}),
                )
                yield (
                    mark.start,
                    mark.end,
                    self._slot(original, reader.pieces(original), opening, f"</{mark.tag}>"),
                )
            filled = len(empty)
        elif wanted and _needs_translation(unit, source):
            start, end, opening, closing = self._target_place(unit, source, MARKS_1["machine"])
            at = source.content_start
            for mark in segments:
                if mark.attributes.get("mid") in wanted and _has_content(mark):
                    before = opening + self._content[at : mark.content_start]
                    yield start, start, self._slot(mark, reader.pieces(mark), before, "")
                    at, opening, filled = mark.content_end, "", filled + 1
            yield start, end, self._content[at : source.content_end] + closing
        yield from [_left(unit)] * (len(segments) - filled)

    def second_unit(self, unit: Node) -> Iterator[_Change]:
        """Fill the segments of a <unit> of XLIFF 2."""
        reader = SourceReader(self._content, unit)
        for segment in unit.descendants("segment", "ignorable"):
            for source in segment.children("source")[:1]:
                pieces = reader.pieces(source)
                if segment.name == "ignorable" or not _has_content(source):
                    continue
                has_text = any(piece.kind is Kind.TEXT and piece.content.strip() for piece in pieces)
                is_plain = all(isinstance(part, str) for part in source.content)
                is_wanted = has_text or (not is_plain and source.inherited("translate") != "no")
                if not _needs_translation(segment, source):
                    yield _left(segment)
                elif is_wanted:
                    start, end, opening, closing = self._target_place(segment, source, {})
                    tag, rest = (
                        self._start_tag(segment),
                        self._content[segment.content_start : start] + opening,
                    )
                    openings = {
                        origin: with_attributes(tag, marks) + rest for origin, marks in MARKS_2.items()
                    }
                    yield segment.start, end, self._slot(source, pieces, openings, closing)
                else:
                    yield _left(segment)


def read_xliff(file: File, task: Task) -> Contents:
    content = file.declared_text()
    root, filler = parse(content), _Filler(content, task.target)
    if root.name != "xliff":
        raise InputError(f"it is not XLIFF: its root element is <{root.name}>.")
    changes: list[_Change] = []
    is_second = root.attributes.get("version", "").startswith("2")
    source_name, target_name = ("srcLang", "trgLang") if is_second else ("source-language", "target-language")
    for holder in [root] if is_second else root.children("file"):
        declared = holder.attributes.get(source_name, "")
        check_source(declared, task.source)
        if needs_target(holder.attributes.get(target_name, ""), declared, task.target):
            changes.append(filler.set_attributes(holder, {target_name: task.target}))
        for unit in holder.descendants("unit" if is_second else "trans-unit"):
            changes += filler.second_unit(unit) if is_second else filler.first_unit(unit)
    return Contents.of(splice(content, changes), file.output_encoding)
