"""What is kept of a file's translation, so that it can be written again with no model."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import orjson

from tsugiki.formats.common.parts import Recalled, RecalledAsStored, Repaired, Text
from tsugiki.formats.review.sentences import Sentence
from tsugiki.request.pieces import Piece, cut_into_pieces
from tsugiki.request.reviewing import Row
from tsugiki.request.segment import Hint
from tsugiki.request.translation import Translation

_KINDS = {kind.__name__: kind for kind in (str, Recalled, RecalledAsStored, Repaired)}


class KeptText(NamedTuple):
    """A text that a file has several times is kept, and reviewed, once."""

    text: Text
    pieces: list[Piece]
    kind: str  # of its translation, which tells a writer where that came from
    match: Hint | None

    @property
    def translation(self) -> str:
        written = "".join(piece if isinstance(piece, str) else piece["translation"] for piece in self.pieces)
        translation = _KINDS[self.kind](written)
        if isinstance(translation, Repaired) and self.match:
            translation.match = self.match
        return translation


def write_record(translations: Mapping[Text, Translation]) -> bytes:
    """The translations must have been made with `review`."""

    def kept(text: Text, found: Translation) -> KeptText:
        source = text.stored_as if isinstance(found.text, RecalledAsStored) else text.text
        pieces = cut_into_pieces(source, found, text.format)
        return KeptText(text, pieces, type(found.text).__name__, getattr(found.text, "match", None))

    return orjson.dumps([kept(*each) for each in translations.items()], default=list)


def read_record(record: bytes) -> Iterator[KeptText]:
    for text, pieces, kind, match in orjson.loads(record):
        yield KeptText(Text(*text), pieces, kind, match and Hint(*match))


def shown_rows(record: bytes) -> list[Row]:
    return [
        Sentence(piece, kept.text.format).shown()
        for kept in read_record(record)
        for piece in kept.pieces
        if not isinstance(piece, str)
    ]
