"""Executors for training and bulk translation: local processes, or a Dask cluster."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ProcessPoolExecutor
from multiprocessing.connection import wait
from typing import Any

from tsugiki.errors import InputError, TsugikiError

# Numerical libraries start a thread for each core, which only gets in the way of one process for each core.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_turn = threading.Lock()


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)


def _prepare_process() -> None:
    os.environ.update(ONE_THREAD)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_die_with_parent, daemon=True).start()


def local_processes(count: int) -> Executor:
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _prepare_process)


def _in_turn(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """A Dask worker has several threads, but a process's tokenisers serve one at a time."""
    with _turn:
        return function(*args, **kwargs)


class _Cluster(Executor):
    def __init__(self, executor: Executor, workers: int) -> None:
        self._executor, self.workers = executor, workers

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._executor.submit(_in_turn, function, *args, **kwargs)


def worker_count(executor: Executor) -> int:
    """Return how many tasks an executor can be expected to work on at once."""
    return max(core_count(), executor.workers if isinstance(executor, _Cluster) else 1)


@contextlib.contextmanager
def cluster(address: str | None) -> Iterator[Executor | None]:
    """Connect to a Dask scheduler. With no address, yield None."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("Dask is not installed. Run: pip install 'tsugiki[dask]'") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TsugikiError(f"Cannot reach the Dask scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise TsugikiError(f"The Dask scheduler at {address} has no workers.") from None
        try:
            yield _Cluster(client.get_executor(pure=False), len(client.nthreads()))
        except (KilledWorker, CancelledError) as error:
            raise TsugikiError(f"The Dask cluster at {address} lost the work. Its logs say why.") from error
