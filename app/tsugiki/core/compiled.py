"""The two decorators for compiled code, and the cache that they share."""

import contextlib
import hashlib
import pickle
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from tsugiki.core.code_keys import code_key
from tsugiki.paths import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_DIGEST_BYTES = hashlib.sha256().digest_size


class _KernelCache(NullCache):
    """One checksummed file for each signature of a function.

    Numba's own cache misses changes in other files and whether bounds are checked, and it fails on every
    run once one of its files is damaged.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _path(self, signature: object, codegen: Any) -> Path:
        function = self._function
        compiler = numba.__version__, sys.version, numba.config.BOUNDSCHECK, codegen.magic_tuple()  # type: ignore[attr-defined]
        key = code_key(function, function.__qualname__, signature, compiler)
        return cache_folder() / "kernels" / f"{function.__name__}-{key}"

    def load_overload(self, signature: object, context: Any) -> Any:
        context.refresh()
        try:
            stored = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        digest, content = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
        if hashlib.sha256(content).digest() != digest:
            return None
        return CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, signature: object, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # its code holds addresses of this process
            return
        path, content = self._path(signature, compiled.codegen), dumps(compiled._reduce())
        with contextlib.suppress(OSError):  # the cache is a saving only
            path.parent.mkdir(exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as aside:
                aside.write(hashlib.sha256(content).digest() + content)
            Path(aside.name).replace(path)


def _compile(function: Function, **options: bool) -> Function:
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)  # type: ignore[call-overload]
    compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile a hot loop. It counts no references, so it cannot allocate, sort or copy slices."""
    return _compile(function, _nrt=False, forceinline=True)


def routine(function: Function) -> Function:
    """Compile a function that may allocate. It can call kernels; kernels cannot call it."""
    return _compile(function, _nrt=True)
