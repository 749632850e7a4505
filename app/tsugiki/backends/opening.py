"""Which backend serves each type of manifest entry."""

from collections.abc import Callable
from typing import Any

from tsugiki.backends.backend import Backend
from tsugiki.backends.neural.backend import NeuralBackend
from tsugiki.backends.pbmt.backend import PhraseBackend
from tsugiki.backends.t2s.backend import TreeBackend
from tsugiki.model.loading import Model
from tsugiki.model.systems import NeuralSystem, PhraseSystem, System, TreeSystem

_BACKENDS: dict[type, Callable[[Model, Any], Backend]] = {
    TreeSystem: TreeBackend,
    PhraseSystem: PhraseBackend,
    NeuralSystem: NeuralBackend,
}


def open_backend(model: Model, system: System | NeuralSystem) -> Backend:
    return _BACKENDS[type(system)](model, system)
