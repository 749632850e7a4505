"""Whole answers to short requests that keep coming, which then need no text handling at all."""

from collections.abc import Sequence
from typing import NamedTuple

from cachetools import LRUCache

from tsugiki.memory.store.library import Stored
from tsugiki.model.catalog import Catalog
from tsugiki.request.cache import Cache, cache_keys
from tsugiki.request.jobs import Job
from tsugiki.request.translation import Request, Translation

_ROOM = 4_000_000  # in characters, as are the two below
_ANSWER_SIZE = 1000
_KEY_SIZE = 30


class Answer(NamedTuple):
    translations: list[Translation]
    keys: list[bytes]  # of its segments in the cache
    size: int


def is_repeatable(request: Request) -> bool:
    """Whether the answer is small, and depends on nothing but the request's fields and the models.

    A stored memory or glossary is among the fields with its revision, so a change to it makes a new request.
    """
    return not (request.explain or request.review or request.alternatives) and isinstance(
        request.glossary, Stored | None
    )


class Repeats:
    """An answer lasts until the models change, and no longer than a `shared` cache has its segments."""

    def __init__(self, shared: Cache | None) -> None:
        self._shared = shared
        self._answers: LRUCache[tuple[str, Request], Answer] = LRUCache(_ROOM, lambda answer: answer.size)
        self._catalog: Catalog | None = None

    async def get(self, owner: str, request: Request, catalog: Catalog) -> Answer | None:
        if catalog is not self._catalog:
            self._catalog = catalog
            self._answers.clear()
        answer = self._answers.get((owner, request))
        if answer and self._shared and None in await self._shared.get(answer.keys):
            return None
        return answer

    def put(
        self, owner: str, request: Request, catalog: Catalog, found: list[Translation], jobs: Sequence[Job]
    ) -> None:
        """Keep an answer if it came wholly from the cache, which shows that it has been asked for before."""
        if catalog is self._catalog and all(each.cached for each in found):
            keys = [key for job in jobs for key in cache_keys(job, owner)]
            characters = sum(map(len, request.texts)) + sum(len(each.text) for each in found)
            size = _ANSWER_SIZE + _KEY_SIZE * (len(keys) + len(found)) + characters
            self._answers[owner, request] = Answer(found, keys, size)
