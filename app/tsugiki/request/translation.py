"""The way of a request, for Python, the command line and HTTP alike.

`translate` handles the text, and waits for nothing. It is a generator: it yields each job that it needs done,
is sent the results, and at last returns the translations. Its caller decides where the text is handled (in
its own thread, another thread or another process) and who does the jobs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from tsugiki.errors import InputError, check_choice
from tsugiki.formats.common.languages import LONGEST_CODE, code_language
from tsugiki.memory.store.library import Stored
from tsugiki.model.catalog import Catalog, Entry
from tsugiki.politeness.register import FORMALITIES
from tsugiki.request.cache import Found
from tsugiki.request.formality import Formality
from tsugiki.request.jobs import Job, Method, read_result
from tsugiki.request.results import Options, SentenceResult
from tsugiki.request.reviewing import joined_rows, review_rows
from tsugiki.request.segment import Hint, Segment
from tsugiki.request.steps import Translating
from tsugiki.request.terms import TermFitter
from tsugiki.text.detection import UNKNOWN_LANGUAGE, UnservedLanguage, detect_language
from tsugiki.text.document import FORMATS, SOURCES, TARGETS, Document, check_unicode, read_document
from tsugiki.text.reading.markup import DEEPEST_ALLOWED, MAX_DEPTH
from tsugiki.text.wording import Layered, Units

if TYPE_CHECKING:
    from tsugiki.memory.files import FileMemory
    from tsugiki.memory.glossary.terms import Glossary

AUTO = "auto"
_FEWEST_EXAMPLES = 3  # hints that show a style, if none is a close match


class Request(NamedTuple):
    """All that a caller asks for. Each interface and protocol builds one of these."""

    texts: Sequence[str]
    source: str
    target: str
    format: str = "text"
    backend: str = AUTO
    preorder: str | None = None
    model: str | None = None
    alternatives: int = 0
    explain: bool = False
    quality: str = "default"
    glossary: "Glossary | dict[str, Any] | Stored | str | None" = None
    exact_matches: bool = True  # from `memory`, and from the memory of a model that has one
    units: Units | None = None  # those of the file being translated; they come between those two
    max_depth: int = MAX_DEPTH
    # With source=auto, whether a text in a language that is not served comes back unchanged, or is refused.
    pass_unserved: bool = False
    formality: str = "default"  # of Japanese output; or "more" or "less"
    lines_apart: bool = False  # whether each line, and not each text, keeps one register by default
    # Here and in `glossary`, a name or None must be looked up first, by `request.stored.with_stored`.
    memory: "FileMemory | Stored | str | None" = None
    review: bool = False


class Step(NamedTuple):
    """One model's part in a translation."""

    model: str
    source: str
    target: str
    backend: str  # several are joined by +
    preorder: str | None


@dataclass(slots=True)
class Translation:
    text: str
    source: str
    confidence: int | None = None  # from 0 to 100, if the source language was detected
    alternatives: list[str] = field(default_factory=list)
    sentences: list[dict[str, Any]] = field(default_factory=list)  # the explanations, if asked for
    steps: list[Step] = field(default_factory=list)  # two through a pivot; none from a language into itself
    cached: bool = True  # whether every sentence came from the cache
    from_memory: int = 0  # how many of its segments a memory answered
    translated: int = 0  # how many a model did
    fallbacks: int = 0  # for how many of those a statistical backend took the place of the neural one
    segments: list[dict[str, Any]] = field(default_factory=list)  # each sentence's review, if asked for
    close_matches: list[Hint] = field(default_factory=list)  # those whose wording the `translated` kept


def language_of(code: str, role: str = "source") -> str:
    """Read a code such as `EN`, `ja-JP` or `zh-Hans`."""
    choices = TARGETS if role == "target" else SOURCES
    if code in choices:
        return code
    language = "zh" if code.lower() == "zt" else code_language(code)
    if language not in choices or len(code) > LONGEST_CODE:
        raise InputError(f"There is no {role} language {code[:40]!r}. Choose from: {', '.join(choices)}.")
    return language


def source_of(code: str) -> str:
    """Return a source language, or AUTO if it is to be detected."""
    return AUTO if code.lower() == AUTO else language_of(code)


def _check(request: Request, catalog: Catalog) -> None:
    """Refuse the options that are wrong whatever the texts' languages turn out to be."""
    check_choice("format", request.format, FORMATS)
    check_choice("formality", request.formality, FORMALITIES)
    if request.alternatives < 0:
        raise InputError("'alternatives' cannot be negative.")
    if not 1 <= request.max_depth <= DEEPEST_ALLOWED:
        raise InputError(f"'max_depth' must be from 1 to {DEEPEST_ALLOWED}.")
    if request.model is not None:
        catalog.named(request.model)


@lru_cache(maxsize=8)
def _known_glossary(terms: tuple[tuple[str, str], ...]) -> "Glossary":
    from tsugiki.memory.glossary.terms import Glossary

    return Glossary(dict(terms))


def _glossary(given: "Glossary | dict[str, Any] | Stored | str | None") -> "Glossary | Stored | None":
    """Clients send the same terms with every request, so the last few sets are kept ready."""
    assert not isinstance(given, str)
    if not isinstance(given, dict):
        return given
    terms = tuple(given.items())
    if all(isinstance(translation, str) for translation in given.values()):
        return _known_glossary(terms)
    return _known_glossary.__wrapped__(terms)  # it names the entry that is wrong


# What each model made of the options that it has been given. It goes when the model is replaced.
_chosen: WeakKeyDictionary[Entry, dict[tuple[Any, ...], tuple[Step, Method]]] = WeakKeyDictionary()


def _choose(
    entry: Entry,
    backend: str,
    preorder: str | None,
    alternatives: int,
    explain: bool,
    quality: str,
    review: bool,
) -> tuple[Step, Method]:
    known, asked = _chosen.setdefault(entry, {}), (backend, preorder, alternatives, explain, quality, review)
    if asked not in known:
        options = Options(
            entry.manifest.choose(backend, preorder, quality), alternatives, explain, quality, review
        )
        preorders = filter(None, (entry.manifest.all_systems[system].preorder for system in options.systems))
        step = Step(entry.name, *entry.pair, entry.backends(options.systems), next(preorders, None))
        known[asked] = step, Method(entry.name, entry.version, options)
    return known[asked]


class _Leg(NamedTuple):
    """A text on its way through one model."""

    translation: Translation
    step: Step
    method: Method
    document: Document
    segments: list[Segment]  # one for each of the document's sentences
    terms: TermFitter | None


def _examples(segments: Sequence[Segment], results: Sequence[SentenceResult]) -> dict[int, list[str]]:
    """For each sentence that a memory has shaped, return the translations whose marks it takes."""
    return {
        at: [hint.target for hint in ([result.match] if result.match else segment.hints)]
        for at, (segment, result) in enumerate(zip(segments, results, strict=True))
        if result.match or len(segment.hints) >= _FEWEST_EXAMPLES
    }


class _Progress:
    """One request's texts, as they pass through their models."""

    def __init__(self, request: Request, catalog: Catalog, formality: Formality) -> None:
        self._request, self._catalog, self._formality = request, catalog, formality
        self._source, self._target = source_of(request.source), language_of(request.target, "target")
        self._glossary = _glossary(request.glossary)
        self._wordings: dict[str, list[tuple[Glossary | None, Units | None]]] = {}
        self._plans: dict[str, list[tuple[Step, Method]]] = {}
        if self._source != AUTO:
            self._plan(self._source)
        self.translations: list[Translation] = []
        self.legs: list[_Leg] = []
        self._underway: list[Translation] = []

    def _plan(self, source: str) -> list[tuple[Step, Method]]:
        if source not in self._plans:
            request = self._request
            route = self._catalog.route(source, self._target, request.model)
            self._plans[source] = [
                _choose(
                    entry,
                    request.backend,
                    request.preorder if entry is route[0] else None,
                    request.alternatives if entry is route[-1] else 0,
                    request.explain,
                    request.quality,
                    request.review,
                )
                for entry in route
            ]
        return self._plans[source]

    def begin(self) -> None:
        request = self._request
        for text in request.texts:
            check_unicode(text)
            source, confidence = self._source, None
            if source == AUTO:
                try:
                    source, confidence = detect_language(text, request.format, request.max_depth)[0]
                except UnservedLanguage:
                    if not request.pass_unserved:
                        raise
                    self.translations.append(Translation(text, *UNKNOWN_LANGUAGE))
                    continue
            self.translations.append(Translation(text, source, confidence))
            self._underway.append(self.translations[-1])
        self._read()

    def _memories(self, source: str) -> list[Units | None]:
        """Return the memory of each step: the request's own, over that of the step's model."""
        own, steps = self._request.memory, [step for step, _ in self._plan(source)]
        exact_matches, units = self._request.exact_matches, self._request.units
        memories: list[Units | None] = [
            self._catalog.entries[step.model].memory if exact_matches else None for step in steps
        ]
        if units and len(steps) == 1:  # a pivot's languages are not theirs
            memories = [Layered(units, memories[0])]
        if own is None or not exact_matches:
            return memories
        assert not isinstance(own, str)
        memories = [own.memory(s.source, s.target, older) for s, older in zip(steps, memories, strict=True)]
        if len(steps) > 1 and (direct := own.memory(source, self._target, None)):
            from tsugiki.memory.layers import through_pivot

            return through_pivot(direct, *memories)
        return memories

    def _wording(self, source: str) -> "list[tuple[Glossary | None, Units | None]]":
        """Return the glossary and the memory of each step from a source language."""
        if source not in self._wordings:
            glossary = self._glossary
            if isinstance(glossary, Stored):
                glossary = glossary.glossary(source, self._target)
            self._wordings[source] = [
                (glossary.onward() if glossary and at else glossary, memory)
                for at, memory in enumerate(self._memories(source))
            ]
        return self._wordings[source]

    def _document(self, translation: Translation, step: Step) -> Document:
        request = self._request
        glossary, memory = self._wording(translation.source)[len(translation.steps)]
        return read_document(
            translation.text, step.source, step.target, request.format, glossary, memory, request.max_depth
        )

    def _segments(self, document: Document, step: Step) -> list[Segment]:
        """Give each sentence the similar units of the request's memory, and of the model's."""
        request, source, target = self._request, step.source, step.target
        formality = request.formality if target == "ja" else "default"
        own, learnt = request.memory, self._catalog.entries[step.model].memory
        if not (document.sentences and request.exact_matches and (own or learnt)):
            return [Segment(sentence, formality) for sentence in document.sentences]
        from tsugiki.memory.fuzzy.hints import find_hints

        assert not isinstance(own, str)
        indexes = [index] if own and (index := own.similar_units(source, target)) else []
        known = learnt.index if learnt else None
        return [
            Segment(sentence, formality, find_hints(original, indexes, source, target, known))
            for sentence, original in zip(document.sentences, document.originals(), strict=True)
        ]

    def _read(self) -> None:
        self.legs = []
        for translation in self._underway:
            plan = self._plan(translation.source)
            if len(translation.steps) < len(plan):
                step, method = plan[len(translation.steps)]
                document = self._document(translation, step)
                segments = self._segments(document, step)
                terms = TermFitter(document, segments, step.source, step.target) if self._glossary else None
                self.legs.append(_Leg(translation, step, method, document, segments, terms))

    def jobs(self, found: dict[Method, dict[Segment, str]]) -> list[Job]:
        wanted: dict[Method, list[Segment]] = {}
        for leg in self.legs:
            known = found.setdefault(leg.method, {})
            wanted.setdefault(leg.method, []).extend(one for one in leg.segments if one not in known)
        return [Job(method, list(dict.fromkeys(segments))) for method, segments in wanted.items()]

    def advance(self, found: dict[Method, dict[Segment, str]], fresh: set[Segment]) -> None:
        """Write each text from its segments' results, and read it again if it has further to go."""
        read = [(leg, [read_result(found[leg.method][one]) for one in leg.segments]) for leg in self.legs]
        if [leg for leg, results in read if leg.terms and not leg.terms.fit(results)]:
            return  # some segments have changed, and need jobs of their own
        self._formality.survey(
            (leg.document, [r.renderings[0] for r in results])
            for leg, results in read
            if leg.step.target == "ja"
        )
        for (translation, step, method, document, segments, _), results in read:
            ranks = range(max((len(result.renderings) for result in results), default=1))
            ranked = [[r.renderings[min(rank, len(r.renderings) - 1)] for r in results] for rank in ranks]
            if step.target == "ja":
                self._formality.apply(document, ranked)
                if examples := _examples(segments, results):
                    document.imitate(examples)
            translation.text, *translation.alternatives = dict.fromkeys(map(document.write, ranked))
            if method.options.review:
                rows = review_rows(document, results, ranked[0])
                is_second = bool(translation.steps)
                translation.segments = joined_rows(translation.segments, rows) if is_second else rows
            translation.close_matches = (
                [] if translation.steps else [one.match for one in results if one.match]
            )
            if not translation.steps:
                translation.from_memory, translation.translated = len(document.matches), len(results)
            translation.steps.append(step)
            translation.fallbacks += sum(result.is_fallback for result in results)
            translation.cached &= not document.matches and fresh.isdisjoint(segments)
            if method.options.explain:
                decoded = [
                    result.explanation and {"text": segment.text, **result.explanation}
                    for segment, result in zip(segments, results, strict=True)
                ]
                origin = step._asdict() | {"backend": None, "preorder": None}  # a match has neither
                translation.sentences += [origin | each for each in document.explanations(decoded)]
        self._read()


def translate(
    request: Request, catalog: Catalog, formality: Formality | None = None
) -> Translating[list[Translation]]:
    """Translate each text. Texts that make up one document, as a file's do, share a `formality`."""
    _check(request, catalog)
    formality = formality or Formality(request.formality, "line" if request.lines_apart else "text")
    progress = _Progress(request, catalog, formality)
    progress.begin()
    found: dict[Method, dict[Segment, str]] = {}
    fresh: set[Segment] = set()
    while progress.legs:
        for job in progress.jobs(found):
            results, cached = (yield job) if job.segments else Found([], [])
            found[job.method].update(zip(job.segments, results, strict=True))
            fresh.update(segment for segment, hit in zip(job.segments, cached, strict=True) if not hit)
        progress.advance(found, fresh)
    return progress.translations
