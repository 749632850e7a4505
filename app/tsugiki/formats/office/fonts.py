"""The language and the East Asian font of translated text.

Without them Office checks the spelling in the wrong language, and may draw kanji with a Chinese font.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tsugiki.formats.files.xml_tree import Node
from tsugiki.formats.office.package import Editors, Package, Part, attribute, elements, prefix

FONT = "Yu Gothic"  # it comes with Windows, and with Office for the Mac
_TAGS = {"ja": "ja-JP", "en": "en-US"}
_JAPANESE_FONT = re.compile(
    r"[ぁ-ヿ]|明朝|教科書|^HG|^Yu ?(?:Gothic|Mincho)|^MS (?:P|UI )?(?:Gothic|Mincho)"
    r"|^(?:Meiryo|BIZ UD|IPA|Osaka)|^Hiragino (?!Sans GB)|^UD Digi| JP\b"
)
SYMBOL_FONT = re.compile(r'="(?:Symbol|Wingdings|Webdings)\b')  # in a run's XML; its letters are pictures


def is_japanese(font: str) -> bool:
    return bool(_JAPANESE_FONT.search(font))


class Target(NamedTuple):
    language: str
    has_font: bool  # the file's default font is Japanese, so its author's choices need no help

    @property
    def tag(self) -> str:
        return _TAGS[self.language]

    def needs_font(self, own: str) -> bool:
        """Whether text must be given `FONT`, if its run names the East Asian font `own`, or none."""
        is_inherited = not own or own.startswith("+")  # as the theme's +mn-ea is
        return self.language == "ja" and not is_japanese(own) and not (is_inherited and self.has_font)


def target_of(package: Package, language: str) -> Target:
    fonts = [
        attribute(font, "eastAsia")
        for part in package.parts("styles")
        for defaults in part.root.children("docDefaults")
        for font in defaults.descendants("rFonts")
    ]
    fonts += [attribute(font, "typeface") for _, font in _theme_fonts(package)]
    return Target(language, any(map(is_japanese, fonts[:1])))


def _theme_fonts(package: Package) -> list[tuple[Part, Node]]:
    return [
        (part, font)
        for part in package.parts("theme")
        for scheme in part.root.descendants("fontScheme")
        for font in scheme.descendants("ea")
    ]


def children_with(part: Part, node: Node | None, new: dict[str, str], order: Sequence[str]) -> str:
    """The XML of an element's children, with those named in `new` replaced, or added in their places.

    Office rejects children that are out of order. `order` names the new ones and all that may follow them.
    """
    children = {each.name: part.xml(each) for each in (elements(node) if node else ())} | new
    names = sorted(children, key=lambda name: order.index(name) if name in order else -1)
    return "".join(children[name] for name in names)


def declare_language(package: Package, editors: Editors, target: Target) -> None:
    """Set the file's language, and the theme's font, which labels in charts and new text are given."""
    for part, font in _theme_fonts(package) if target.language == "ja" else ():
        if not is_japanese(attribute(font, "typeface")):
            editors[part].replace(font, f'<{prefix(font)}ea typeface="{FONT}"/>')
    for part in package.parts("coreProperties"):
        editor, root = editors[part], part.root
        others = "".join(editor.xml(each) for each in elements(root) if each.name != "language")
        namespace = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
        editor.set_content(root, f"{others}<dc:language {namespace}>{target.tag}</dc:language>")
