"""DeepL's `tag_handling`. Each tag is swapped for an HTML one that the text layer treats as is wanted."""

import html.entities
import re
from collections.abc import Iterator

from tsugiki.errors import InputError
from tsugiki.formats.common.wrapping import joint
from tsugiki.service.protocols.deepl.schemas import TranslateRequest
from tsugiki.text.reading.plain_text import enclosing_pair

_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<[!?][^>]*+>?"
    r"""|<(?P<closes>/)?(?P<name>[^\W\d][^\s/<>]*+)(?:=\s*+(?:"[^"]*+"?|'[^']*+'?)|[^<>])*+(?P<end>>)?"""
    r"|&(?P<entity>[^\W\d][\w.-]{0,40});|(?<![ \t])(?P<line_end>[ \t]*+[\r\n]\s*+)",
    re.S,
)
_PAIR = re.compile(enclosing_pair('<x id="[0-9]{1,9}"></x>'))
_BREAKS = frozenset(["br", "hr", "lb"])
# The stand-ins. To the text layer, an element that it does not know is a block unless it is among text.
_BLOCK, _INLINE, _EITHER, _NOUN, _KEPT_BLOCK, _BREAK = "div", "span", "element", "code", "pre", "br"
_BLANKS = re.compile(r"\s+")


def join_lines(text: str) -> str:
    """Join the lines of each paragraph of plain text."""

    def joined(blanks: re.Match[str]) -> str:
        before, after = (
            text[max(0, blanks.start() - 1) : blanks.start()],
            text[blanks.end() : blanks.end() + 1],
        )
        return joint(before, after) if before and after and blanks[0].count("\n") == 1 else blanks[0]

    return _BLANKS.sub(joined, text)


def _is_letter(character: str) -> bool:
    return character.isascii() and character.isalnum()


class Tagged:
    """`html` is the text to translate, and `restore` puts the tags back into its translation."""

    def __init__(self, text: str, asked: TranslateRequest) -> None:
        self._text, self._asked, self._is_xml = text, asked, asked.tag_handling == "xml"
        self._ignored, self._splitting, self._inline = (
            frozenset(map(self._folded, names))
            for names in (asked.ignore_tags, asked.splitting_tags, asked.non_splitting_tags)
        )
        self._splits_lines = asked.split_sentences == "1" or (self._is_xml and not asked.split_sentences)
        self._originals: list[str] = []
        # An attribute that the text lacks. Its ending tells the text layer that a <br> is never a mere wrap.
        self._mark = "z" * (1 + max(map(len, re.findall("z+", text)), default=0)) + "-id="
        is_plain_html = not (
            self._is_xml or self._splits_lines or self._ignored | self._splitting | self._inline
        )
        self.html = text if is_plain_html else "".join(self._pieces())

    def _folded(self, name: str) -> str:
        return name if self._is_xml else name.lower()

    def _stand_in(self, original: str, name: str, shape: str = "<{}>") -> str:
        self._originals.append(original)
        return shape.format(f"{name} {self._mark}{len(self._originals) - 1} ")

    def _end_of(self, opening: re.Match[str], tokens: Iterator[re.Match[str]]) -> int:
        """Pass over an element's content."""
        name, depth = self._folded(opening["name"]), 1
        for token in tokens:
            if token["end"] and self._folded(token["name"]) == name and not token[0].endswith("/>"):
                depth += -1 if token["closes"] else 1
                if not depth:
                    return token.end()
        raise InputError(f"Tag handling failed: <{name[:40]}> is among 'ignore_tags', but is never closed.")

    def _whole(self, name: str, start: int, end: int) -> str:
        """Stand in for something that comes back as it is. Where it stands as a word does, it is a noun."""
        text, original = self._text, self._text[start:end]
        if name in self._splitting:
            return self._stand_in(original, _KEPT_BLOCK, "<{}/>")
        if name in _BREAKS:
            return self._stand_in(original, _BREAK)
        before, after = text[max(0, start - 1) : start], text[end : end + 1]
        touches_word = name not in self._ignored and any(map(_is_letter, (before, after)))
        is_anchor = touches_word or (before in tuple(".!?。！？") and not after.strip("< \r\n"))
        return self._stand_in(original, _INLINE if is_anchor else _NOUN, "<{}/>")

    def _tag(self, token: re.Match[str], name: str) -> str:
        if name in self._splitting or name in self._inline:
            kind = _BLOCK if name in self._splitting else _INLINE
        elif self._is_xml:
            kind = _EITHER if self._asked.outline_detection else _INLINE
        else:
            return token[0]
        return self._stand_in(token[0], kind, "</{}>" if token["closes"] else "<{}>")

    def _pieces(self) -> Iterator[str]:
        text, at, tokens = self._text, 0, _TOKEN.finditer(self._text)
        for token in tokens:
            start, end = token.span()
            yield text[at:start]
            name = self._folded(token["name"]) if token["end"] else ""
            is_empty = name and not token["closes"] and token[0].endswith("/>")
            if name == "x" and (pair := _PAIR.match(text, start)):
                next(later for later in tokens if later.end() == pair.end())
                end = pair.end()
                yield self._stand_in(text[start : pair.start("text")], _INLINE) + pair["text"]
                yield self._stand_in(text[pair.end("text") : end], _INLINE, "</{}>")
            elif name in self._ignored and not token["closes"]:
                end = end if is_empty else self._end_of(token, tokens)
                yield self._whole(name, start, end)
            elif (
                self._is_xml
                and name
                and not token["closes"]
                and (is_empty or text.startswith(f"</{name}>", end))
            ):
                end = end if is_empty else next(tokens).end()
                yield self._whole(name, start, end)
            elif name:
                yield self._tag(token, name)
            elif token["line_end"] and self._splits_lines:
                yield self._stand_in(token[0], _BREAK)
            elif self._is_xml and token["entity"] and f"{token['entity']};" not in html.entities.html5:
                yield self._stand_in(token[0], _NOUN, "<{}/>")
            else:
                yield token[0]
            at = end
        yield text[at:]

    def restore(self, translation: str) -> str:
        if not self._originals:
            return translation
        stand_in = rf"</?[a-z]+ {self._mark}([0-9]+) /?>"
        return re.sub(stand_in, lambda found: self._originals[int(found[1])], translation)
