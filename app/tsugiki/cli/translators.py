"""The Translator of a command that translates in bulk."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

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
