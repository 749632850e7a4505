"""How a published network spells: raw text, cut by its own SentencePiece models.

It has never seen our markers, so each is replaced by a stand-in that networks copy: a number or a code.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import count

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.sentence import Sentence
from tsugiki.backends.backend import Unit
from tsugiki.backends.neural.network import Pieces
from tsugiki.backends.neural.spelling import Read, Spelt
from tsugiki.core.arrays import NONE
from tsugiki.text.markers import LITERAL, MARKERS, NUMBER, YEAR
from tsugiki.text.reading.width import fold_width
from tsugiki.text.spacing import detokenize

_WORD_START = "▁"


def _stand_ins(marker: str) -> Iterator[str]:
    if marker == YEAR:
        return map(str, count(1973))
    if marker == NUMBER:
        return map(str, count(217, 2))  # too small for a thousands separator, and for a year
    return (f"ZX{number}Q" for number in count(1))


def _piece_offsets(pieces: Pieces, text: str) -> list[int]:
    """Return where in the text each piece starts. One that was normalised is taken to follow the last."""
    offsets, at = [], 0
    for piece in pieces:
        letters = piece.lstrip(_WORD_START)
        found = text.find(letters, at, at + len(letters) + 4)
        offsets.append(max(found, at))
        at = at if found < 0 else found + len(letters)
    return offsets


class PublishedText:
    def __init__(
        self, source_model: bytes, target_model: bytes, target: str, frame: tuple[Pieces, Pieces]
    ) -> None:
        """`frame` holds the pieces that the network expects before a source and after it."""
        from sentencepiece import SentencePieceProcessor

        self._source = SentencePieceProcessor(model_proto=source_model)
        self._target = SentencePieceProcessor(model_proto=target_model)
        self._language, self._tokenizer, self._frame = target, Analyzer(target), frame

    def source(self, sentence: Sentence, tags: Sequence[str], similar: Unit | None) -> Spelt:
        supplies = {marker: _stand_ins(marker) for marker in (YEAR, NUMBER, LITERAL)}
        names = {
            at: next(name for name in supplies.get(word, supplies[LITERAL]) if name not in sentence.text)
            for at, word in enumerate(sentence.words)
            if word in MARKERS
        }
        text, starts, spoken, done = "", [], [], 0
        for at, (start, end) in enumerate(zip(sentence.starts, sentence.ends, strict=True)):
            if start < end:
                text += sentence.text[done:start]
                text += " " if at in names and text[-1:].isascii() and text[-1:].isalnum() else ""
                starts.append(len(text))
                spoken.append(at)
                text, done = text + names.get(at, sentence.text[start:end]), end
        pieces, (before, after) = self._source.encode(text, out_type=str), self._frame
        tokens = [spoken[max(0, bisect_right(starts, at) - 1)] for at in _piece_offsets(pieces, text)]
        return Spelt(
            [*before, *pieces, *after], [*[NONE] * len(before), *tokens, *[NONE] * len(after)], names
        )

    def target(self, words: Sequence[str]) -> Pieces:
        return self._target.encode(detokenize(list(words), self._language), out_type=str)

    def read(self, pieces: Pieces, source: Spelt) -> Read:
        # Pieces that were copied from the source, and that the target's model lacks, keep their word starts.
        text = fold_width(self._target.decode(pieces)).replace(_WORD_START, " ")
        offsets = _piece_offsets([fold_width(piece) for piece in pieces], text)
        names = "|".join(source.names.values()) or "(?!)"
        found = {one.start(): one[0] for one in re.finditer(f"(?<![0-9])(?:{names})(?![0-9])", text)}
        for start, name in found.items():  # a marker is one token to the tokeniser
            text = text[:start] + LITERAL.ljust(len(name)) + text[start + len(name) :]
        (sentence,) = self._tokenizer.tokenize([text])
        words = [found.get(start, word) for start, word in zip(sentence.starts, sentence.words, strict=True)]
        return Read(words, [bisect_right(sentence.starts, offset) - 1 for offset in offsets])
