"""Which backend serves each type of manifest entry."""

from collections.abc import Callable
from typing import Any

from tsugiki.backends.backend import Backend
from tsugiki.backends.pbmt.backend import PhraseBackend
from tsugiki.backends.t2s.backend import TreeBackend
from tsugiki.model.loading import Model
from tsugiki.model.systems import PhraseSystem, System, TreeSystem

_BACKENDS: dict[type, Callable[[Model, Any], Backend]] = {
    TreeSystem: TreeBackend,
    PhraseSystem: PhraseBackend,
}


def open_backend(model: Model, system: System) -> Backend:
    return _BACKENDS[type(system)](model, system)
