"""A translation cut into its sentences and what stands between them, so that each can be corrected alone."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tsugiki.politeness.register import register_of
from tsugiki.request.locating import Outline, Place
from tsugiki.request.reviewing import Row, merged_row
from tsugiki.request.translation import Translation
from tsugiki.text.reading.markup import DEEPEST_ALLOWED

Piece = str | Row


class _Placed(NamedTuple):
    rows: list[Row]
    source: Place
    translation: Place


def _placed(rows: Sequence[Row], ours: Outline, theirs: Outline) -> Iterator[_Placed]:
    """Sentences that cannot be found share what stands between those that can."""
    last = _Placed([], Place(0, 0), Place(0, 0))
    lost: list[Row] = []
    is_parallel = len(ours.passages) == len(theirs.passages)

    def gap(source_end: int | None, translation_end: int | None) -> Iterator[_Placed]:
        source = ours.between(last.source.end, source_end) if lost else None
        if source and (translation := theirs.between(last.translation.end, translation_end)):
            yield _Placed(lost, source, translation)

    for row in rows:
        source = ours.find(row["source"], last.source.end)
        is_next = source and not ours.has_words(last.source.end, source.start)
        if last.rows and not is_next and ours.holds(last.source, row["source"]):
            last.rows.append(row)  # it is quoted inside that sentence
            continue
        earliest = theirs.passages[ours.passage_of(source)] if source and is_parallel else 0
        translation = source and theirs.find(row["translation"], max(earliest, last.translation.end))
        if not (source and translation) or (
            is_parallel and ours.passage_of(source) != theirs.passage_of(translation)
        ):
            lost.append(row)
            continue
        yield from gap(source.start, translation.start)
        last, lost = _Placed([row], source, translation), []
        yield last
    yield from gap(None, None)


def cut_into_pieces(text: str, translation: Translation, format: str) -> list[Piece]:
    """Return strings and rows of the review. The strings and the rows' translations make up the whole.

    A row's source and translation are as the texts have them, with any tags.
    """
    written, at = str(translation.text), 0
    if not translation.segments:
        return [written] if written else []
    ours = Outline(text, format, DEEPEST_ALLOWED, is_source=True)
    theirs = Outline(written, format, DEEPEST_ALLOWED, is_source=False)
    pieces: list[Piece] = []
    for rows, source, place in list(_placed(translation.segments, ours, theirs)):
        start, end = theirs.range_of(place, at)
        original, sentence = text[slice(*ours.range_of(source))], written[start:end]
        row = rows[0] if len(rows) == 1 else merged_row(rows, original, sentence)
        register = register_of(rows[0]["translation"]) if translation.steps[-1].target == "ja" else None
        pieces += [
            written[at:start],
            row | {"source": original, "translation": sentence, "register": register},
        ]
        at = end
    return list(filter(None, [*pieces, written[at:]]))
