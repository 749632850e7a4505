"""The way of a file, for Python, the command line and HTTP alike."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tsugiki.errors import InputError
from tsugiki.formats.common.parts import Recalled, RecalledAsStored, Repaired, Text
from tsugiki.formats.file_language import detect_source, is_in_target
from tsugiki.formats.format import File, naming
from tsugiki.formats.reading import read_file
from tsugiki.formats.review.record import write_record
from tsugiki.model.catalog import Catalog
from tsugiki.request.formality import Formality
from tsugiki.request.steps import Translating, as_stretch
from tsugiki.request.translation import AUTO, Request, Translation, language_of, source_of, translate
from tsugiki.text.wording import Units

_BATCH = 200_000  # characters; a text that has been read takes many times its size


class NothingToTranslateError(InputError):
    """A file has no text, or is in the target language already."""


@dataclass(slots=True)
class Report:
    """What was done to a file."""

    source: str
    target: str
    models: list[str] = field(default_factory=list)  # two, if it went through a third language
    from_memory: int = 0  # segments that a memory answered
    translated: int = 0  # segments that a model translated
    left: int = 0  # entries that had a translation already, or are marked as needing none
    characters: int = 0  # in its texts


class TranslatedFile(NamedTuple):
    content: bytes
    report: Report
    record: bytes = b""  # with `review`, what `formats.review` works from


def _size(texts: Iterable[Text]) -> int:
    return sum(len(text.text) for text in texts)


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


def _translated(
    texts: Sequence[Text], request: Request, catalog: Catalog, stretch: tuple[float, float]
) -> Translating[dict[Text, Translation]]:
    found: dict[Text, Translation] = {}
    done, each_character = stretch[0], (stretch[1] - stretch[0]) / max(1, _size(texts))
    formality = Formality(request.formality, "all")
    for batch in sorted(_batches(texts), key=len, reverse=True):  # the first one settles the register
        asked = request._replace(texts=tuple(text.text for text in batch), format=batch[0].format)
        steps = len(catalog.route(request.source, language_of(request.target, "target"), request.model))
        start, done = done, done + each_character * _size(batch)
        translations = yield from as_stretch(translate(asked, catalog, formality), start, done, steps)
        for text, translation in zip(batch, translations, strict=True):
            if translation.from_memory and not translation.translated:
                translation.text = Recalled(translation.text)
            elif translation.close_matches and len(translation.close_matches) == translation.translated:
                translation.text = repaired = Repaired(translation.text)
                repaired.match = min(translation.close_matches, key=lambda match: match.percent)
            found[text] = translation
    return found


def _recalled(
    texts: Sequence[Text], request: Request, catalog: Catalog, until: float
) -> Translating[dict[Text, Translation]]:
    """Find the texts that a memory holds as the file has them, such as `_Open` where the text is `Open`."""
    stored = {Text(text.stored_as, text.format): text for text in texts if text.stored_as}
    found = yield from _translated(list(stored), request, catalog, (0, until))
    return {
        stored[text]: replace(translation, text=RecalledAsStored(translation.text))
        for text, translation in found.items()
        if isinstance(translation.text, Recalled)
    }


def _memory_of(pairs: list[tuple[str, str]], source: str, target: str) -> Units:
    from tsugiki.memory.building import build_memory
    from tsugiki.memory.lookup import Memory

    return Memory(build_memory(pairs, source, target))


def translate_file(
    name: str, content: bytes, request: Request, catalog: Catalog, previous: File | None = None
) -> Translating[TranslatedFile]:
    """Translate a file as `request` says, but for its texts and format. What `previous` holds is kept."""
    yield from translate(request._replace(texts=()), catalog)  # it refuses a wrong option, text or none
    source, target = source_of(request.source), language_of(request.target, "target")
    contents = read_file(name, content, source, target, previous)
    counts = Counter(contents.texts)
    texts = list(counts)
    if source == AUTO:
        source = detect_source(texts, request.max_depth)
    # A file that has translations already is worth giving back, even if it needs no more.
    is_new = not (contents.left or previous)
    if (
        is_new
        and any(t.text.strip() for t in texts)
        and is_in_target(texts, source, target, request.max_depth)
    ):
        raise NothingToTranslateError(
            f"{name} is already in the target language, '{target}'. Source and target language must differ."
        )
    request = request._replace(source=source)
    if texts and request.exact_matches and (pairs := list(contents.pairs)):
        request = request._replace(units=_memory_of(pairs, source, target))
    twice = _size(text for text in texts if text.stored_as)
    halfway = twice / max(1, twice + _size(texts))
    found = yield from _recalled(texts, request, catalog, halfway)
    rest = [text for text in texts if text not in found]
    found |= yield from _translated(rest, request, catalog, (halfway, 1))
    report = Report(source, target, characters=_size(contents.texts), left=contents.left)
    report.models = list(dict.fromkeys(step.model for each in found.values() for step in each.steps))
    report.from_memory = sum(counts[text] * each.from_memory for text, each in found.items())
    report.translated = sum(counts[text] * each.translated for text, each in found.items())
    if is_new and not (
        report.from_memory or report.translated or any(t.text != found[t].text for t in texts)
    ):
        raise NothingToTranslateError(f"{name} has no text to translate.")
    record = write_record({text: found[text] for text in texts}) if request.review else b""
    with naming(name):
        return TranslatedFile(contents.write([found[text].text for text in contents.texts]), report, record)
