"""HTML as runs of text between blocks. Every tag is kept as the characters that it came as."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tsugiki.errors import InputError
from tsugiki.text.markers import LITERAL
from tsugiki.text.reading.edits import Edit, Role, literal
from tsugiki.text.reading.foreign_markup import FORMULA, ICON, SCRIPT
from tsugiki.text.reading.line_breaks import is_cut_short
from tsugiki.text.writing.enclosing import Wrapper

MAX_DEPTH = 200
DEEPEST_ALLOWED = 300  # reading and writing recurse, within Python's 1,000 frames


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_VOID = _names("area base br col embed hr img input link meta param source track wbr")
_RAW_TEXT = _names("script style textarea xmp")
_INLINE = _names(
    "a abbr b bdi bdo big cite data del dfn em font i ins label mark nobr q rb ruby s small span strike "
    "strong sub sup time u"
)
_BLOCKS = _names(
    "address article aside blockquote body br caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 head header hr html iframe legend li link main menu meta nav "
    "noscript ol optgroup option p pre script section select style summary table tbody td template textarea "
    "tfoot th thead title tr ul xmp"
)
_INLINE_CODE = _names("code kbd samp var tt math svg img input")
_UNSEEN = _names("rt rp wbr")
_ALWAYS_INLINE = _INLINE | _INLINE_CODE | _UNSEEN | {"", "!"}
_UNTRANSLATED = _INLINE_CODE | _RAW_TEXT | {"pre"}
# The open elements that a start tag ends, where their end tags may be left out.
_ENDS = {"li": _names("li p"), "option": _names("option"), "optgroup": _names("option optgroup")}
_ENDS |= dict.fromkeys(["dt", "dd"], _names("dt dd p")) | dict.fromkeys(["rt", "rp"], _names("rt rp rb"))
_ENDS |= dict.fromkeys(["td", "th"], _names("td th p")) | {"tr": _names("tr td th p")}
_ENDS |= dict.fromkeys(["tbody", "tfoot"], _names("thead tbody tr td th p"))
_ENDS |= dict.fromkeys(
    _names("p div ul ol dl table pre blockquote section hr h1 h2 h3 h4 h5 h6"), _names("p")
)

# html.parser gives no end tag's own text, and takes quadratic time over tags that never close.
_TOKEN = re.compile(
    r"<!--(?:-?>|.*?(?:--!?>|\Z))|<!\[CDATA\[.*?(?:\]\]>|\Z)|<(?:[!?]|/(?![A-Za-z]))[^>]*+>?"
    r"""|<(?P<closes>/)?(?P<name>[A-Za-z][^\s/>]*+)(?P<attributes>(?:=\s*+(?:"[^"]*+"?|'[^']*+'?)|[^>])*+)(?P<end>>)?""",
    re.S,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|\S*+))?""")
_OVERLONG_REFERENCE = re.compile("&(?=#[0-9]{20})")
_TWO_WORDS = re.compile(r"\d\d|[a-z][A-Z]")  # where only a tag stands between these
_FORMULA, _SCRIPT, _ICON = map(re.compile, (FORMULA, SCRIPT, ICON))
_FORMULA_REACH = 40  # characters before its first <sub> or <sup>
_SIGN = re.compile(
    r"\s*+(?:[+>→›»]|&gt;|&rarr;)\s*+"
)  # between the keys of a shortcut, or the steps of a menu
_NEXT_LINE = re.compile(r"\s*+([^<]{1,500}+)")


@dataclass(slots=True)
class _Element:
    """Offsets in the page. Text is an element with no name; a comment or a stray end tag is named "!"."""

    name: str
    start: int
    content_start: int
    content_end: int
    end: int
    is_kept: bool = False  # nothing in it is translated
    is_inline: bool = False  # it can move about in a sentence
    children: list["_Element"] = field(default_factory=list)


class Run(NamedTuple):
    """The text between two blocks, with what was lifted out of it. `raw` is its HTML."""

    raw: str
    text: str
    fixed: list[Edit]
    wrappers: list[Wrapper]


def _forbids_translation(attributes: str) -> bool:
    values = {name.lower(): value.strip("\"'").lower() for name, value in _ATTRIBUTE.findall(attributes)}
    return values.get("translate") == "no" or "notranslate" in values.get("class", "").split()


def _settle_other_elements(page: str, parent: _Element) -> None:
    """A button or a custom element is part of a sentence only where it stands among text."""
    if not any(page[child.start : child.end].strip() for child in parent.children if not child.name):
        for child in parent.children:
            child.is_inline = child.is_inline and child.name in _ALWAYS_INLINE


def _take_formula(page: str, start: int, siblings: list[_Element]) -> _Element | None:
    """Take back the H of H<sub>2</sub>O from before `start`, since it must not part from the rest."""
    if not siblings or siblings[-1].name not in ("", "i", "em", "var"):
        return None
    last = siblings[-1]
    earliest = max(last.start, start - _FORMULA_REACH)
    found = _FORMULA.search(page, earliest, start + 1000)
    if not found or found.start() >= start or (last.name and found.start() != last.start):
        return None
    if found.start() == last.start:
        siblings.pop()
    else:
        last.content_end = last.end = found.start()
    return _Element("math", found.start(), found.end(), found.end(), found.end(), True, True)


def _take_whole(page: str, tag: re.Match[str], name: str, siblings: list[_Element]) -> _Element | None:
    """Read what starts at `tag` as one element, if it is a formula, a note's mark, a wrap or an icon."""
    start, end = tag.span()
    if name in ("sub", "sup"):
        if formula := _take_formula(page, start, siblings):
            return formula
        name, end = ("!", note.end()) if (note := _SCRIPT.match(page, start)) else ("", end)
    elif name == "br" and siblings and not siblings[-1].name and "id=" not in tag[0]:
        line = page[max(siblings[-1].start, start - 200) : start].strip()
        following = _NEXT_LINE.match(page, end)
        name = "wrap" if line and following and is_cut_short(line, following[1].strip()) else ""
    elif "icon" in tag[0] or "symbol" in tag[0]:
        name, end = ("img", icon.end()) if (icon := _ICON.match(page, start)) else ("", end)
    else:
        return None
    return _Element(name, start, end, end, end, name != "wrap", True) if name else None


def _parse(page: str, max_depth: int) -> _Element:
    stack = [_Element("", 0, 0, len(page), len(page))]

    def close(content_end: int, end: int) -> None:
        element = stack.pop()
        element.content_end, element.end = content_end, end
        _settle_other_elements(page, element)
        # An element that was never closed would swallow whatever came to follow it.
        is_whole = end > content_end or element.name in _UNSEEN
        can_move = element.is_kept or all(child.is_inline or child.name == "br" for child in element.children)
        element.is_inline = element.is_inline and is_whole and can_move

    at = 0
    while (tag := _TOKEN.search(page, at)) and (tag["end"] or not tag["name"]):
        start, name = tag.start(), (tag["name"] or "!").lower()
        if at < start:
            stack[-1].children.append(_Element("", at, at, start, start, is_inline=True))
        at = tag.end()
        if tag["closes"] and any(element.name == name for element in stack):
            while stack[-1].name != name:
                close(start, start)
            close(start, at)
        elif tag["closes"] or name == "!":
            is_comment = tag[0].startswith("<!--") and tag[0].endswith("-->")
            stack[-1].children.append(_Element("!", start, at, at, at, True, is_comment))
        elif whole := _take_whole(page, tag, name, stack[-1].children):
            stack[-1].children.append(whole)
            at = whole.end
        else:
            while stack[-1].name in _ENDS.get(name, ()):
                close(start, start)
            is_kept = name in _UNTRANSLATED or _forbids_translation(tag["attributes"])
            element = _Element(name, start, at, at, at, is_kept, name not in _BLOCKS)
            stack[-1].children.append(element)
            if name in _VOID or (tag[0].endswith("/>") and name not in _RAW_TEXT):
                continue
            if len(stack) > max_depth:
                raise InputError(f"The HTML is nested more than {max_depth} elements deep. Flatten it.")
            stack.append(element)
            if name in _RAW_TEXT:
                closing = re.compile(rf"</{name}[\s/>]", re.I | re.A).search(page, at)
                at = closing.start() if closing else len(page)
    if at < len(page):
        stack[-1].children.append(_Element("", at, at, len(page), len(page), is_inline=True))
    while len(stack) > 1:
        close(len(page), len(page))
    _settle_other_elements(page, stack[0])
    return stack[0]


def _joins_names(page: str, elements: list[_Element], at: int) -> bool:
    """Whether this text is only a sign between two elements, as in <b>File</b> > <b>Save</b>."""
    is_between = 0 < at < len(elements) - 1 and not (elements[at - 1].is_kept or elements[at + 1].is_kept)
    return is_between and bool(_SIGN.fullmatch(page, elements[at].start, elements[at].end))


class _RunBuilder:
    def __init__(self, page: str) -> None:
        self.page = page
        self.pieces: list[str] = []
        self.length = 0
        self.fixed: list[Edit] = []

    def add_text(self, text: str) -> None:
        if self.pieces and _TWO_WORDS.match(self.pieces[-1][-1] + text[:1]):
            text = " " + text
        self.pieces += [text] if text else []
        self.length += len(text)

    def add_markup(self, markup: str, role: Role) -> None:
        self.fixed.append(literal(self.length, self.length + 1, markup, role, markup=True))
        self.add_text(LITERAL)

    def add(self, elements: list[_Element]) -> list[Wrapper]:
        page, wrappers = self.page, []
        for at, element in enumerate(elements):
            opening = page[element.start : element.content_start]
            closing = page[element.content_end : element.end]
            if not element.name and _joins_names(page, elements, at):
                is_alone = all(e.name or _SIGN.fullmatch(page, e.start, e.end) for e in elements[:20])
                sign = page[element.start : element.end]
                self.add_markup(sign, Role.DIVIDER if is_alone else Role.NOUN)
            elif not element.name:
                text = page[element.start : element.end]
                self.add_text(html.unescape(_OVERLONG_REFERENCE.sub("&amp;", text)))
            elif element.name == "br":
                self.add_markup(opening, Role.DIVIDER)
            elif element.name in ("img", "svg", "input"):
                self.add_markup(page[element.start : element.end], Role.ORNAMENT)
            elif element.is_kept and element.name != "!":
                self.add_markup(page[element.start : element.end], Role.NOUN)
            elif element.name == "wrap":  # a <br> inside a sentence
                wrappers.append(Wrapper(self.length, self.length, opening, ""))
                self.add_text(" " * page[element.start - 1].isascii())
            else:
                wrapper = Wrapper(self.length, self.length, opening, closing)
                # A ruby reading belongs to characters that are gone once translated.
                wrapper.children = self.add(
                    [c for c in element.children if c.name or element.name not in _UNSEEN]
                )
                wrapper.end = self.length
                wrappers.append(wrapper)
        return wrappers


def _run(page: str, elements: list[_Element]) -> Iterator[str | Run]:
    if not elements:
        return
    start, end = elements[0].start, elements[-1].end
    raw = page[start:end].strip()
    indent = end - start - len(page[start:end].lstrip())
    yield page[start : start + indent]
    if raw:
        elements[0].start += indent if not elements[0].name else 0
        elements[-1].end = start + indent + len(raw)
        builder = _RunBuilder(page)
        wrappers = builder.add(elements)
        yield Run(raw, "".join(builder.pieces), builder.fixed, wrappers)
        yield page[start + indent + len(raw) : end]


def _read_children(page: str, parent: _Element) -> Iterator[str | Run]:
    waiting: list[_Element] = []
    last_name = ""
    for element in parent.children:
        if not element.is_inline or element.name == last_name == "a":  # links side by side are a menu
            yield from _run(page, waiting)
            waiting = []
        if element.name or page[element.start : element.end].strip():
            last_name = element.name
        if element.is_inline:
            waiting.append(element)
        elif element.is_kept:
            yield page[element.start : element.end]
        else:
            yield page[element.start : element.content_start]
            yield from _read_children(page, element)
            yield page[element.content_end : element.end]
    yield from _run(page, waiting)


def split_markup(page: str, max_depth: int = MAX_DEPTH) -> Iterator[str | Run]:
    """Cut `page` into HTML that comes back unchanged and runs to translate."""
    return _read_children(page, _parse(page, max_depth))
