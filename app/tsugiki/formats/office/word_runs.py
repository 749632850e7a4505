"""Reading what a Word paragraph holds: runs, fields, links, content controls and tracked changes."""

import re
from collections.abc import Iterator

from tsugiki.formats.common.fragment import Kind
from tsugiki.formats.files.xml_tree import Node
from tsugiki.formats.office.fonts import SYMBOL_FONT
from tsugiki.formats.office.package import Part, attribute, child, elements
from tsugiki.formats.office.paragraphs import Item, Style, text_items

# Pairs nested deeper than these allow are kept whole, since a fragment could not pair them all.
_DEEPEST, _LINKS_IN_FIELDS = 8, 2
# What Word works out again when it opens a file, and what belongs only to the source's words.
_DROPPED = {"pPr", "rPr", "proofErr", "lastRenderedPageBreak", "softHyphen"}
_WRAPPERS = {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo"}
_BREAKS = {"tab", "ptab", "br", "cr", "oMathPara"}
_WORDS = {"oMath", "sdt", "fldSimple", *_WRAPPERS}
_PICTURES = {"drawing", "pict", "object", "AlternateContent"}
_FIELD_CODE = {"fldChar", "instrText"}
_RANGE_MARK = re.compile(r"(bookmark|perm|\w+Range)(?:Start|End)")
# The controls whose text is a value, which Word writes itself.
_VALUE_CONTROLS = {"dropDownList", "comboBox", "date", "checkbox", "picture", "citation", "bibliography"}
_UNSEEN = re.compile(
    r"<(?:\w+:)?(?:(?:lang|noProof|bCs|iCs|szCs|webHidden|kern)\b[^>]*|spacing \S+=\"-?1?[0-9]\" ?"
    r"|rtl \S+=\"(?:0|false)\" ?|rFonts \S+:hint=\"\w+\" ?)/>| \w+:hint=\"\w+\""
)
_RAISED = re.compile(r'="su(?:per|b)script"')
_CODE_STYLE = re.compile(
    r'rStyle \S+="(?:VerbatimChar|HTMLCode|HTMLKeyboard|(?:Inline)?Code(?:Char)?|\w+Tok)"'
)
_LINK_FIELD = re.compile(r"\s*HYPERLINK\b", re.I)
# Older Word writes a phonetic guide as a formula: EQ \* jc2 \o\ad(\s\up 9(かんじ),漢字)
_RUBY_FIELD = re.compile(r"\s*EQ\s[^(]*+\(\\s\\up ?[0-9]+\([^)]*+\)[,;](.+)\)\s*", re.S)


def holds_a_value(control: Node) -> bool:
    return any(each.name in _VALUE_CONTROLS for own in control.children("sdtPr") for each in elements(own))


def _as_one(kind: Kind, items: list[Item]) -> Item:
    return Item(kind, xml=tuple(each for item in items for each in item.xml))


class _Field:
    """A field that is spread over runs: its code, and then the result that Word last worked out."""

    def __init__(self) -> None:
        self.code: list[Item] = []
        self.result: list[Item] = []
        self.instruction = ""
        self.style = Style()
        self.has_result = False

    def add(self, items: list[Item]) -> None:
        (self.result if self.has_result else self.code).extend(items)

    def ended(self, end: Item, may_nest: bool) -> list[Item]:
        if ruby := _RUBY_FIELD.fullmatch(self.instruction):
            whole = _as_one(Kind.TEXT, [item for item in (*self.code, end) if not item.range])
            base = Item(Kind.TEXT, ruby[1], self.style, whole.xml)
            return [base, *(item for item in self.code if item.range)]
        if self.result and may_nest and _LINK_FIELD.match(self.instruction):
            opening, closing = _as_one(Kind.OPENING, self.code), _as_one(Kind.CLOSING, [end])
            opening.needs_words = True
            return [opening, *self.result, closing]
        return [_as_one(Kind.WORD if self.result else Kind.HIDDEN, [*self.code, *self.result, end])]


class RunReader:
    """Every item has the `xml` that it came as, so that a field's result can be written as it was."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._looks: dict[str, tuple[Style, bool]] = {}

    def items(self, parent: Node, depth: int = 0) -> list[Item]:
        outside = _Field()
        fields = [outside]
        for node, items in self._children(parent, depth):
            field, step = fields[-1], attribute(node, "fldCharType") if node.name == "fldChar" else ""
            if step == "begin":
                fields.append(field := _Field())
            elif step == "end" and field is not outside:
                fields.pop()
                fields[-1].add(field.ended(items[0], may_nest=len(fields) <= _LINKS_IN_FIELDS))
                continue
            elif node.name == "instrText":
                field.instruction += node.text()
                field.style = items[0].style
            field.add(items)
            field.has_result = field.has_result or step == "separate"
        # A field that goes on in the next paragraph, as a table of contents does, has its result translated.
        items = outside.code + outside.result
        for field in fields[1:]:
            items += [_as_one(Kind.BREAK, field.code), *field.result]
        return items

    def _children(self, parent: Node, depth: int) -> Iterator[tuple[Node, list[Item]]]:
        for node in elements(parent):
            if (name := node.name) == "r":
                yield from self._run(node, depth)
            elif name not in _DROPPED and not name.endswith("Pr"):
                yield node, self._wrapped(node, depth) or [self._code(node, (node,))]

    def _wrapped(self, node: Node, depth: int) -> list[Item]:
        """The items of an element that goes around runs, between its two ends. Any other element has none."""
        inner = node if node.name in _WRAPPERS else None
        if node.name == "sdt" and not holds_a_value(node):
            inner = child(node, "sdtContent")
        elif node.name == "fldSimple" and _LINK_FIELD.match(attribute(node, "instr")):
            inner = node
        if not inner or depth >= _DEEPEST or not (items := self.items(inner, depth + 1)):
            return []
        text = self._part.text
        start = max([inner.content_start, *(own.end for own in elements(inner) if own.name.endswith("Pr"))])
        is_needed = node.name in ("hyperlink", "fldSimple", "sdt")
        opening = Item(Kind.OPENING, xml=(text[node.start : start],), needs_words=is_needed)
        return [opening, *items, Item(Kind.CLOSING, xml=(text[inner.content_end : node.end],))]

    def _code(self, node: Node, xml: tuple[Node | str, ...]) -> Item:
        name = node.name
        if mark := _RANGE_MARK.fullmatch(name):
            return Item(Kind.HIDDEN, xml=xml, range=mark[1] + attribute(node, "id"))
        if name in _PICTURES and not any(node.descendants("anchor")):
            return Item(Kind.WORD, xml=xml, is_picture=True)
        if name in _BREAKS or name in _FIELD_CODE:  # no text may move past a piece of an unfinished field
            return Item(Kind.BREAK, xml=xml)
        return Item(Kind.WORD if name in _WORDS and node.content else Kind.HIDDEN, xml=xml)

    def _style(self, properties: Node | None) -> tuple[Style, bool]:
        """Return a run's style, and whether its text is symbols or program code."""
        xml = self._part.text[properties.content_start : properties.content_end] if properties else ""
        if xml not in self._looks:
            style = Style(_UNSEEN.sub("", xml).strip(), properties, bool(_RAISED.search(xml)))
            self._looks[xml] = style, bool(SYMBOL_FONT.search(xml) or _CODE_STYLE.search(xml))
        return self._looks[xml]

    def _run(self, run: Node, depth: int) -> Iterator[tuple[Node, list[Item]]]:
        properties = child(run, "rPr")
        style, is_kept = self._style(properties)
        opening = self._part.text[run.start : properties.end if properties else run.content_start]
        for node in elements(run):
            name, xml = node.name, (opening, node, f"</{run.tag}>")
            if name == "t" and not is_kept:
                items = list(text_items(node.text().replace("\n", " "), style)) or [Item(Kind.TEXT)]
                items[0].xml = xml
            elif name == "noBreakHyphen":
                items = [Item(Kind.TEXT, "-", style, xml)]
            elif name == "ruby" and (base := child(node, "rubyBase")):
                items = self.items(base, depth + 1)
            elif name in ("t", "sym", "pgNum"):
                items = [Item(Kind.WORD, xml=xml, is_picture=name == "sym")]
            elif name in _DROPPED:
                continue
            else:
                items = [self._code(node, xml)]
                items[0].style = style
            yield node, items
