"""The way of a file, for Python, the command line and HTTP alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from tsugiki.formats.common.parts import Text
from tsugiki.formats.format import File, naming
from tsugiki.formats.reading import read_file
from tsugiki.model.catalog import Catalog
from tsugiki.request.translation import AUTO, Request, Translating, language_of, source_of, translate
from tsugiki.text.detection import SAMPLE, detect_language, visible_text

_BATCH = 200_000  # characters; a text that has been read takes many times its size


@dataclass(slots=True)
class Report:
    """What was done to a file."""

    source: str
    target: str
    models: list[str] = field(default_factory=list)  # two, if it went through a third language
    from_memory: int = 0  # segments that a memory answered
    translated: int = 0  # segments that a model translated
    left: int = 0  # entries that had a translation already, or are marked as needing none


class TranslatedFile(NamedTuple):
    content: bytes
    report: Report


def _language(texts: Sequence[Text], max_depth: int) -> str:
    """A file has one language, or a heading in kanji would pass for Chinese."""
    sample = (visible_text(*text, max_depth) for text in islice(texts, SAMPLE // 10))
    return detect_language(" ".join(sample))[0][0]


def _batches(texts: Sequence[Text]) -> Iterator[list[Text]]:
    """Yield runs of texts that have one format."""
    for format in dict.fromkeys(text.format for text in texts):
        alike = [text for text in texts if text.format == format]
        start = size = 0
        for end, text in enumerate(alike, 1):
            size += len(text.text)
            if size >= _BATCH or end == len(alike):
                yield alike[start:end]
                start, size = end, 0


def translate_file(
    name: str, content: bytes, request: Request, catalog: Catalog, previous: File | None = None
) -> Translating[TranslatedFile]:
    """Translate a file as `request` says, but for its texts and format. What `previous` holds is kept."""
    yield from translate(request._replace(texts=()), catalog)  # it refuses a wrong option, text or none
    source, target = source_of(request.source), language_of(request.target, "target")
    contents = read_file(name, content, source, target, previous)
    if source == AUTO:
        source = _language(contents.texts, request.max_depth)
    report = Report(source, target, left=contents.left)
    counts = Counter(contents.texts)
    translations: dict[Text, str] = {}
    for batch in _batches(list(counts)):
        texts = tuple(text.text for text in batch)
        done = yield from translate(
            request._replace(texts=texts, source=source, format=batch[0].format), catalog
        )
        report.models = [step.model for step in done[0].steps]
        for text, translation in zip(batch, done, strict=True):
            translations[text] = translation.text
            report.from_memory += counts[text] * translation.from_memory
            report.translated += counts[text] * translation.translated
    with naming(name):
        return TranslatedFile(contents.write([translations[text] for text in contents.texts]), report)
