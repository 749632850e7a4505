"""How our own networks spell: the text layer's words, each cut by SentencePiece.

Capitals, markers and tags have pieces of their own, so that a small vocabulary goes further. A source also
borrows pieces from the target's vocabulary, which the network can copy: a small one cannot remember rare
words, so each is followed by the tables' translation of it. That of a memory's similar unit comes last.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from tsugiki.analysis.sentence import Sentence
from tsugiki.backends.backend import Unit
from tsugiki.backends.neural.network import Pieces
from tsugiki.backends.neural.spelling import Read, Spelt
from tsugiki.core.arrays import NONE
from tsugiki.text.markers import GENERAL, LITERAL, MARKERS, ORDERED

CAPITAL, CAPITALS, SIMILAR = "<capital>", "<capitals>", "<similar>"
MOST_PIECES = 250  # in a sentence that is learnt from
_BORROWED = "→"
_LONGEST_GLOSS = 16  # pieces
_NAMES_EACH = 8  # for each kind of marker
_WORD_START = "▁"
_LEARNT_MARKERS = MARKERS.replace(ORDERED, "")


Gloss = Callable[[str, str, str], Sequence[str]]  # from a word, its lemma and its reading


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


def named_target(unit: Unit) -> list[str] | None:
    """Name a translation's markers after their sources. Return None unless they are linked one to one."""
    names, target = name_markers(unit.source), list(unit.target)
    for at, place in unit.links:
        if at in names and target[place] in MARKERS:
            target[place] = names.pop(at)
    return None if names or any(word in MARKERS for word in target) else target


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
        self.join = lru_cache(maxsize=50_000)(self._join)

    def _cut(self, word: str, is_first: bool) -> Pieces:
        if word in MARKER_NAMES:
            return [word]
        case, letters = uncased(word, is_first)
        return [case] * bool(case) + self.processor.encode(letters, out_type=str)

    def cut(self, words: Iterable[str], starts_sentence: bool = True) -> list[Pieces]:
        return [self._word(word, starts_sentence and not at) for at, word in enumerate(words)]

    def _join(self, *pieces: str) -> str:
        """Return one word's letters, without the pieces that say its case."""
        return "".join(self.processor.decode(list(pieces)).split())

    def vocabulary(self) -> Pieces:
        return self.processor.id_to_piece(list(range(len(self.processor))))

    def knows(self, piece: str) -> bool:
        return self.processor.piece_to_id(piece) != self.processor.unk_id()


class WordPieces:
    def __init__(self, source_model: bytes, target_model: bytes, gloss: Gloss) -> None:
        self._source, self._target, self._gloss = Cutter(source_model), Cutter(target_model), gloss

    def vocabularies(self) -> tuple[Pieces, Pieces]:
        """The source's ends with the target's."""
        target = self._target.vocabulary()
        return [*self._source.vocabulary(), *(_BORROWED + piece for piece in target)], target

    def _borrowed(self, words: Sequence[str], starts_sentence: bool) -> Pieces:
        return [_BORROWED + piece for own in self._target.cut(words, starts_sentence) for piece in own]

    def _glossed(self, pieces: Pieces, word: str, lemma: str, reading: str) -> Pieces:
        """A word is rare if it has no piece of its own."""
        if len(pieces) - (pieces[0] in (CAPITAL, CAPITALS)) < 2 or not any(map(str.isalpha, word)):
            return pieces
        gloss = [one for one in self._gloss(word, lemma, reading) if one not in MARKERS]
        return pieces + self._borrowed(gloss, False)[:_LONGEST_GLOSS]

    def spell(
        self, words: Sequence[tuple[str, str, str]], tags: Sequence[str], similar: Unit | None
    ) -> Spelt:
        """Spell words, each given with its lemma and its reading."""
        names = name_markers([word for word, _, _ in words])
        pieces = [piece for piece in map(tag_piece, tags) if self._source.knows(piece)]
        tokens = [NONE] * len(pieces)
        for at, own in enumerate(self._source.cut(names.get(at, word[0]) for at, word in enumerate(words))):
            own = self._glossed(own, *words[at]) if own else own
            pieces += own
            tokens += [at] * len(own)
        if similar and (target := named_target(similar)):
            pattern = [SIMILAR, *self._borrowed(target, True)]
            pieces += pattern if len(pieces) + len(pattern) <= MOST_PIECES else []
        return Spelt(pieces, tokens + [NONE] * (len(pieces) - len(tokens)), names)

    def source(self, sentence: Sentence, tags: Sequence[str], similar: Unit | None) -> Spelt:
        spoken = [at for at, start in enumerate(sentence.starts) if start < sentence.ends[at]]
        readings = sentence.readings or [""] * len(sentence)
        words = [(sentence.words[at], sentence.lemmas[at], readings[at]) for at in spoken]
        pieces, tokens, names = self.spell(words, tags, similar)
        owners = [NONE if token == NONE else spoken[token] for token in tokens]
        return Spelt(pieces, owners, {spoken[token]: name for token, name in names.items()})

    def cut_target(self, words: Sequence[str]) -> list[Pieces]:
        return self._target.cut(words)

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
        letters = self._target.join(*pieces)
        return letters.capitalize() if first == CAPITAL else letters.upper() if first == CAPITALS else letters
