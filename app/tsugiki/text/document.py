"""Raw text to sentences, and their translations back to text."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from tsugiki.errors import InputError
from tsugiki.text.marked import MarkedText
from tsugiki.text.markup import split_markup
from tsugiki.text.passage import LETTER, Passage
from tsugiki.text.plain_text import lift_inline_marks, split_layout
from tsugiki.text.rendering import Rendering
from tsugiki.text.restoring import restore_plain
from tsugiki.text.scripts import CJK
from tsugiki.text.spans import is_plain
from tsugiki.text.width import fold_width

FORMATS = ("text", "html")
SOURCES = ("en", "ja", "zh")
TARGETS = ("en", "ja")

_SURROGATE = re.compile("[\ud800-\udfff]")
# One short sentence with no quotation in it.
_LONE_SENTENCE = {
    "en": re.compile(r"(?=.{1,200}\Z)[A-Za-z]++(?:(?:,? |['-])[A-Za-z]++){0,45}+[.!?]?"),
    "ja": re.compile(f"[{CJK}][{CJK}、]{{0,118}}+[。！？]?"),
    "zh": re.compile(f"[{CJK}][{CJK}、，]{{0,118}}+[。！？]?"),
}


class _LoneSentence(NamedTuple):
    """The commonest passage by far, which needs no reading."""

    text: str
    number: int
    source: str
    target: str
    escape: bool

    def write(self, renderings: Sequence[Rendering]) -> str:
        rendering = renderings[self.number]
        written = restore_plain(self.text, rendering, self.target)
        if written is None:
            written = Passage(self.text, self.source, self.target, []).write([rendering])
        return html.escape(written, quote=False) if self.escape else written


class Document(NamedTuple):
    """`sentences` are normalised and hold markers; `parts` is all that is needed to put them back."""

    sentences: list[str]
    parts: list[str | _LoneSentence | Passage]

    def write(self, renderings: Sequence[Rendering]) -> str:
        """Write the translation from one rendering for each sentence. It may be called again with others."""
        if len(renderings) != len(self.sentences):
            raise ValueError(f"{len(renderings)} renderings were given for {len(self.sentences)} sentences")
        return "".join([part if isinstance(part, str) else part.write(renderings) for part in self.parts])


def _is_lone_sentence(text: str, language: str) -> bool:
    return bool(_LONE_SENTENCE[language].fullmatch(text)) and is_plain(text, language)


def read_document(text: str, source: str, target: str, format: str = "text") -> Document:
    """Find the sentences of plain text or HTML."""
    if source not in SOURCES or target not in TARGETS:
        raise InputError(
            f"Cannot translate {source!r} into {target!r}. Sources: {', '.join(SOURCES)}. "
            f"Targets: {', '.join(TARGETS)}."
        )
    if format not in FORMATS:
        raise InputError(f"Unknown format {format!r}. Choose from: {', '.join(FORMATS)}.")
    if _is_lone_sentence(text, source):
        return Document([text], [_LoneSentence(text, 0, source, target, format == "html")])
    check_unicode(text)
    sentences: list[str] = []
    parts: list[str | _LoneSentence | Passage] = []

    def add_lone(content: str) -> None:
        parts.append(_LoneSentence(content, len(sentences), source, target, format == "html"))
        sentences.append(content)

    if format == "html":
        for run in split_markup(text):
            if isinstance(run, str):
                parts.append(run)
            elif _is_lone_sentence(run.raw, source):
                add_lone(run.raw)
            elif LETTER.search(run.text) or fold_width(run.text) != run.text:
                parts.append(
                    Passage(run.text, source, target, sentences, run.fixed, run.wrappers, escape=True)
                )
            else:
                parts.append(run.raw)
        return Document(sentences, parts)
    for piece, is_content in split_layout(text):
        if not is_content or not LETTER.search(piece):
            parts.append(fold_width(piece))
        elif _is_lone_sentence(piece, source):
            add_lone(piece)
        else:
            content, wrappers = lift_inline_marks(piece)
            parts.append(Passage(content, source, target, sentences, wrappers=wrappers))
    return Document(sentences, parts)


def check_unicode(text: str) -> None:
    """Refuse half of a surrogate pair, which JSON can carry and no encoding can."""
    if lone := _SURROGATE.search(text):
        raise InputError(
            f"The text holds a lone surrogate, U+{ord(lone[0]):04X}, at character {lone.start() + 1}. "
            "Send valid Unicode; the text may have been cut in the middle of an emoji."
        )


def split_sentences(text: str, language: str) -> list[str]:
    """Cut raw text into its sentences, as they were written. A quotation stays whole."""
    if _LONE_SENTENCE[language].fullmatch(text):
        return [text]
    sentences = []
    for piece, is_content in split_layout(text):
        if is_content:
            marked = MarkedText(piece, language, "ja" if language == "en" else "en")
            for start, end in marked.sentences(0, len(marked.text)):
                sentences.append(piece[marked.to_raw(start) : marked.to_raw(end)].strip())
    return sentences
