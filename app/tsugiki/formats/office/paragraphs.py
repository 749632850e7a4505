"""A paragraph of any Office program, as one text in which each stretch of formatting is a pair of tags.

Programs cut a paragraph into runs wherever it was edited or proofread, even inside a word. So runs are not
kept: text that looks alike is joined, and new runs are written around the words of the translation.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from tsugiki.formats.common.fragment import Fragment, Kind, Piece
from tsugiki.formats.files.xml_tree import Node
from tsugiki.formats.office.package import Editor, Entry, Part, escaped

LETTER = re.compile(r"[^\W\d_]")
_DEEPEST = 20  # ranges inside ranges; a fragment must be able to pair them all, and the links among them
# One Latin letter alone is a grade, a label or a tick in a font of symbols.
_WORDING = re.compile(r"[^\W\d_][\W\d_]*+[^\W\d_]|[^\W\d\x00-\u2fff\uff00-\uff60]")
_LAYOUT = re.compile(r"([\t\r\n\v]+)")
_ORDINAL = re.compile(r"[0-9](?:st|nd|rd|th)")
_WORD = re.compile(r"[^\W\d_]{3}|[^\x00-\u2fff]{2}")
_BASE = re.compile(
    r"(?<![A-Za-z0-9])(?:[0-9][0-9.,]{0,20}|(?:[0-9][0-9.,]{0,15} ?)?(?:[A-Z]{1,3}[a-z]?|[ckm]?m|[a-z]))\Z"
)
_ONE_WORD = re.compile(r"\d\d|[a-z][A-Z]")  # the text layer would read a tag between these as a space
_WORD_END = re.compile(r"[A-Za-z\d]{1,40}\Z")
_USUAL_SHARE = 0.25  # of a paragraph's characters, for a style to count as its ordinary one


class Style(NamedTuple):
    """The formatting of a run. Runs with the same `look` differ only in what cannot be seen."""

    look: str = ""
    properties: Node | None = None
    is_raised: bool = False  # or lowered
    is_link: bool = False


@dataclass(slots=True, eq=False)
class Item:
    """Text in a style, or a code. A code is written as its `xml`, or as the text that it `holds`."""

    kind: Kind
    text: str = ""
    style: Style = Style()  # noqa: RUF009  (it is immutable)
    xml: tuple[Node | str, ...] = ()
    holds: tuple["Item", ...] = ()
    range: str = ""  # the name that a bookmark's or a comment's two marks share
    needs_words: bool = False  # a link with no words could not be clicked
    is_picture: bool = False  # it is a word only in the middle of a text

    def written(self, editor: Editor) -> str:
        return "".join([each if isinstance(each, str) else editor.xml(each) for each in self.xml])


def text_items(text: str, style: Style) -> Iterator[Item]:
    for at, piece in enumerate(_LAYOUT.split(text)):
        if piece:
            item = Item(Kind.TEXT, piece, style)
            yield Item(Kind.BREAK, holds=(item,)) if at % 2 else item


def _joined(items: Iterable[Item]) -> list[Item]:
    """Join neighbouring texts that look alike. The result holds copies of the texts."""
    groups: list[list[Item]] = []
    for item in items:
        last = groups[-1][0] if groups else None
        if last and item.kind is last.kind is Kind.TEXT and item.style.look == last.style.look:
            groups[-1].append(item)
        elif item.text or item.kind is not Kind.TEXT:
            groups.append([item])
    return [
        Item(Kind.TEXT, "".join([item.text for item in group]), group[0].style) if group[0].text else group[0]
        for group in groups
    ]


def _lift_raised(items: list[Item]) -> None:
    """All of 25 m² stays together, a raised note mark follows its word, and 1ˢᵗ is an ordinary word."""
    for at, item in enumerate(items):
        if not (item.text and item.style.is_raised) or _WORD.search(item.text):
            continue
        before = items[at - 1] if at else Item(Kind.HIDDEN)
        if _ORDINAL.fullmatch(before.text[-1:] + item.text.rstrip()):
            item.style = before.style
        elif base := _BASE.search(before.text, max(0, len(before.text) - 24)):
            items[at] = Item(Kind.WORD, holds=(replace(before, text=base[0]), item))
            before.text = before.text[: base.start()]
        else:
            items[at] = Item(Kind.HIDDEN, holds=(item,))


def _mend_words(items: list[Item]) -> None:
    """Move the start of a number or a name past the marks that cut it, as a tracked change of a year does."""
    before = None
    for item in items:
        if item.text:
            is_cut = before and _ONE_WORD.match(before.text[-1] + item.text[0])
            if before and is_cut and (start := _WORD_END.search(before.text, max(0, len(before.text) - 40))):
                before.text, item.text = before.text[: start.start()], start[0] + item.text
            before = item
        elif item.kind in (Kind.WORD, Kind.BREAK) or item.holds:
            before = None


def _pair_ranges(items: list[Item]) -> None:
    """A range goes around the translation of its words, if it nests among the paragraph's other pairs."""
    scopes: list[list[Item]] = [[]]
    waiting = 0
    for item in items:
        opened = scopes[-1]
        if item.kind is Kind.OPENING:
            scopes.append([])
        elif item.kind is Kind.CLOSING:
            waiting -= len(scopes.pop())
        elif item.range and item.range in (names := [mark.range for mark in opened]):
            at = names.index(item.range)
            opened[at].kind, item.kind = Kind.OPENING, Kind.CLOSING
            waiting -= len(opened) - at
            del opened[at:]
        elif item.range and waiting < _DEEPEST:
            opened.append(item)
            waiting += 1


def _core(items: list[Item]) -> tuple[int, int]:
    """The stretch that is translated: all but the marks at its edges, and the pairs around the whole."""
    closings, opened = {}, []
    for at, item in enumerate(items):
        if item.kind is Kind.OPENING:
            opened.append(at)
        elif item.kind is Kind.CLOSING:
            closings[opened.pop()] = at

    def is_edge(item: Item) -> bool:
        return item.kind in (Kind.HIDDEN, Kind.BREAK) or item.is_picture or item.text.isspace()

    start, end = 0, len(items)
    while True:
        if is_edge(items[start]):
            start += 1
        elif is_edge(items[end - 1]):
            end -= 1
        elif closings.get(start) == end - 1:
            start, end = start + 1, end - 1
        else:
            return start, end


def _ordinary_style(texts: list[Item]) -> Style:
    """The plainest of the styles that much of the text has. Words that a translation adds are given it."""
    sizes: Counter[str] = Counter()
    for item in texts:
        sizes[item.style.look] += len(item.text)
    usual = min(_USUAL_SHARE * sizes.total(), max(sizes.values()))
    styles = (item.style for item in texts)
    return min(styles, key=lambda style: (style.is_link, sizes[style.look] < usual, len(style.look)))


def _with_styles(items: list[Item]) -> tuple[Style, list[Item]]:
    """Give each pair the ordinary style of its text, and put a new pair around text in any other."""
    whole = Item(Kind.OPENING)
    texts: dict[Item, list[Item]] = {whole: []}
    scopes = [whole]
    for item in items:
        if item.kind is Kind.OPENING:
            scopes.append(item)
            texts[item] = []
        elif item.kind is Kind.CLOSING:
            scopes.pop()
        elif item.text:
            texts[scopes[-1]].append(item)
    every = _ordinary_style([item for item in items if item.text])
    for scope, own in texts.items():
        scope.style = _ordinary_style(own) if own else every
    styled: list[Item] = []
    span: Item | None = None
    for item in items:
        goes_on = item.kind is Kind.HIDDEN or item.text.isspace()
        if span and not goes_on and not (item.text and item.style.look == span.style.look):
            styled.append(Item(Kind.CLOSING))
            span = None
        if item.text and not span and not goes_on and item.style.look != scopes[-1].style.look:
            styled.append(span := Item(Kind.OPENING, style=item.style, needs_words=item.style.is_link))
        styled.append(item)
        if item.kind is Kind.OPENING:
            scopes.append(item)
        elif item.kind is Kind.CLOSING:
            scopes.pop()
    return whole.style, styled + ([Item(Kind.CLOSING)] if span else [])


class Paragraph:
    """`items` must hold a letter, and their pairs must nest."""

    def __init__(self, items: list[Item]) -> None:
        if len(items) > 1:
            _pair_ranges(items)
        start, end = _core(items)
        self._before, self._after = items[:start], items[end:]
        self._style, self._items = _with_styles(items[start:end])
        # A code's content is its place among the items.
        self._fragment = Fragment(
            Piece(item.kind, item.text or str(at)) for at, item in enumerate(self._items)
        )
        self.html = self._fragment.html

    @classmethod
    def of(cls, given: Iterable[Item]) -> "Paragraph | None":
        """Return None if there is nothing to translate."""
        items = _joined(given)
        if len(items) > 1:
            _lift_raised(items)
            _mend_words(items)
            items = _joined(items)
        return cls(items) if _WORDING.search("".join([item.text for item in items])) else None

    def translated(self, translation: str) -> list[Item]:
        """The whole paragraph, as texts in their styles and codes that have `xml`."""
        items, styles = [], [self._style]
        # Marks that are not paired keep their order, or a range might end before it starts.
        loose = (item for item in self._items if item.range and item.kind is Kind.HIDDEN)
        for piece in self._fragment.read(translation, lambda p: self._items[int(p.content)].needs_words):
            if piece.kind is Kind.TEXT:
                items.append(Item(Kind.TEXT, piece.content, styles[-1]))
                continue
            item = self._items[int(piece.content)]
            items.append(next(loose) if item.range and item.kind is Kind.HIDDEN else item)
            if piece.kind is Kind.OPENING:
                styles.append(item.style)
            elif piece.kind is Kind.CLOSING:
                styles.pop()
        whole = (each for item in (*self._before, *items, *self._after) for each in item.holds or (item,))
        return _joined(item for item in whole if item.text or item.xml)

    def plain(self, translation: str) -> str:
        return "".join([item.text for item in self.translated(translation)])


def text_entries(part: Part, nodes: Iterable[Node]) -> Iterator[Entry]:
    """The entries for elements that hold text with no formatting."""

    def entry(node: Node, paragraph: Paragraph) -> Entry:
        return Entry(part, paragraph.html, lambda e, new: e.set_content(node, escaped(paragraph.plain(new))))

    for node in nodes:
        if paragraph := Paragraph.of(text_items(node.text(), Style())):
            yield entry(node, paragraph)
