"""Running compiled work on every core. Kernels release the interpreter's lock, so threads are enough."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tsugiki.executors import core_count

Task = TypeVar("Task")
Result = TypeVar("Result")


def in_threads(function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """Yield the results in the order of the tasks, so that nothing depends on timing."""
    with ThreadPoolExecutor(core_count()) as pool:
        yield from pool.map(function, tasks)
