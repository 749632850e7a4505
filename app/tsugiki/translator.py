"""Translation from Python."""

from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, overload

from tsugiki.errors import InputError, ModelError, TsugikiError
from tsugiki.memory.store.address import database_address
from tsugiki.memory.store.library import Library, Stored
from tsugiki.memory.store.records import DEFAULT, NONE, Draft, is_name, own_name
from tsugiki.model.catalog import Catalog, Setup, model_folder
from tsugiki.request.cache import MemoryCache, find_results
from tsugiki.request.engines import Engines
from tsugiki.request.jobs import Job, Outcome
from tsugiki.request.steps import Translating, Value, advance
from tsugiki.request.stored import with_stored
from tsugiki.request.translation import AUTO, Request, Translation, language_of, source_of, translate
from tsugiki.text.document import SOURCES

if TYPE_CHECKING:
    from tsugiki.formats.folders import FileResult, Progress
    from tsugiki.memory.files import FileMemory
    from tsugiki.memory.glossary.terms import Glossary

_JOB_SEGMENTS = 128
_WORTH_PROCESSES = 60_000  # characters; fewer are translated sooner than processes start


@lru_cache(maxsize=2)
def _engines(setup: Setup) -> Engines:
    """The engines of an executor's process. They find the user's models when a job first asks for one."""
    return Engines(Catalog(setup, own=[]))


def _run_elsewhere(setup: Setup, job: Job) -> Outcome:
    engines = _engines(setup)
    engines.refresh_if_due()
    return engines.run(job)


def _run_without_loop(work: Coroutine[Any, Any, Value]) -> Value:
    """Neither the cache nor a job here suspends, so there is no need of an event loop."""
    try:
        work.send(None)
    except StopIteration as finished:
        return finished.value
    raise AssertionError("the translation suspended")


class _LocalJobs:
    """Runs jobs in this thread, or on an executor."""

    def __init__(self, catalog: Catalog, workers: int, executor: Executor | None) -> None:
        self.engines = Engines(catalog)
        self._workers, self._executor = workers, executor
        self._processes: Executor | None = None
        self._characters = 0

    def _executor_for(self, job: Job) -> Executor | None:
        self._characters += sum(len(segment.text) for segment in job.segments)
        if self._executor or self._workers == 1 or len(job.segments) <= _JOB_SEGMENTS:
            return self._executor
        if not self._processes and self._characters >= _WORTH_PROCESSES:
            from tsugiki.executors import local_processes

            self._processes = local_processes(self._workers)
        return self._processes

    async def run(self, job: Job) -> list[str]:
        jobs = job.split(_JOB_SEGMENTS)
        if executor := self._executor_for(job):
            try:
                outcomes = list(executor.map(partial(_run_elsewhere, self.engines.catalog.setup), jobs))
            except BrokenExecutor as error:
                self.close()
                raise TsugikiError("A worker process died. Check the free memory, or use fewer.") from error
        else:
            outcomes = list(map(self.engines.run, jobs))
        return [result for outcome in outcomes for result in outcome.results]

    def close(self) -> None:
        if self._processes:
            self._processes.shutdown(cancel_futures=True)
            self._processes = None


class Translator:
    """Translates with the shipped models and your own. Models load on first use. Threads may share one.

    `model` is a folder, or a shipped model's name; it is used wherever no other is named. `models` is a
    folder of models to offer beside the shipped ones. Large inputs are spread over `workers` processes,
    or all input over `executor`. A model that is retrained, added or removed is noticed within a second.
    So is a change to `owner`'s stored memories and glossaries, in the database at `database_url`.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        models: str | Path | None = None,
        analyzer: str = "onnx",
        parsers: str | Path | None = None,
        workers: int = 1,
        executor: Executor | None = None,
        cache_megabytes: float = 64,
        database_url: str | None = None,
        owner: str | None = None,
    ) -> None:
        if workers < 1:
            raise InputError("There must be at least one worker.")
        folders = [] if model is None else [model_folder(model)]
        folders += [] if models is None else [Path(models).resolve()]
        catalog = Catalog(Setup(tuple(folders), analyzer, Path(parsers).resolve() if parsers else None))
        self._model = None if model is None else folders[0].name
        self._cache = MemoryCache(cache_megabytes)
        self._library = Library(database_address(database_url))
        self._owner = own_name(owner)
        self._jobs = _LocalJobs(catalog, workers, executor)

    @property
    def catalog(self) -> Catalog:
        """The models on offer now."""
        self._jobs.engines.refresh_if_due()
        return self._jobs.engines.catalog

    @overload
    def translate(
        self, text: str, source: str | None = None, target: str | None = None, **options: Any
    ) -> str: ...

    @overload
    def translate(
        self, text: Iterable[str], source: str | None = None, target: str | None = None, **options: Any
    ) -> list[str]: ...

    def translate(
        self, text: str | Iterable[str], source: str | None = None, target: str | None = None, **options: Any
    ) -> str | list[str]:
        """Translate a string, or each of several. The options are those of `translations`."""
        found = self.translations(text, source, target, **options)
        return found[0].text if isinstance(text, str) else [translation.text for translation in found]

    def _languages(self, source: str | None, target: str | None, model: str | None) -> tuple[str, str]:
        pair = self.catalog.named(name).pair if (name := model or self._model) else (AUTO, "")
        if not (target or pair[1]):
            raise InputError("Name the target language, or a model.")
        return source or pair[0], target or pair[1]

    def _direction(self, source: str | None, target: str | None, purpose: str) -> tuple[str, str]:
        source, target = self._languages(source, target, None)
        if (source := source_of(source)) == AUTO:
            raise InputError(f"Name the source language, so that {purpose}.")
        return source, language_of(target, "target")

    def read_glossary(
        self, path: str | Path, source: str | None = None, target: str | None = None
    ) -> "Glossary":
        """Read a CSV, TSV, xlsx or TBX file once, for many calls."""
        from tsugiki.memory.glossary.reading import read_glossary

        direction = self._direction(source, target, f"its terms can be found in {path}")
        return read_glossary(Path(path), *direction)

    def read_memory(
        self, paths: str | Path | Sequence[str | Path], source: str | None = None, target: str | None = None
    ) -> "FileMemory":
        """Read a corpus of one file or several once, for many calls."""
        from tsugiki.memory.files import FileMemory

        files = [Path(paths)] if isinstance(paths, str | Path) else list(map(Path, paths))
        return FileMemory(files, *self._direction(source, target, "its units can be found in the memory"))

    def suggest(
        self,
        text: str,
        translation: str,
        source: str | None = None,
        target: str | None = None,
        memory: str = DEFAULT,
    ) -> None:
        """Store a correction, so that `text` is translated in this way from now on."""
        direction = self._direction(source, target, "the correction can be stored")
        self._library.shelf(self._owner, "memory").add(memory, Draft(*direction, text, translation))

    def _request(
        self,
        source: str | None,
        target: str | None,
        *,
        model: str | None = None,
        glossary: "Glossary | Mapping[str, str] | str | Path | None" = None,
        memory: "FileMemory | str | Path | Sequence[str | Path] | None" = None,
        **options: Any,
    ) -> Request:
        source, target = self._languages(source, target, model)
        terms: Any = glossary or None
        units: Any = memory or None
        if isinstance(units, list) and len(units) == 1:
            units = units[0]
        if isinstance(units, str | Path | Sequence) and not (is_name(units) or isinstance(units, Stored)):
            units = self.read_memory(units, source, target)
        if isinstance(terms, str | Path):
            terms = terms if is_name(terms) else self.read_glossary(terms, source, target)
        elif not isinstance(terms, Stored | None):
            from tsugiki.memory.glossary.terms import Glossary

            terms = terms if isinstance(terms, Glossary) else Glossary(terms)
        model = model or self._model
        request = Request((), source, target, model=model, glossary=terms, memory=units, **options)
        return with_stored(request, self._owner, self._library.choose)

    def _carry_out(self, start: Callable[[Catalog], Translating[Value]]) -> Value:
        """Run a request's generator. If a model is replaced under it, begin again with the new one."""
        while True:
            catalog, found = self.catalog, None
            translating = start(catalog)
            try:
                while isinstance(step := advance(translating, found), Job):
                    found = _run_without_loop(find_results(step, self._cache, self._jobs.run))
                return step.value
            except ModelError:
                self._jobs.engines.refresh()
                if self.catalog is catalog:
                    raise

    def translations(
        self, texts: Iterable[str], source: str | None = None, target: str | None = None, **options: Any
    ) -> list[Translation]:
        """Translate each text, with details. Languages default to the model's, or the source to auto.

        The options are `format`, `backend`, `preorder`, `model`, `alternatives`, `explain`, `quality`,
        `formality`, `glossary` (a mapping, a stored name, a file or what `read_glossary` returned), `memory`
        (a stored name, files or what `read_memory` returned), `exact_matches` and `max_depth`.
        With `review`, each translation lists its `segments`.
        """
        texts = [texts] if isinstance(texts, str) else list(texts)
        if not all(isinstance(text, str) for text in texts):
            raise InputError("Every text must be a string.")
        request = self._request(source, target, **options)
        return self._carry_out(
            partial(translate, request._replace(texts=texts, pass_unserved=len(texts) > 1))
        )

    def translate_file(
        self,
        path: str | Path,
        source: str | None = None,
        target: str | None = None,
        *,
        update: str | Path | None = None,
        **options: Any,
    ) -> bytes:
        """Return a file with its text translated. The end of its name gives the format.

        `update` is an earlier translation of an app's strings. It is returned with the keys that it lacked,
        and is not written to. The languages then default to those that the two files' names state.
        """
        from tsugiki.formats.format import File, open_file
        from tsugiki.formats.translating import translate_file

        previous = None
        if update is not None:
            source, target = self.named_languages(path, update, source, target, options.get("model"))
            previous = open_file(Path(update)) if Path(update).exists() else File(str(update), b"")
        request = self._request(source, target, **options)
        content = open_file(Path(path)).content
        return self._carry_out(
            partial(translate_file, str(path), content, request, previous=previous)
        ).content

    def named_languages(
        self,
        path: str | Path,
        out: str | Path,
        source: str | None,
        target: str | None,
        model: str | None = None,
    ) -> tuple[str | None, str | None]:
        """Take a language that is not given, nor a model's, from a name such as `ja.json`."""
        from tsugiki.formats.apps.locales import folder_language, named_language

        if model or self._model:
            return source, target
        language = folder_language if Path(path).is_dir() else named_language
        ours, theirs = (language(Path(each).absolute()) for each in (path, out))
        return source or (ours if ours in SOURCES else None), target or theirs or None

    def translate_folder(
        self,
        folder: str | Path,
        out: str | Path,
        source: str | None = None,
        target: str | None = None,
        *,
        progress: "Progress | None" = None,
        **options: Any,
    ) -> "list[FileResult]":
        """Translate a folder's files into the folder `out`, and say what became of each.

        An app's strings that are there already gain their missing keys, and any other file there is left
        alone. A file that fails does not stop the others. `progress` gets each result and the share done.
        """
        from tsugiki.formats.folders import translate_folder

        source, target = self.named_languages(folder, out, source, target, options.get("model"))
        request = self._request(source, target, **options)
        self._carry_out(partial(translate, request))  # a wrong option is refused once, and not for each file
        source, target = source_of(request.source), language_of(request.target, "target")
        options |= {"glossary": request.glossary or NONE, "memory": request.memory or NONE}

        def translated(path: Path, language: str, previous: Path | None) -> bytes:
            return self.translate_file(path, language, target, update=previous, **options)

        return translate_folder(Path(folder), Path(out), source, target, translated, progress)

    def warm_up(self) -> None:
        """Load every model now, and compile the decoders if this machine has not yet."""
        for entry in self.catalog.entries.values():
            self._jobs.engines.warm_up(entry)

    def close(self) -> None:
        """End any worker processes."""
        self._jobs.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
