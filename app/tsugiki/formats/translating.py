"""The way of a file, for Python, the command line and HTTP alike."""

from collections.abc import Iterator, Sequence
from itertools import islice

from tsugiki.formats.parts import Text
from tsugiki.formats.reading import TranslatableFile, read_file
from tsugiki.model.catalog import Catalog
from tsugiki.request.translation import AUTO, Request, Translating, language_of, source_of, translate
from tsugiki.text.detection import SAMPLE, detect_language, visible_text

_BATCH = 200_000  # characters; a text that has been read takes many times its size


def _batches(texts: Sequence[str]) -> Iterator[tuple[str, ...]]:
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text)
        if size >= _BATCH or end == len(texts):
            yield tuple(texts[start:end])
            start, size = end, 0


def _language(file: TranslatableFile, max_depth: int) -> str:
    """A file has one language, or a heading in kanji would pass for Chinese."""
    sample = (visible_text(*text, max_depth) for text in islice(file.texts, SAMPLE // 10))
    return detect_language(" ".join(sample))[0][0]


def translate_file(name: str, content: bytes, request: Request, catalog: Catalog) -> Translating[bytes]:
    """Return the file with its text translated as `request` says, but for its texts and format."""
    yield from translate(request._replace(texts=()), catalog)  # it refuses a wrong option, text or none
    source, target = source_of(request.source), language_of(request.target, "target")
    file = read_file(name, content, source, target)
    if source == AUTO:
        source = _language(file, request.max_depth)
    found: dict[Text, str] = {}
    for format, texts in file.by_format().items():
        for batch in _batches(texts):
            done = yield from translate(request._replace(texts=batch, source=source, format=format), catalog)
            found.update((Text(text, format), each.text) for text, each in zip(batch, done, strict=True))
    return file.write([found[text] for text in file.texts])
