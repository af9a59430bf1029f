"""Fanning work out with joblib: over threads, over processes, or over a Dask cluster."""

import atexit
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

from treesim import environment
from treesim.errors import InputError, UnavailableError

S = TypeVar("S")
T = TypeVar("T")


@dataclass(frozen=True)
class Workers:
    """Where work runs. It never affects a result."""

    jobs: int = 0  # 0 or less: every core
    cluster: str = ""  # the address of a Dask scheduler

    @property
    def count(self) -> int:
        if self.jobs > 0:
            return self.jobs
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

    def map(
        self, function: Callable[..., T], calls: Sequence[tuple[Any, ...]], *, threads: bool = False
    ) -> Iterator[T]:
        """Yield `function(*call)` for each call, in order. `threads` is for functions that free the GIL."""
        if not self.cluster and (self.count == 1 or len(calls) <= 1):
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
            options = {"initializer": _exit_with_parent, "initargs": (os.getpid(),)}
            yield from Parallel(self.count, backend="loky", return_as="generator", batch_size=1, **options)(tasks)

    def shards_at_once(self) -> int:
        """How many shards to hold in memory so that every worker has one."""
        if not self.cluster:
            return 1
        with _dask_backend(self.cluster) as slots:
            return slots


def in_threads(function: Callable[[], T], count: int, cores: int) -> list[T]:
    """Call `function` on `count` of `cores` threads at once, for work that takes milliseconds."""
    if count == 1:
        return [function()]
    from joblib import Parallel, delayed
    from joblib.parallel import ThreadingBackend

    backend = ThreadingBackend(nesting_level=0)
    backend.supports_retrieve_callback = False  # so that joblib waits for results instead of polling every 10 ms
    backend._get_pool = lambda: _kept_threads(cores, os.getpid())  # a new pool would cost 2 ms a call
    return list(Parallel(count, backend=backend)(delayed(function)() for _ in range(count)))


@cache
def _kept_threads(count: int, _process: int) -> ThreadPool:
    """One pool a process, as threads do not survive a fork."""
    pool = ThreadPool(count)
    atexit.register(pool.close)
    return pool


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
    if multiprocessing.parent_process() and "joblib" in sys.modules:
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


def progress(label: str, total: int | None, unit: str = "text", items: Iterable[Any] | None = None) -> Any:
    """A progress bar that shows only in a terminal, and only once the work proves slow."""
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, unit=unit, unit_scale=unit == "B", delay=1, leave=False, disable=None)
