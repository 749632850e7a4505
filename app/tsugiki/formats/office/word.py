"""The parts of a Word document that hold paragraphs: its body, headers, footers, notes and comments."""

import re
from collections.abc import Iterator
from functools import partial

from tsugiki.formats.files.xml_tree import Node, parse, with_attributes
from tsugiki.formats.office.drawings import DrawingText
from tsugiki.formats.office.fonts import FONT, Target, children_with
from tsugiki.formats.office.package import (
    Editor,
    Editors,
    Entry,
    Package,
    Part,
    attribute,
    child,
    elements,
    escaped,
    prefix,
)
from tsugiki.formats.office.paragraphs import Item, Paragraph, Style, text_items
from tsugiki.formats.office.word_runs import RunReader, holds_a_value

STORIES = ("document", "hdr", "ftr", "footnotes", "endnotes", "comments", "glossaryDocument")

_BEFORE_LANGUAGE = (
    "rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof snapToGrid "
    "vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd fitText vertAlign rtl"
)
_ORDER = (
    f"{_BEFORE_LANGUAGE} cs em lang eastAsianLayout specVanish oMath glow reflection textOutline textFill "
    "scene3d props3d ligatures numForm numSpacing stylisticSets cntxtAlts rPrChange"
).split()
_CHANGE_ID = re.compile(r'(rPrChange\b[^>]*?\bid=")[0-9]+')
_LAST_STEP = re.compile(r"([\w.-]+)(?:\[[0-9]+\])?\Z")


def _properties(part: Part, properties: Node | None, target: Target) -> str:
    """A run's properties, with the target's language and font."""
    tags = prefix(part.root)
    names = tags or "w:"  # an attribute needs a prefix even where the elements have none

    def changed(name: str, values: dict[str, str], *dropped: str) -> str:
        old = own.attributes if (own := child(properties, name)) else {}
        kept = {key: value for key, value in old.items() if key.rpartition(":")[2] not in dropped}
        kept |= {} if tags else {"xmlns:w": attribute(part.root, "xmlns")}
        kept |= {names + key: value for key, value in values.items()}
        return with_attributes(f"<{tags}{name}>", kept)[:-1] + "/>"

    fonts = child(properties, "rFonts")
    new = {"lang": changed("lang", {"eastAsia" if target.language == "ja" else "val": target.tag})}
    if target.needs_font(attribute(fonts, "eastAsia")):
        new["rFonts"] = changed("rFonts", {"eastAsia": FONT}, "eastAsiaTheme")
    elif target.language == "en" and attribute(fonts, "hint"):  # it would make quotation marks wide
        new["rFonts"] = changed("rFonts", {}, "hint")
    return f"<{tags}rPr>{children_with(part, properties, new, _ORDER)}</{tags}rPr>"


class Story:
    def __init__(self, part: Part, target: Target) -> None:
        self._part, self._target = part, target
        self._prefix = prefix(part.root)
        self._reader = RunReader(part)
        self._drawings = DrawingText(part, target)
        self._properties: dict[int, str] = {}

    def entries(self, parent: Node) -> Iterator[Entry]:
        """A text box comes before the paragraph that it hangs from, as the editor needs."""
        for node in parent.content:
            if isinstance(node, str) or (name := node.name) in ("rPr", "pPr", "t", "del", "moveFrom"):
                continue
            if node.content and not (name == "sdt" and holds_a_value(node)):
                yield from self.entries(node)
            if name == "p" and prefix(node) != self._prefix:
                yield from self._drawings.paragraph(node)
            elif name == "p" and (paragraph := Paragraph.of(self._reader.items(node))):
                yield Entry(self._part, paragraph.html, partial(self._write, node, paragraph))
            elif name == "textpath" and (
                mark := Paragraph.of(text_items(attribute(node, "string"), Style()))
            ):
                yield Entry(self._part, mark.html, partial(self._write_watermark, node, mark))

    def _write_watermark(self, node: Node, paragraph: Paragraph, editor: Editor, translation: str) -> None:
        editor.set_attributes(node, {"string": paragraph.plain(translation)})

    def _run(self, item: Item, editor: Editor) -> str:
        w, own = self._prefix, item.style.properties
        if (key := own.start if own else 0) not in self._properties:
            self._properties[key] = _properties(self._part, own, self._target)
        properties = self._properties[key]
        if "rPrChange" in properties:  # one run may have become several, and each change needs its own id
            properties = _CHANGE_ID.sub(lambda found: f"{found[1]}{next(editor.new_ids)}", properties)
        return f'<{w}r>{properties}<{w}t xml:space="preserve">{escaped(item.text)}</{w}t></{w}r>'

    def _write(self, node: Node, paragraph: Paragraph, editor: Editor, translation: str) -> None:
        pieces = [editor.xml(own) for own in node.children("pPr")]
        for item in paragraph.translated(translation):
            pieces.append(self._run(item, editor) if item.text else item.written(editor))
        editor.set_content(node, "".join(pieces))


def _shown(control: Node) -> str:
    return "".join(text.text() for text in control.descendants("t"))


def _leaves(node: Node) -> Iterator[Node]:
    for each in elements(node):
        yield from _leaves(each) if elements(each) else [each]


def _update_bound_values(package: Package, editors: Editors) -> None:
    """Word fills a bound control, such as a cover's title, from its store whenever it opens the file."""
    values: dict[tuple[str, str], str] = {}
    for part in package.parts(*STORIES):
        for binding in part.root.descendants("dataBinding") if "dataBinding" in part.text else ():
            control = binding.parent and binding.parent.parent
            if control and (step := _LAST_STEP.search(attribute(binding, "xpath")[-200:])):
                values.setdefault((step[1], _shown(control)), _shown_now(control, editors[part]))
    for store in package.stores() if values else ():
        for leaf in _leaves(store.root):
            if (new := values.get((leaf.name, leaf.text()))) and new != leaf.text():
                editors[store].set_content(leaf, escaped(new))


def _shown_now(control: Node, editor: Editor) -> str:
    """A control inside a paragraph was written anew with it, so it is found again by its properties."""
    holder: Node | None = control.parent
    while holder and holder.name in ("sdt", "sdtContent", "hyperlink", "ins", "smartTag", "customXml"):
        holder = holder.parent
    if not holder or holder.name != "p":
        return _shown(parse(editor.xml(control)))
    path = attribute(next(control.descendants("dataBinding")), "xpath")
    for binding in parse(editor.xml(holder)).descendants("dataBinding"):
        if attribute(binding, "xpath") == path and binding.parent and binding.parent.parent:
            return _shown(binding.parent.parent)
    return ""


def finish_document(package: Package, editors: Editors, target: Target) -> None:
    """Change what depends on the translated paragraphs, and the defaults that new text will be given."""
    _update_bound_values(package, editors)
    for part in package.parts("styles"):
        if defaults := child(child(part.root, "docDefaults"), "rPrDefault"):
            editors[part].set_content(defaults, _properties(part, child(defaults, "rPr"), target))
