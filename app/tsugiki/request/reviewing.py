"""Saying, for each sentence of a text, where its translation came from and how far it can be trusted."""

from collections.abc import Sequence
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


def joined_rows(first: list[Row], second: list[Row], translation: str) -> list[Row]:
    """Join the rows of two models in turn. If their sentences do not pair up, the text is one row."""
    groups = [[one, other] for one, other in zip(first, second, strict=False)]
    if len(first) != len(second):
        groups, ends = [[*first, *second]], [("".join(row["source"] for row in first), translation)]
    else:
        ends = [(one["source"], other["translation"]) for one, other in groups]
    rows = []
    for group, (source, written) in zip(groups, ends, strict=True):
        is_recalled = all(row["origin"] == "memory" for row in group)
        unknown = [word for row in group for word in row["unknown_words"]]
        least = min(row["confidence"] for row in group)
        match = Hint(source, written, 100) if is_recalled else None
        rows.append(_row(source, written, "memory" if is_recalled else "machine", match, unknown, least))
    return rows
