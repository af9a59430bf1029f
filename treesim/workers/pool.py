"""Fanning work out with joblib: over threads, over processes, or over a Dask cluster."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any, TypeVar

from treesim.errors import WorkerLostError
from treesim.workers.watch import checkpoint, is_watched

S = TypeVar("S")
T = TypeVar("T")
_CALLS_BETWEEN_CHECKPOINTS = 3  # in each process
_TURN_AT_PROCESSES = threading.Lock()  # joblib fails if two threads start them at once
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
            for call in calls:
                checkpoint()
                yield function(*call)
            return
        if threads and not self.cluster:  # joblib looks for results every 10 ms, which would double a short call
            yield from overlapped(lambda call: function(*call), calls, self.count, ahead=len(calls))
            return
        from joblib import Parallel, delayed

        from treesim.workers import cluster

        tasks = [delayed(function)(*call) for call in calls]
        if self.cluster:
            yield from Parallel(-1, backend=cluster.Backend(self.cluster), batch_size=1)(tasks)
            return
        _USED_PROCESSES.add(os.getpid())
        options = {"backend": "loky", "batch_size": 1, "initializer": _exit_with_parent, "initargs": (os.getpid(),)}
        if not is_watched():
            yield from Parallel(self.count, return_as="generator", **options)(tasks)
            return
        # joblib stops an unfinished call by killing its processes, which other threads are using too.
        for some in self.batches(tasks, _CALLS_BETWEEN_CHECKPOINTS * self.count):
            checkpoint()
            with _TURN_AT_PROCESSES:
                results = Parallel(self.count, **options)(some)
            yield from results

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """On a worker of the cluster, if there is one."""
        (result,) = self.map(function, [arguments])
        return result

    @property
    def within_call(self) -> int:
        """The cores that a function given to `call` may use."""
        return 1 if self.cluster else self.count

    def batches(self, items: Sequence[S], size: int) -> list[Sequence[S]]:
        """A cluster gets a shard's items together, as it has other shards to work on."""
        size = max(1, len(items)) if self.cluster else size
        return [items[start : start + size] for start in range(0, len(items), size)]

    def shards_at_once(self) -> int:
        """Enough that every worker has one, and the next on its way."""
        if not self.cluster:
            return 1
        from treesim.workers import cluster

        return 2 * cluster.slots(self.cluster)

    def each_shard(self, function: Callable[[S], T], shards: Iterable[S], label: str) -> Iterator[T]:
        """Yield `function(shard)` in order. It runs here, and hands its heavy work to `map` or `call`."""

        def named(numbered: tuple[int, S]) -> T:
            try:
                return function(numbered[1])
            except WorkerLostError as error:
                raise WorkerLostError(f"{label}, shard {numbered[0]}: {error}") from error

        at_once = self.shards_at_once()
        return overlapped(named, enumerate(shards), at_once) if self.cluster else map(function, shards)


def overlapped(function: Callable[[S], T], items: Iterable[S], threads: int = 1, ahead: int = 0) -> Iterator[T]:
    """Like `map`, but `function` runs in threads while the next item is produced. `ahead` more may wait for one."""
    pool, running = ThreadPoolExecutor(threads), deque[Future[T]]()

    def unless_cancelled(item: S) -> T:
        checkpoint()
        return function(item)

    try:
        for item in items:
            running.append(pool.submit(copy_context().run, unless_cancelled, item))  # under the caller's watch
            if len(running) > threads + ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def release_processes() -> None:
    """joblib keeps its workers for reuse, and a child process (Luigi's --workers) would wait for them to exit."""
    if multiprocessing.parent_process():
        stop_processes()


def stop_processes() -> None:
    """For a process of our own, in which no other thread is using them. New ones start when they are next needed."""
    if os.getpid() in _USED_PROCESSES:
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
