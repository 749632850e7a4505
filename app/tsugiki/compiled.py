"""The two decorators for compiled code, and the cache that they share."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from tsugiki.paths import PACKAGE, cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_IMPORT = re.compile(r"^from tsugiki\.([\w.]+) import ([\w, ]*)", re.MULTILINE)


@cache
def _sources(module: Path) -> frozenset[str]:
    """Return the digests of a module's source and of all that it imports from this package."""
    source = module.read_text(encoding="utf-8")
    digests = {hashlib.sha256(source.encode()).hexdigest()}
    for origin, names in _IMPORT.findall(source):
        path = PACKAGE.joinpath(*origin.split("."))
        for imported in [path / name for name in names.split(", ")] if path.is_dir() else [path]:
            if imported.with_suffix(".py").exists():
                digests |= _sources(imported.with_suffix(".py"))
    return frozenset(digests)


def code_key(function: Callable[..., Any], *also: object) -> str:
    """Return a name for what a function makes, which changes with any source file that it depends on."""
    sources = sorted(_sources(Path(function.__code__.co_filename)))
    return hashlib.sha256(repr((sources, also)).encode()).hexdigest()[:20]


def _compile(function: Function, **options: bool) -> Function:
    # Numba's own cache misses changes in other files, and whether bounds are checked.
    key = code_key(function, numba.config.BOUNDSCHECK)  # type: ignore[attr-defined]
    previous = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    numba.config.CACHE_DIR = str(cache_folder() / "kernels" / key)  # type: ignore[attr-defined]
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))  # type: ignore[call-overload]
    finally:
        numba.config.CACHE_DIR = previous  # type: ignore[attr-defined]


def kernel(function: Function) -> Function:
    """Compile a hot loop. It counts no references, so it cannot allocate, sort or copy slices."""
    return _compile(function, _nrt=False, forceinline=True)


def routine(function: Function) -> Function:
    """Compile a function that may allocate. It can call kernels; kernels cannot call it."""
    return _compile(function, _nrt=True)
