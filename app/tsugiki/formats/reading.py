"""A file's texts, and the file again with their translations."""

import codecs
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import PurePath

from tsugiki.corpus.files import decode_text
from tsugiki.errors import InputError, check_choice
from tsugiki.formats.gettext import read_catalogue
from tsugiki.formats.markdown import read_markdown
from tsugiki.formats.parts import Part, Slot, Text
from tsugiki.formats.subtitles import read_subtitles
from tsugiki.formats.wrapping import unwrap
from tsugiki.formats.xliff import read_xliff
from tsugiki.text.document import TARGETS
from tsugiki.text.reading.plain_text import stretches

_XML_ENCODING = re.compile(r"""\A(<\?xml[^>]{0,100}?encoding\s*=\s*["'])(?!utf-8)[\w.-]+""", re.I)
_META_CHARSET = re.compile(r"""(<meta\s[^<>]{0,200}?charset\s*=\s*["']?+)(?!utf-8)[\w.-]+""", re.I)
_PAGE_LANGUAGE = re.compile(r"""(<html\s[^<>]{0,500}?(?<![\w:-])lang\s*=\s*["']?)[\w-]+""", re.I)
_DECLARATION = re.compile(
    rb"""(?:\A<\?xml|<meta|"Content-Type:)\s[^<>\n]*?(?:encoding|charset)\s*=\s*["']?([\w-]+)""", re.I
)
_STRETCH = 50_000  # characters of plain text
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def _read_plain(content: str, source: str, target: str) -> list[Part]:
    return [Slot([Text(stretch, "text")], str) for stretch in stretches(unwrap(content), _STRETCH)]


def _read_page(content: str, source: str, target: str) -> list[Part]:
    content = _META_CHARSET.sub(r"\g<1>utf-8", content)
    return [Slot([Text(_PAGE_LANGUAGE.sub(rf"\g<1>{target}", content, count=1), "html")], str)]


_READERS: dict[str, Callable[[str, str, str], Iterable[Part]]] = {
    ".txt": _read_plain,
    **dict.fromkeys([".md", ".markdown"], lambda content, *_: read_markdown(content)),
    **dict.fromkeys([".html", ".htm"], _read_page),
    ".srt": lambda content, *_: read_subtitles(content, is_vtt=False),
    ".vtt": lambda content, *_: read_subtitles(content, is_vtt=True),
    **dict.fromkeys([".po", ".pot"], read_catalogue),
    **dict.fromkeys([".xliff", ".xlf"], read_xliff),
}
SUFFIXES = tuple(_READERS)


class TranslatableFile:
    def __init__(self, parts: Iterable[Part], encoding: str) -> None:
        self._parts, self._encoding = list(parts), encoding
        self.texts = [text for part in self._parts if isinstance(part, Slot) for text in part.texts]

    def write(self, translations: Sequence[str]) -> bytes:
        """Return the file, as UTF-8, given a translation of each of `texts` in that text's format."""
        if len(translations) != len(self.texts):
            raise ValueError(f"{len(translations)} translations were given for {len(self.texts)} texts")
        given = iter(translations)
        written = (p if isinstance(p, str) else p.write(*islice(given, len(p.texts))) for p in self._parts)
        return "".join(written).encode(self._encoding)

    def by_format(self) -> dict[str, list[str]]:
        """The distinct texts of each format."""
        groups: dict[str, list[str]] = {}
        for text, format in dict.fromkeys(self.texts):
            groups.setdefault(format, []).append(text)
        return groups


def read_file(name: str, content: bytes, source: str, target: str) -> TranslatableFile:
    """The end of `name` gives the format. `source` may be "auto": only bilingual files are checked by it."""
    suffix = PurePath(name).suffix.lower()
    if suffix not in _READERS:
        raise InputError(
            f"Cannot translate {name[:200]!r}. Its name must end in one of: {', '.join(SUFFIXES)}."
        )
    check_choice("target language", target, TARGETS)
    reader = _READERS[suffix]
    # In prose, a declaration is an example, and says nothing of the file that it stands in.
    declares = reader in (_read_page, read_catalogue, read_xliff)
    declared = _DECLARATION.search(content, 0, 4096) if declares else None
    text = decode_text(content, name, declared[1].decode() if declared else "").removeprefix("\ufeff")
    if "\0" in text:
        raise InputError(f"{name} holds a NUL character, so it is not a text file.")
    text = _XML_ENCODING.sub(r"\g<1>UTF-8", text) if declares else text
    # A file that needed a byte-order mark to be read rightly still does, but gettext refuses one.
    is_marked = content.startswith(_BYTE_ORDER_MARKS) and reader is not read_catalogue
    try:
        return TranslatableFile(reader(text, source, target), "utf-8-sig" if is_marked else "utf-8")
    except InputError as error:
        raise InputError(f"{name}{',' if str(error).startswith('line ') else ':'} {error}") from error
