"""Fanning work out with joblib: over threads, over processes, or over a Dask cluster."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from treesim.config import environment
from treesim.errors import InputError, UnavailableError

S = TypeVar("S")
T = TypeVar("T")
_USED_PROCESSES: set[int] = set()


@dataclass(frozen=True)
class Workers:
    """Where work runs. It never affects a result."""

    jobs: int = 0  # 0 or less: every core
    cluster: str = ""  # the address of a Dask scheduler

    @property
    def count(self) -> int:
        if self.jobs > 0:
            return self.jobs
        from joblib import cpu_count

        return int(cpu_count())

    def map(
        self, function: Callable[..., T], calls: Sequence[tuple[Any, ...]], *, threads: bool = False
    ) -> Iterator[T]:
        """Yield `function(*call)` for each call, in order. `threads` is for functions that free the GIL."""
        if not self.cluster and (len(calls) <= 1 or self.count == 1):
            yield from (function(*call) for call in calls)
            return
        from joblib import Parallel, delayed

        tasks = [delayed(function)(*call) for call in calls]
        if self.cluster:
            with _dask_backend(self.cluster) as slots:
                # The Dask back end cannot stream results, so they are collected in rounds.
                for start in range(0, len(tasks), 8 * slots):
                    yield from Parallel(n_jobs=-1, batch_size=1)(tasks[start : start + 8 * slots])
        elif threads:
            yield from Parallel(self.count, backend="threading", return_as="generator")(tasks)
        else:
            _USED_PROCESSES.add(os.getpid())
            options = {"initializer": _exit_with_parent, "initargs": (os.getpid(),)}
            yield from Parallel(self.count, backend="loky", return_as="generator", batch_size=1, **options)(tasks)

    def shards_at_once(self) -> int:
        """How many shards to hold in memory so that every worker has one."""
        if not self.cluster:
            return 1
        with _dask_backend(self.cluster) as slots:
            return slots


def overlapped(function: Callable[[S], T], items: Iterable[S]) -> Iterator[T]:
    """Like `map`, but `function` runs in a thread while the next item is being produced."""
    with ThreadPoolExecutor(1) as pool:
        running = None
        for item in items:
            previous, running = running, pool.submit(function, item)
            if previous:
                yield previous.result()
        if running:
            yield running.result()


def release_processes() -> None:
    """joblib keeps its workers for reuse, and a child process (Luigi's --workers) would wait for them to exit."""
    if multiprocessing.parent_process() and os.getpid() in _USED_PROCESSES:
        from joblib.externals.loky import get_reusable_executor

        get_reusable_executor(reuse=True).shutdown(kill_workers=True)


def _exit_with_parent(parent: int) -> None:
    """A worker whose parent was killed would otherwise linger with its models in memory."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _dask_backend(address: str) -> Iterator[int]:
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('A cluster needs Dask: pip install ".[cluster]" in the treesim checkout.') from error
    try:
        client = Client(address, timeout=environment.timeout(), set_as_default=False)
    except (OSError, ValueError) as error:
        raise UnavailableError(f"No Dask scheduler answers at {address}. Start `dask scheduler` there.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=environment.timeout())
        except TimeoutError as error:
            raise UnavailableError(f"The cluster has no workers. Start `dask worker {address}`.") from error
        with parallel_config(backend="dask", client=client):
            yield max(1, sum(client.nthreads().values()))
