"""Finding the ICU messages in a text or a page. One may run over several lines or blocks."""

from collections.abc import Iterable, Iterator

from tsugiki.text.icu.syntax import HEAD, Parsed, parse, refuse_unsound
from tsugiki.text.reading.markup import Run


def with_messages(text: str, pieces: Iterable[str | Run]) -> Iterator[str | Run | tuple[str, Parsed]]:
    """Put each message, as written and parsed, in place of the pieces of `text` that it covers."""
    remaining, at = iter(pieces), 0

    def size(piece: str | Run) -> int:
        return len(piece if isinstance(piece, str) else piece.raw)

    for piece in remaining:
        start, at = at, at + size(piece)
        # A run's text leaves out what is never translated, such as an example in <code>.
        if isinstance(piece, str) or not HEAD.search(piece.text):
            yield piece
            continue
        if not (parsed := parse(text, start, at)):
            refuse_unsound(text, start, at)
            yield piece
            continue
        while parsed.end > at:
            while parsed.end > at:
                at += size(next(remaining))
            rest = parse(text, parsed.end, at)  # what follows it on its last line
            parsed.nodes.extend(rest.nodes if rest else filter(None, [text[parsed.end : at]]))
            parsed = parsed._replace(end=rest.end if rest else at)
        yield text[start:at], parsed
