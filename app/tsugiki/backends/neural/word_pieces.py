"""How our own networks spell: the text layer's words, each cut by SentencePiece.

Capitals, markers and tags have pieces of their own, so that a small vocabulary goes further.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tsugiki.analysis.sentence import Sentence
from tsugiki.backends.neural.network import Pieces
from tsugiki.backends.neural.spelling import Read, Spelt
from tsugiki.core.arrays import NONE
from tsugiki.text.markers import GENERAL, LITERAL, MARKERS, ORDERED

CAPITAL, CAPITALS = "<capital>", "<capitals>"
_NAMES_EACH = 8  # for each kind of marker
_WORD_START = "▁"
_LEARNT_MARKERS = MARKERS.replace(ORDERED, "")


def _name(marker: str, number: int) -> str:
    return f"<{marker}{number % _NAMES_EACH}>"


def tag_piece(tag: str) -> str:
    return f"<tag:{tag}>"


MARKER_NAMES = {_name(marker, number): marker for marker in _LEARNT_MARKERS for number in range(_NAMES_EACH)}


def name_markers(words: Sequence[str]) -> dict[int, str]:
    """Number a source's markers within their kinds, so that a translation can say which is which."""
    seen: Counter[str] = Counter()
    names = {}
    for at, word in enumerate(words):
        if word in MARKERS:
            marker = word if word in _LEARNT_MARKERS else GENERAL.get(word, LITERAL)
            names[at] = _name(marker, seen[marker])
            seen[marker] += 1
    return names


def uncased(word: str, is_first: bool) -> tuple[str, str]:
    """Return the piece that says a word's case, or "", and its letters. A sentence's capital says nothing."""
    small = word.lower()
    if small == word or not word.isascii():
        return "", word
    if word == small.capitalize():
        return "" if is_first else CAPITAL, small
    return (CAPITALS, small) if word.isupper() else ("", word)


class Cutter:
    """Cuts one language's words."""

    def __init__(self, model: bytes) -> None:
        from sentencepiece import SentencePieceProcessor

        self.processor = SentencePieceProcessor(model_proto=model)
        self._word = lru_cache(maxsize=50_000)(self._cut)

    def _cut(self, word: str, is_first: bool) -> Pieces:
        if word in MARKER_NAMES:
            return [word]
        case, letters = uncased(word, is_first)
        return [case] * bool(case) + self.processor.encode(letters, out_type=str)

    def cut(self, words: Iterable[str]) -> list[Pieces]:
        return [self._word(word, not at) for at, word in enumerate(words)]

    def knows(self, piece: str) -> bool:
        return self.processor.piece_to_id(piece) != self.processor.unk_id()


class WordPieces:
    def __init__(self, source_model: bytes, target_model: bytes) -> None:
        self._source, self._target = Cutter(source_model), Cutter(target_model)

    def source(self, sentence: Sentence, tags: Sequence[str]) -> Spelt:
        names = name_markers(sentence.words)
        spoken = [at for at, start in enumerate(sentence.starts) if start < sentence.ends[at]]
        pieces = [piece for piece in map(tag_piece, tags) if self._source.knows(piece)]
        tokens = [NONE] * len(pieces)
        for at, own in zip(
            spoken, self._source.cut(names.get(at, sentence.words[at]) for at in spoken), strict=True
        ):
            pieces += own
            tokens += [at] * len(own)
        return Spelt(pieces, tokens, names)

    def target(self, words: Sequence[str]) -> Pieces:
        return [piece for own in self._target.cut(words) for piece in own]

    def read(self, pieces: Pieces, source: Spelt) -> Read:
        groups: list[list[int]] = []
        for at, (before, piece) in enumerate(zip(["", *pieces], pieces, strict=False)):
            starts = piece.startswith(_WORD_START) or piece in (CAPITAL, CAPITALS) or piece in MARKER_NAMES
            if (
                not groups
                or before in MARKER_NAMES
                or (starts and (before not in (CAPITAL, CAPITALS) or piece in MARKER_NAMES))
            ):
                groups.append([])
            groups[-1].append(at)
        words: list[str] = []
        owners = [NONE] * len(pieces)
        for group in groups:
            if word := self._word([pieces[at] for at in group], source):
                for at in group:
                    owners[at] = len(words)
                words.append(word)
        return Read(words, owners)

    def _word(self, pieces: Pieces, source: Spelt) -> str:
        first = pieces[0]
        if first in MARKER_NAMES:  # one that the source lacks stays a marker, for the checks to find
            return first if first in source.names.values() else MARKER_NAMES[first]
        letters = "".join(self._target.processor.decode(pieces).split())  # it leaves out the case pieces
        return letters.capitalize() if first == CAPITAL else letters.upper() if first == CAPITALS else letters
