"""The Translator of a command that translates in bulk."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tsugiki.executors import cluster, core_count

if TYPE_CHECKING:
    from tsugiki.translator import Translator


@contextlib.contextmanager
def open_translator(
    model: str | None, analyzer: str, parsers: Path | None, workers: int | None, scheduler: str | None
) -> Iterator["Translator"]:
    """It works on the Dask cluster at `scheduler`, or else on this machine's cores."""
    from tsugiki.translator import Translator

    with (
        cluster(scheduler) as executor,
        Translator(
            model, analyzer=analyzer, parsers=parsers, workers=workers or core_count(), executor=executor
        ) as translator,
    ):
        yield translator


def read_wording(
    translator: "Translator",
    glossary: str | None,
    memory: list[str] | None,
    source: str | None,
    target: str | None,
) -> dict[str, Any]:
    """Return the options for --glossary and --memory. Files are read now, once; stored names stay names."""
    from tsugiki.memory.store.records import is_name

    wording: dict[str, Any] = {"glossary": glossary, "memory": memory}
    if glossary and not is_name(glossary):
        wording["glossary"] = translator.read_glossary(glossary, source, target)
    if memory and (len(memory) > 1 or not is_name(memory[0])):
        wording["memory"] = translator.read_memory(memory, source, target)
    return wording
