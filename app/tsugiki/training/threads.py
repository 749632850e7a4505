"""Spreading a stage's tasks over the cores, or over a cluster. Results always come in the tasks' order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from tsugiki.executors import core_count, local_processes, worker_count

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_THREADS = 8  # each may hold some hundreds of megabytes


def _in_order(
    executor: Executor, function: Callable[[Task], Result], tasks: Iterable[Task], ahead: int
) -> Iterator[Result]:
    """Unlike `Executor.map`, hold only `ahead` tasks and their results at a time."""
    started: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            started.append(executor.submit(function, task))
            if len(started) > ahead:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        for future in started:
            future.cancel()


def in_threads(function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """Run compiled work on this machine. Kernels release the interpreter's lock, so threads are enough."""
    count = min(core_count(), _MOST_THREADS)
    with ThreadPoolExecutor(count) as pool:
        yield from _in_order(pool, function, tasks, count)


class Workers(NamedTuple):
    """A task takes all that it needs along, so the machines of a cluster need share no disk."""

    cluster: Executor | None = None

    def compiled(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Run work that is done in kernels and NumPy."""
        if self.cluster:
            return _in_order(self.cluster, function, tasks, worker_count(self.cluster))
        return in_threads(function, tasks)

    def interpreted(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Run work that holds the interpreter's lock. A lone task is not worth starting processes for."""
        if self.cluster:
            yield from _in_order(self.cluster, function, tasks, 2 * worker_count(self.cluster))
            return
        first = list(islice(tasks := iter(tasks), 2))
        if len(first) < 2 or core_count() == 1:
            yield from map(function, chain(first, tasks))
            return
        with local_processes(core_count()) as pool:
            yield from _in_order(pool, function, chain(first, tasks), 2 * core_count())
