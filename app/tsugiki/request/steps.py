"""Running a request's generator, one job at a time."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from tsugiki.request.cache import Found
from tsugiki.request.jobs import Job

Value = TypeVar("Value")

Translating = Generator[Job, Found, Value]  # call one from another with `yield from`


@dataclass(slots=True)
class Finished(Generic[Value]):
    value: Value


def advance(translating: Translating[Value], found: Any) -> Job | Finished[Value]:
    """Send None at first, and then the last job's `Found`. Return the next job, or else the result."""
    try:
        return translating.send(found)
    except StopIteration as end:
        return Finished(end.value)


def in_small_jobs(translating: Translating[Value], size: int) -> Translating[Value]:
    """Do the same work in jobs of at most `size` segments."""
    found = None
    while isinstance(step := advance(translating, found), Job):
        found = Found([], [])
        for job in step.split(size):
            results, cached = yield job
            found.results.extend(results)
            found.cached.extend(cached)
    return step.value


def as_stretch(translating: Translating[Value], start: float, end: float, steps: int) -> Translating[Value]:
    """Do the same work as a part of a larger one, in jobs that say which part. `steps` jobs are expected."""
    found, size = None, (end - start) / max(1, steps)
    while isinstance(step := advance(translating, found), Job):
        found = yield step._replace(stretch=(start, start := min(end, start + size)))
    return step.value
