"""Saying, for each sentence of a text, where its translation came from and how far it can be trusted."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from tsugiki.request.results import SentenceResult
from tsugiki.request.segment import Hint
from tsugiki.text.document import Document
from tsugiki.text.rendering import Rendering

Row = dict[str, Any]  # docs/review.md describes the keys


def _row(
    source: str, translation: str, origin: str, match: Hint | None, unknown: list[str], confidence: int
) -> Row:
    return {
        "source": source,
        "translation": translation,
        "origin": origin,
        "match": match and match._asdict(),
        "unknown_words": unknown,
        "confidence": confidence,
    }


def review_rows(
    document: Document, results: Sequence[SentenceResult], best: Sequence[Rendering]
) -> list[Row]:
    """Return a row for each exact match and each translated sentence, in the text's order."""
    rows = [
        (place, _row(match.text, match.translation, "memory", Hint(match.source, match.target, 100), [], 100))
        for place, match in document.matches
    ]
    sentences = zip(document.originals(), document.write_apart(best), results, strict=True)
    for place, (source, translation, result) in enumerate(sentences):
        confidence, unknown, _ = result.review or (0, [], {})
        origin = "fuzzy" if result.match else "machine"
        rows.append((place, _row(source, translation, origin, result.match, unknown, confidence)))
    return [row for _, row in sorted(rows, key=lambda entry: entry[0])]


def merged_row(group: Sequence[Row], source: str, translation: str) -> Row:
    """Return one row that stands for several, and is trusted as little as any of them."""
    is_recalled = all(row["origin"] == "memory" for row in group)
    unknown = [word for row in group for word in row["unknown_words"]]
    least = min(row["confidence"] for row in group)
    match = Hint(source, translation, 100) if is_recalled else None
    return _row(source, translation, "memory" if is_recalled else "machine", match, unknown, least)


def _paired(first: list[Row], second: list[Row]) -> Iterator[tuple[list[Row], list[Row]]]:
    """The second model may read one sentence of the first as two, or two as one."""
    changes = [("equal", 0, len(first), 0, len(second))]
    if len(first) != len(second):
        written, read = [row["translation"] for row in first], [row["source"] for row in second]
        changes = list(SequenceMatcher(None, written, read).get_opcodes())
    for change, start, end, other_start, other_end in changes:
        ours, theirs = first[start:end], second[other_start:other_end]
        if change == "equal":
            yield from (([one], [other]) for one, other in zip(ours, theirs, strict=True))
        elif ours and theirs:
            yield ours, theirs


def joined_rows(first: list[Row], second: list[Row]) -> list[Row]:
    """Join the rows of two models in turn. Sentences that do not pair up share a row."""
    return [
        merged_row(
            [*ours, *theirs],
            "".join(row["source"] for row in ours),
            " ".join(row["translation"] for row in theirs),
        )
        for ours, theirs in _paired(first, second)
    ]
