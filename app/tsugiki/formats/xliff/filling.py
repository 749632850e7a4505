"""XLIFF 1.2 and 2: each unit or segment that lacks a translation gets one, marked for review."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from tsugiki.errors import InputError
from tsugiki.formats.common.declared_languages import check_source, needs_target
from tsugiki.formats.common.fragment import Fragment, Kind, Piece
from tsugiki.formats.common.parts import Left, Part, Slot, Text, splice
from tsugiki.formats.common.wrapping import unwrap
from tsugiki.formats.files.xml_tree import Node, parse, with_attributes
from tsugiki.formats.format import Contents, File, Task
from tsugiki.formats.xliff.codes import BREAKS
from tsugiki.formats.xliff.pairs import NEEDS_REVIEW, UNTRANSLATED_STATES

_Change = tuple[int, int, Part]

_OPENING = {"bpt": "native", "bx": "empty", "sc": "code", "sm": "mark"}
_CLOSING = {"ept": "native", "ex": "empty", "ec": "code", "em": "mark"}
_LINE_END = re.compile(r"((?<!\s)\s*\n\s*|\t+)")
_REVIEW_1 = {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"}
_REVIEW_2 = {"state": "translated", "subState": NEEDS_REVIEW}


def _has_content(node: Node) -> bool:
    return any(
        part.strip() if isinstance(part, str) else part.name != "mrk" or _has_content(part)
        for part in node.content
    )


class _Filler:
    def __init__(self, content: str, target: str) -> None:
        self._content, self._target = content, target

    def _start_tag(self, node: Node) -> str:
        return self._content[node.start : node.content_start]

    def set_attributes(self, node: Node, values: dict[str, str]) -> _Change:
        tag = with_attributes(self._start_tag(node), values)
        return node.start, node.content_start, tag[:-1] + "/>" if node.end == node.content_start else tag

    def _pieces(self, parent: Node) -> Iterator[Piece]:
        keeps_space = parent.inherited("xml:space") == "preserve"
        for node in parent.content:
            if isinstance(node, str):
                for at, run in enumerate(_LINE_END.split(node) if keeps_space else [node]):
                    yield Piece(Kind.BREAK if at % 2 else Kind.TEXT, run)
                continue
            whole, name, attributes = self._content[node.start : node.end], node.name, node.attributes
            is_protected = attributes.get("translate") == "no" or attributes.get("mtype") == "protected"
            if name in ("g", "pc", "mrk") and node.content and not is_protected:
                yield Piece(Kind.OPENING, self._start_tag(node), str(node.start))
                yield from self._pieces(node)
                yield Piece(Kind.CLOSING, self._content[node.content_end : node.end], str(node.start))
            elif name in _OPENING:
                yield Piece(
                    Kind.OPENING, whole, _OPENING[name] + (attributes.get("id", "") if name[0] == "s" else "")
                )
            elif name in _CLOSING:
                yield Piece(Kind.CLOSING, whole, _CLOSING[name] + attributes.get("startRef", ""))
            elif (attributes.get("ctype") or attributes.get("subType")) in BREAKS or name == "cp":
                yield Piece(Kind.BREAK, whole)
            else:
                yield Piece(Kind.HIDDEN if name == "it" else Kind.WORD, whole)

    def _slot(self, original: Node, before: str, after: str) -> Slot:
        """The translation of what `original` holds, between two tags."""
        if all(isinstance(part, str) for part in original.content):
            text = unwrap(original.text())
            return Slot([Text(text, "text")], lambda new: before + escape(new, {"\r": "&#13;"}) + after)
        fragment = Fragment(self._pieces(original))

        def write(translation: str) -> str:
            pieces = fragment.read(translation)
            return (
                before
                + "".join(escape(p.content) if p.kind is Kind.TEXT else p.content for p in pieces)
                + after
            )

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

    def _is_wanted(self, unit: Node, state_holder: Node | None) -> bool:
        sources, targets = unit.children("source"), unit.children("target")
        if unit.inherited("translate") == "no" or not sources or not _has_content(sources[0]):
            return False
        if not targets or not _has_content(targets[0]):
            return True
        # Tools fill a new target with a copy of its source.
        is_new = state_holder is not None and state_holder.attributes.get("state") in UNTRANSLATED_STATES
        return is_new and targets[0].text() == sources[0].text()

    def unit(self, unit: Node) -> Iterator[_Change]:
        """Fill a <trans-unit> of XLIFF 1.2."""
        target = next(iter(unit.children("target")), None)
        if (
            unit.attributes.get("restype") == "x-gettext-domain-header"
            or unit.attributes.get("approved") == "yes"
        ):
            return
        original = next(iter(unit.children("seg-source") + unit.children("source")), unit)
        segments = [mark for mark in original.descendants("mrk") if mark.attributes.get("mtype") == "seg"]
        if self._is_wanted(unit, target):
            start, end, opening, closing = self._target_place(unit, original, _REVIEW_1)
            if not segments:
                yield start, end, self._slot(original, opening, closing)
                return
            at = original.content_start
            for mark in segments:
                yield start, start, self._slot(mark, opening + self._content[at : mark.content_start], "")
                at, opening = mark.content_end, ""
            yield start, end, self._content[at : original.content_end] + closing
        elif target and unit.inherited("translate") != "no":
            originals = {mark.attributes.get("mid"): mark for mark in segments if _has_content(mark)}
            empty = [
                m
                for m in target.descendants("mrk")
                if m.attributes.get("mid") in originals and not _has_content(m)
            ]
            yield from [self.set_attributes(target, _REVIEW_1)] if empty else []
            for mark in empty:
                opening = with_attributes(self._start_tag(mark), {})
                yield (
                    mark.start,
                    mark.end,
                    self._slot(originals[mark.attributes["mid"]], opening, f"</{mark.tag}>"),
                )

    def segment(self, segment: Node) -> Iterator[_Change]:
        """Fill a <segment> of XLIFF 2."""
        if self._is_wanted(segment, segment):
            original = segment.children("source")[0]
            start, end, opening, closing = self._target_place(segment, original, {})
            yield self.set_attributes(segment, _REVIEW_2)
            yield start, end, self._slot(original, opening, closing)


def read_xliff(file: File, task: Task) -> Contents:
    content, source, target = file.declared_text(), task.source, task.target
    root, filler = parse(content), _Filler(content, target)
    if root.name != "xliff":
        raise InputError(f"it is not XLIFF: its root element is <{root.name}>.")
    changes: list[_Change] = []
    is_second = root.attributes.get("version", "").startswith("2")
    source_name, target_name = ("srcLang", "trgLang") if is_second else ("source-language", "target-language")
    for holder in [root] if is_second else root.children("file"):
        declared = holder.attributes.get(source_name, "")
        check_source(declared, source)
        if needs_target(holder.attributes.get(target_name, ""), declared, target):
            changes.append(filler.set_attributes(holder, {target_name: target}))
        for node in holder.descendants("segment" if is_second else "trans-unit"):
            filled = list(filler.segment(node) if is_second else filler.unit(node))
            changes += filled or [(node.start, node.start, Left())]
    return Contents.of(splice(content, changes), file.output_encoding)
