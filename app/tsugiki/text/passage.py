"""One line or paragraph: the sentences in it, what stands between them, and writing it anew."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tsugiki.text.markers import LITERAL, ORDERED
from tsugiki.text.reading.capitals import in_small_letters
from tsugiki.text.reading.edits import Edit, Role
from tsugiki.text.reading.marked import MarkedText
from tsugiki.text.reading.placeholders import is_unnumbered
from tsugiki.text.reading.quotes import is_quote, target_marks
from tsugiki.text.reading.sentences import DIVIDER, EMOJI, LETTER, ORNAMENT, PARTICLE, label_end
from tsugiki.text.rendering import Rendering
from tsugiki.text.spacing import ENGLISH_MARKS, STRAIGHT_QUOTES
from tsugiki.text.wording import TermSite, Wording
from tsugiki.text.writing.enclosing import Word, Wrapper, enclose
from tsugiki.text.writing.imitating import imitate
from tsugiki.text.writing.recalling import Recaller
from tsugiki.text.writing.restoring import Filling, restore

MOST_RECALLED = 8  # sentences in a row that are looked up as one unit, short of the whole passage

_DECORATION = f"{ORNAMENT}{EMOJI}{DIVIDER} "
_LEADING = re.compile(rf"(?:[{_DECORATION}~～・…:：;；,，、–—―-]|\.{{2,}}+)++")
_TRAILING_BACKWARDS = re.compile(rf"(?:[{_DECORATION}~～…]|\.{{2,}}+|[–—-]++ )++")
_PARTICLE = re.compile(PARTICLE)
_AS_MARKERS = str.maketrans(dict.fromkeys(ORNAMENT + EMOJI + DIVIDER, LITERAL))
_KEPT_IN_ENGLISH = ENGLISH_MARKS | {ord("・"): "•"}


class _Kept(NamedTuple):
    """Text with nothing to translate."""

    start: int
    end: int
    is_decoration: bool


class _Quotation(NamedTuple):
    """Sentences that a pair of marks encloses whole."""

    start: int
    end: int
    parts: list["_Part"]


class _Sentence(NamedTuple):
    start: int
    end: int
    number: int  # among the document's sentences
    text: str  # with the capitals that it came with
    offsets: list[int]  # in the passage, of each character of `text`
    inner: dict[int, list["_Part"]]  # quotations of several sentences, each one marker in `text`


class _Recalled(NamedTuple):
    """One sentence or several that the memory holds."""

    start: int
    end: int
    words: list[Word]


_Part = _Kept | _Quotation | _Sentence | _Recalled


class Passage:
    """Reads `raw`, adding its sentences to `sentences`. Offsets in `fixed` and `wrappers` are in `raw`."""

    def __init__(
        self,
        raw: str,
        source: str,
        target: str,
        sentences: list[str],
        fixed: Sequence[Edit] = (),
        wrappers: Sequence[Wrapper] = (),
        escape: bool = False,
        wording: Wording | None = None,
    ) -> None:
        self._raw, self._target, self._escape = raw, target, escape
        self._sentences: list[_Sentence] = []
        self.examples: Mapping[
            int, Sequence[str]
        ] = {}  # for some sentences, translations whose marks they take
        glossary, memory, self._matches = wording or (None, None, [])
        self._marked = MarkedText(raw, source, target, fixed, glossary)
        self._recaller = Recaller(raw, self._marked, memory) if memory else None
        self._wrappers = [self._moved(wrapper) for wrapper in wrappers]
        self.terms: dict[int, list[TermSite]] = {}  # by the number of their sentence
        known = len(sentences) + len(self._matches)
        self._parts = self._read(self._marked.sentences(0, len(self._marked.text)), sentences)
        self._is_translated = len(sentences) + len(self._matches) > known

    def _moved(self, wrapper: Wrapper) -> Wrapper:
        start = self._marked.from_raw(wrapper.start, False)
        end = self._marked.from_raw(wrapper.end, True) if wrapper.end > wrapper.start else start
        return Wrapper(start, end, wrapper.opening, wrapper.closing, list(map(self._moved, wrapper.children)))

    def _read(self, ranges: list[tuple[int, int]], sentences: list[str]) -> list[_Part]:
        parts: list[_Part] = []
        at = 0
        while at < len(ranges):
            count, read = self._recall(ranges, at, len(sentences))
            parts += read or self._read_labelled(*ranges[at], sentences)
            at += count
        return parts

    def _recall(self, ranges: list[tuple[int, int]], at: int, place: int) -> tuple[int, list[_Part]]:
        """Find the longest run of sentences from `at` that the memory holds, and say how many they are."""
        if not self._recaller:
            return 1, []
        left = len(ranges) - at
        whole = [left] if at == 0 and left > MOST_RECALLED else []
        for count in [*whole, *range(min(left, MOST_RECALLED), 0, -1)]:
            start, end = ranges[at][0], ranges[at + count - 1][1]
            for first, last in dict.fromkeys([(start, end), self._undecorated(start, end)]):
                low = bisect_right(self._wrappers, first, key=lambda wrapper: wrapper.end)
                high = bisect_left(self._wrappers, last, key=lambda wrapper: wrapper.start)
                if first < last and (found := self._recaller.recall(first, last, self._wrappers[low:high])):
                    self._matches.append((place, found[0]))
                    return count, self._decorated(_Recalled(first, last, found[1]), start, end)
        return 1, []

    def _undecorated(self, start: int, end: int) -> tuple[int, int]:
        shape = self._marked.shape
        leading = _LEADING.match(shape, start, end)
        first = leading.end() if leading else start
        if leading and shape[first - 1] == EMOJI and _PARTICLE.match(shape, first):
            first -= 1  # 🍕が好き
        trailing = _TRAILING_BACKWARDS.match(shape[first:end][::-1])
        return first, end - trailing.end() if trailing else end

    def _decorated(self, part: _Part, start: int, end: int) -> list[_Part]:
        """Put `part` between what else stands in `start:end`."""
        shape, parts = self._marked.shape, [part]
        if part.start > start:
            parts.insert(0, _Kept(start, start + len(shape[start : part.start].rstrip(" ")), True))
        if part.end < end:
            parts.append(_Kept(end - len(shape[part.end : end].lstrip(" ")), end, True))
        return parts

    def _read_labelled(self, start: int, end: int, sentences: list[str]) -> list[_Part]:
        """Read each label of "Error: disk: no space" as a sentence, and then the rest."""
        marked, parts = self._marked, []
        while colon := label_end(marked.shape, *self._undecorated(start, end), marked.pairs, marked.language):
            parts += self._read_range(start, colon, sentences)
            start = end - len(marked.shape[colon:end].lstrip(" "))
        return parts + self._read_range(start, end, sentences)

    def _read_range(self, start: int, end: int, sentences: list[str]) -> list[_Part]:
        shape, spans = self._marked.shape, self._marked.spans
        first, last = self._undecorated(start, end)
        # A term alone is its own translation. With marks around it, it is a sentence.
        if not LETTER.search(shape, start, end) and not (
            last - first > 1 and any(at in spans and spans[at].role is Role.TERM for at in range(first, last))
        ):
            return [_Kept(start, end, not shape[start:end].strip(_DECORATION))]
        if self._marked.pairs.get(first) == last - 1:
            inner = self._read(self._marked.sentences(first + 1, last - 1), sentences)
            return self._decorated(_Quotation(first, last, inner), start, end)
        return self._decorated(self._read_sentence(first, last, sentences), start, end)

    def _read_sentence(self, start: int, end: int, sentences: list[str]) -> _Sentence:
        shape, pairs = self._marked.shape, self._marked.pairs
        number = len(sentences)
        sentences.append("")
        characters: list[str] = []
        offsets: list[int] = []
        inner: dict[int, list[_Part]] = {}
        at = start
        while at < end:
            if shape[at] != " " or shape[at - 1] != " ":
                characters.append(shape[at])
                offsets.append(at)
            if at in pairs and len(ranges := self._marked.sentences(at + 1, pairs[at])) > 1:
                inner[len(characters)] = self._read(ranges, sentences)
                characters.append(LITERAL)
                offsets.append(at + 1)
                at = pairs[at]
            else:
                at += 1
        for at in self._ordered(characters, offsets, inner):
            characters[at] = ORDERED
        text = "".join(characters).translate(_AS_MARKERS)
        sentences[number] = in_small_letters(text) if self._marked.language == "en" else text
        if sites := self._term_sites(offsets, inner):
            self.terms[number] = sites
        self._sentences.append(_Sentence(start, end, number, text, offsets, inner))
        return self._sentences[-1]

    def _term_sites(self, offsets: list[int], inner: Container[int]) -> list[TermSite]:
        spans, sites = self._marked.spans, []
        for at, offset in enumerate(offsets if spans else ()):
            if offset in spans and spans[offset].written and at not in inner:
                start, end = (edge - offset + at for edge in self._marked.edit_around(offset))
                sites.append(TermSite(start, end, at, spans[offset].written, spans[offset].output))
        return sites

    def _ordered(self, characters: list[str], offsets: list[int], inner: Container[int]) -> list[int]:
        """The markers of a sentence that must keep their order, since a program fills them in that order."""
        spans, pairs = self._marked.spans, self._marked.pairs
        ordered: list[int] = []
        in_tag = False
        for at, character in enumerate(characters if spans else ()):
            if character == LITERAL:
                offset = offsets[at]
                held = range(offset, pairs[offset - 1]) if at in inner else [offset]
                outputs = [spans[place].output for place in held if place in spans]
                if any(map(is_unnumbered, outputs)) or (in_tag and outputs and outputs[0].startswith("</")):
                    ordered.append(at)
                    in_tag = in_tag or outputs[0].startswith("<")
        return ordered if len(ordered) > 1 else []

    def originals(self) -> Iterator[tuple[int, str]]:
        """Yield each sentence's number, and its text as it was written."""
        for start, end, number, *_ in self._sentences:
            yield number, self._raw[self._marked.to_raw(start) : self._marked.to_raw(end)]

    def unquoted(self, parts: Sequence[_Part] | None = None) -> Iterator[int]:
        """Yield the numbers of the sentences that are in no quotation. Brackets do not quote."""
        for part in self._parts if parts is None else parts:
            if isinstance(part, _Quotation) and not is_quote(self._marked.shape[part.start]):
                yield from self.unquoted(part.parts)
            elif isinstance(part, _Sentence):
                yield part.number
                for at, inner in part.inner.items():
                    if not is_quote(part.text[at - 1]):
                        yield from self.unquoted(inner)

    def write_apart(self, renderings: Sequence[Rendering]) -> Iterator[tuple[int, str]]:
        """Yield each sentence's number and its translation, without the tags around its words."""
        for sentence in self._sentences:
            first, *words = self._write_sentence(sentence, renderings, False, True) or [Word("")]
            yield sentence.number, first.text + "".join(word.gap + word.text for word in words)

    def write(self, renderings: Sequence[Rendering]) -> str:
        words = self._write_parts(self._parts, renderings, False)
        if self._escape:
            for word in words:
                word.text = word.text if word.markup else html.escape(word.text, quote=False)
        if not self._wrappers:
            return "".join(word.gap + word.text for word in words)
        output = []
        for word, marks in zip([*words, Word("")], enclose(words, self._wrappers), strict=True):
            # The space goes after the tags that close, and before those that open around the word.
            closed = max((at + 1 for at, (_, opens) in enumerate(marks) if not opens), default=0)
            tags = [tag for tag, _ in marks]
            output += [*tags[:closed], word.gap, *tags[closed:], word.text]
        return "".join(output)

    def _write_parts(self, parts: list[_Part], renderings: Sequence[Rendering], quoted: bool) -> list[Word]:
        words: list[Word] = []
        for at, part in enumerate(parts):
            previous = parts[at - 1] if at else None
            if isinstance(part, _Kept):
                written = self._write_kept(part)
            elif isinstance(part, _Recalled):
                written = list(map(replace, part.words))  # copies, since writing changes them
            elif isinstance(part, _Quotation):
                written = self._write_quotation(part, renderings, quoted)
            else:
                goes_on = bool(words) and words[-1].text in (",", ";")
                written = self._write_sentence(part, renderings, quoted, not goes_on)
            if written and words and previous:
                written[0].gap = self._gap(previous, part, words[-1].text)
            words += written
        return words

    def _gap(self, previous: _Part, part: _Part, last_word: str) -> str:
        shape = self._marked.shape
        as_it_was = " " if previous.end < part.start else ""
        if not self._is_translated or (isinstance(part, _Kept) and part.is_decoration):
            return as_it_was
        if isinstance(previous, _Kept) and previous.is_decoration:
            after_emoji = self._target == "en" and shape[previous.end - 1] == EMOJI and previous.start > 0
            return " " if after_emoji else as_it_was
        if self._target == "en":
            return " "
        return "" if last_word.endswith(tuple("。、！？：」』）")) else as_it_was

    def _span_word(self, at: int) -> Word:
        span = self._marked.spans[at]
        return Word(span.output, [(at, at + 1)], True, span.markup)

    def _write_kept(self, part: _Kept) -> list[Word]:
        words = []
        for at in range(part.start, part.end):
            character = self._marked.text[at]
            if at in self._marked.spans:
                words.append(self._span_word(at))
            elif self._is_translated and self._target == "en":
                words.append(Word(character.translate(_KEPT_IN_ENGLISH), [(at, at + 1)]))
            elif (
                self._is_translated
                and character == "."
                and at == part.end - 1
                and at - 1 in self._marked.spans
            ):
                words.append(Word("。", [(at, at + 1)]))
            else:
                words.append(Word(character, [(at, at + 1)]))
        return words

    def _write_quotation(self, part: _Quotation, renderings: Sequence[Rendering], quoted: bool) -> list[Word]:
        mark = self._marked.shape[part.start]
        opening, closing = list(target_marks(mark, self._target, quoted).translate(STRAIGHT_QUOTES))
        words = self._write_parts(part.parts, renderings, quoted or is_quote(mark))
        if closing == "」" and words and words[-1].text == "。":
            words.pop()  # Japanese leaves out the stop before a closing quote
        return [
            Word(opening, [(part.start, part.start + 1)]),
            *words,
            Word(closing, [(part.end - 1, part.end)]),
        ]

    def _write_sentence(
        self, sentence: _Sentence, renderings: Sequence[Rendering], quoted: bool, capital: bool
    ) -> list[Word]:
        offsets, fillings, rendering = sentence.offsets, {}, renderings[sentence.number]
        for at, offset in enumerate(offsets):
            if at in sentence.inner:
                in_quote = quoted or is_quote(sentence.text[at - 1])
                fillings[at] = Filling(self._write_parts(sentence.inner[at], renderings, in_quote), True)
            elif offset in self._marked.spans and at not in rendering.spelled:
                fillings[at] = Filling([self._span_word(offset)])
        words = []
        home = (sentence.start, sentence.end)
        for word, filling in restore(sentence.text, rendering, fillings, self._target, quoted, capital):
            if filling:
                filling.words[0].gap = word.gap
                if not filling.is_quotation:
                    filling.words[0].home = home
                words += filling.words
            else:
                word.origins = [(offsets[start], offsets[end - 1] + 1) for start, end in word.origins]
                word.home = home
                words.append(word)
        if examples := self.examples.get(sentence.number):
            imitate(words, examples)
        return words
