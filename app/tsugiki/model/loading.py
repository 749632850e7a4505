"""A model folder's vocabularies, and the way to its other parts. Each loads when it is first needed."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from tsugiki.core.arrays import Ints
from tsugiki.core.code_keys import code_key
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.errors import ModelError
from tsugiki.model.manifest import damaged, file_checksum, open_model, part_path
from tsugiki.model.parts import DICTIONARY, SOURCE_WORDS, TARGET_WORDS, is_private, read_part, unpack_words
from tsugiki.model.unpacking import Searchable, is_overwritten, unpacked

Shared = TypeVar("Shared")


class Model:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = open_model(folder)
        self._shared: dict[object, Any] = {}
        self._unpacked: dict[str, Any] = {}

    def read(self, part: str, names: Sequence[str]) -> list[Any]:
        path = part_path(self.folder, part)
        arrays = read_part(path, names)
        # Parts load late, and by then the folder may hold a newer model.
        if file_checksum(path) != self.manifest.checksums.get(part):
            raise ModelError(f"{path} has changed since the model was opened. Open the model again.")
        return arrays

    @cached_property
    def source_vocabulary(self) -> Vocabulary:
        return Vocabulary(unpack_words(*self.read(SOURCE_WORDS, ["words"])))

    @cached_property
    def target_words(self) -> list[str]:
        """Commonest first. A spelling recurs where other factors tell its uses apart."""
        return unpack_words(*self.read(TARGET_WORDS, ["words"]))

    @cached_property
    def target_ids(self) -> dict[str, int]:
        return {word: number for number, word in reversed(list(enumerate(self.target_words)))}

    @cached_property
    def spelling_ids(self) -> Ints:
        """For each target word, the first one that is spelt the same."""
        return np.array([self.target_ids[word] for word in self.target_words], np.int32)

    @cached_property
    def dictionary(self) -> dict[str, str]:
        if DICTIONARY not in self.manifest.checksums:
            return {}
        return dict(zip(*map(unpack_words, self.read(DICTIONARY, ["headwords", "glosses"])), strict=True))

    @contextlib.contextmanager
    def blaming(self, part: str) -> Iterator[None]:
        """Report arrays that do not fit together as damage to a part."""
        try:
            yield
        except (ValueError, IndexError, KeyError, TypeError) as error:
            raise damaged(part_path(self.folder, part), str(error)) from error

    def unpack(
        self, part: str, stored: Any, kind: type[Searchable], index: Callable[[Any], Searchable]
    ) -> Searchable:
        """Read a part as the named tuple `stored`, and return the named tuple that `index` makes of it.

        The result is kept in the cache unless the part is private, so it may depend on nothing else.
        """

        def build() -> Searchable:
            return index(stored(*self.read(part, stored._fields)))

        if part not in self._unpacked:
            with self.blaming(part):
                if is_private(self.manifest, part):
                    self._unpacked[part] = build()
                else:
                    key = code_key(index, self.manifest.checksums[part])
                    self._unpacked[part] = unpacked(key, part_path(self.folder, part), kind, build)
        return self._unpacked[part]

    def forget_if_overwritten(self) -> bool:
        """Let go of the unpacked parts if something has written to their files. Return whether it has."""
        if found := any(map(is_overwritten, self._unpacked.values())):
            self._unpacked, self._shared = {}, {}
        return found

    def shared(self, make: Callable[["Model"], Shared]) -> Shared:
        """Return what `make` builds from this model, building it once for all the backends that want it."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return self._shared[make]
