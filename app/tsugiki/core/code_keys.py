"""Names for what code makes, such as a compiled kernel or a training stage, that change with the code."""

import hashlib
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from tsugiki.paths import PACKAGE

# Parsing every module would slow each start. The linter bans relative imports, so these are all the forms.
_IMPORT = re.compile(
    r"^ *(?:from tsugiki([\w.]*) import (\([^)]*\)|.*)|import tsugiki([\w.]*))", re.MULTILINE
)


def _imported(source: str, package: Path) -> Iterator[Path]:
    for origin, names, whole in _IMPORT.findall(source):
        path = package.joinpath(*(origin or whole).split("."))
        if path.is_dir():
            yield from (path / f"{name}.py" for name in ["__init__", *re.findall(r"\w+", names)])
        else:
            yield path.with_suffix(".py")


@cache
def _read(module: Path, package: Path) -> tuple[str, list[Path]]:
    """Return a digest of a module's place and source, and the package's modules that it imports."""
    source = module.read_text(encoding="utf-8")
    place = module.relative_to(package).as_posix() if module.is_relative_to(package) else ""
    digest = hashlib.sha256(f"{place}\n{source}".encode()).hexdigest()
    return digest, [path for path in _imported(source, package) if path.exists()]


@cache
def source_key(module: Path, package: Path = PACKAGE) -> str:
    """Return a digest of a module and of all that it imports from the package, directly or not."""
    digests, waiting = {}, [module]
    while waiting:
        if (path := waiting.pop()) not in digests:
            digests[path], imported = _read(path, package)
            waiting += imported
    return hashlib.sha256("".join(sorted(digests.values())).encode()).hexdigest()


def code_key(function: Callable[..., Any], *also: object) -> str:
    """Return a name for what a function makes, which changes with any source file that it depends on."""
    sources = source_key(Path(function.__code__.co_filename))
    return hashlib.sha256(repr((sources, also)).encode()).hexdigest()[:20]
