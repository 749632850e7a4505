"""Raw text to sentences, and their translations back to text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tsugiki.errors import InputError, check_choice
from tsugiki.text.icu.branches import Message
from tsugiki.text.icu.finding import with_messages
from tsugiki.text.icu.syntax import HEAD
from tsugiki.text.passage import Passage
from tsugiki.text.reading.edits import Edit
from tsugiki.text.reading.marked import MarkedText
from tsugiki.text.reading.markup import MAX_DEPTH, Run, split_markup
from tsugiki.text.reading.plain_text import lift_inline_marks, split_layout
from tsugiki.text.reading.sentences import LETTER
from tsugiki.text.reading.width import fold_width
from tsugiki.text.rendering import Rendering
from tsugiki.text.wording import ExactMatch, Terms, TermSite, Units, Wording
from tsugiki.text.writing.enclosing import Wrapper
from tsugiki.text.writing.recalling import as_markup, obeys

FORMATS = ("text", "html")
SOURCES = ("en", "ja", "zh")
TARGETS = ("en", "ja")

_SURROGATE = re.compile("[\ud800-\udfff]")


class _Branches(NamedTuple):
    """An ICU message, with the parts of each of its texts."""

    message: Message
    texts: list[list["_Part"]]

    def write(self, renderings: Sequence[Rendering]) -> str:
        return self.message.write([_written(parts, renderings) for parts in self.texts])

    def unquoted(self) -> Iterator[int]:
        for parts in self.texts:
            yield from (number for part in parts if not isinstance(part, str) for number in part.unquoted())


_Part = str | Passage | _Branches


def _written(parts: list[_Part], renderings: Sequence[Rendering]) -> str:
    return "".join([part if isinstance(part, str) else part.write(renderings) for part in parts])


def _passages(parts: list[_Part]) -> Iterator[Passage]:
    for part in parts:
        if isinstance(part, Passage):
            yield part
        elif isinstance(part, _Branches):
            for text in part.texts:
                yield from _passages(text)


class Document(NamedTuple):
    """`sentences` are normalised and hold markers; `parts` is all that is needed to put them back."""

    sentences: list[str]
    parts: list[_Part]
    # What the memory translated, each with the number of `sentences` before it. They are not in `sentences`.
    matches: Sequence[tuple[int, ExactMatch]] = ()

    def write(self, renderings: Sequence[Rendering]) -> str:
        """Write the translation from one rendering for each sentence. It may be called again with others."""
        if len(renderings) != len(self.sentences):
            raise ValueError(f"{len(renderings)} renderings were given for {len(self.sentences)} sentences")
        return _written(self.parts, renderings)

    def write_apart(self, renderings: Sequence[Rendering]) -> list[str]:
        """Write each of `sentences` alone."""
        written = (one for passage in _passages(self.parts) for one in passage.write_apart(renderings))
        return [text for _, text in sorted(written)]

    def originals(self) -> list[str]:
        """Return each of `sentences` as it was written."""
        return [text for _, text in sorted(one for part in _passages(self.parts) for one in part.originals())]

    def imitate(self, examples: Mapping[int, Sequence[str]]) -> None:
        """From now on, write the sentences of these numbers with the marks and spaces of their examples."""
        for passage in _passages(self.parts):
            passage.examples = examples

    def unquoted(self) -> list[list[int]]:
        """Return, for each line or paragraph, the numbers of its sentences that are in no quotation."""
        return [list(part.unquoted()) for part in self.parts if not isinstance(part, str)]

    def terms(self) -> list[tuple[int, list[TermSite]]]:
        """Return the number of each sentence that has a glossary's terms, and where they are."""
        return [item for part in self.parts if isinstance(part, Passage) for item in part.terms.items()]

    def explanations(self, of_sentences: Sequence[dict[str, Any] | None]) -> list[dict[str, Any]]:
        """Put the exact matches' explanations in their places among those of `sentences`."""
        recalled = [(place, match.explanation()) for place, match in self.matches]
        merged = sorted([*recalled, *enumerate(of_sentences)], key=lambda entry: entry[0])
        return [explanation for _, explanation in merged if explanation]


class _Reader:
    def __init__(self, source: str, target: str, wording: Wording, escape: bool) -> None:
        self.source, self.target, self.wording, self.escape = source, target, wording, escape
        self.document = Document([], [], wording.matches)

    def _match(self, raw: str, text: str) -> ExactMatch | None:
        """Look up a whole passage with its tags, as a memory of marked-up strings has it."""
        glossary, memory, _ = self.wording
        match = memory.find(raw) if memory else None
        if match and glossary:
            spans = MarkedText(text, self.source, self.target, glossary=glossary).spans
            return match if obeys(match, list(spans.values())) else None
        return match

    def add(self, raw: str, text: str, fixed: Sequence[Edit], wrappers: Sequence[Wrapper]) -> None:
        """Add a passage. `text` is `raw` without the tags that became `fixed` and `wrappers`."""
        sentences, parts, _ = self.document
        glossary, memory, matches = self.wording
        match = self._match(raw, text) if fixed or wrappers else None
        if match and (written := as_markup(match) if self.escape else match.translation):
            matches.append((len(sentences), match))
            parts.append(written)
            return
        is_own = (glossary and any(glossary.find(text, self.source))) or (memory and memory.find(text))
        if (
            is_own
            or LETTER.search(text if self.escape else raw)
            or (self.escape and fold_width(text) != text)
        ):
            parts.append(
                Passage(text, self.source, self.target, sentences, fixed, wrappers, self.escape, self.wording)
            )
        else:
            parts.append(raw if self.escape else fold_width(raw))

    def _pieces(self, text: str, max_depth: int) -> Iterator[str | Run]:
        if self.escape:
            yield from split_markup(text, max_depth)
            return
        for piece, is_content in split_layout(text):
            if is_content:
                content, wrappers = lift_inline_marks(piece)
                yield Run(piece, content, [], wrappers)
            else:
                yield piece

    def _branch(self, text: str, max_depth: int) -> list[_Part]:
        """Read one text of a message. Its sentences join the document's, and its parts are kept apart."""
        parts = self.document.parts
        start = len(parts)
        self.read(text, max_depth, finds_messages=False)
        own, parts[start:] = parts[start:], []
        return own

    def read(self, text: str, max_depth: int, finds_messages: bool = True) -> None:
        sentences, parts, _ = self.document
        pieces = self._pieces(text, max_depth)
        for piece in with_messages(text, pieces) if finds_messages and HEAD.search(text) else pieces:
            if isinstance(piece, str):
                parts.append(piece)
            elif isinstance(piece, Run):
                self.add(*piece)
            elif not self.escape and (match := self._match(piece[0], piece[0])) and match.source == piece[0]:
                self.wording.matches.append((len(sentences), match))
                parts.append(match.translation)
            else:
                message = Message(*piece, self.source, self.target)
                parts.append(_Branches(message, [self._branch(each, max_depth) for each in message.texts]))


def read_document(
    text: str,
    source: str,
    target: str,
    format: str = "text",
    glossary: Terms | None = None,
    memory: Units | None = None,
    max_depth: int = MAX_DEPTH,
) -> Document:
    """Find the sentences of plain text or HTML that `memory` lacks, with `glossary`'s terms as spans."""
    check_choice("source language", source, SOURCES)
    check_choice("target language", target, TARGETS)
    check_choice("format", format, FORMATS)
    check_unicode(text)
    reader = _Reader(source, target, Wording(glossary, memory, []), format == "html")
    reader.read(text, max_depth)
    return reader.document


def check_unicode(text: str) -> None:
    """Refuse half of a surrogate pair, which JSON can carry and no encoding can."""
    if lone := _SURROGATE.search(text):
        raise InputError(
            f"The text holds a lone surrogate, U+{ord(lone[0]):04X}, at character {lone.start() + 1}. "
            "Send valid Unicode; the text may have been cut in the middle of an emoji."
        )


def split_sentences(text: str, language: str) -> list[str]:
    """Cut raw text into its sentences, as they were written. A quotation stays whole."""
    sentences = []
    for piece, is_content in split_layout(text):
        if is_content:
            marked = MarkedText(piece, language, "ja" if language == "en" else "en")
            for start, end in marked.sentences(0, len(marked.text)):
                sentences.append(piece[marked.to_raw(start) : marked.to_raw(end)].strip())
    return sentences
