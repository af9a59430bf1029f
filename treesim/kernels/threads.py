"""Sharing pairs out among threads."""

import atexit
import os
from collections.abc import Callable, Sequence
from functools import cache
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, ParallelBackendBase, cpu_count, delayed

from treesim.kernels.corpus import Pairs
from treesim.kernels.leaves import Floats

T = TypeVar("T")
# A thread must have a few milliseconds of work to be worth starting; this counts pairs of leaves.
_LEAF_PAIRS_PER_THREAD = 15_000
_RUNS_PER_THREAD = 4


def fan_out(
    function: Callable[[Pairs, bool], Floats], work: Sequence[tuple[Pairs, bool]], jobs: int, cost: int
) -> list[Floats]:
    """Apply `function` to each (pairs, mirrored) of `work`; a pair of leaves takes `cost` times one tree kernel's.

    The threads take runs of pairs in turn, so none waits long.
    """
    pairs = work[-1][0]
    effort = cost * int(pairs.a.sizes(pairs.left) @ pairs.b.sizes(pairs.right))
    cores = jobs if jobs > 0 else cpu_count()
    count = max(1, min(cores, effort // _LEAF_PAIRS_PER_THREAD))
    runs = 1 if count == 1 else _RUNS_PER_THREAD * count
    waiting = [
        (Pairs(a, lefts, b, rights), mirrored)
        for (a, left, b, right, _), mirrored in work
        for lefts, rights in zip(np.array_split(left, runs), np.array_split(right, runs))
    ]
    queue = iter(range(len(waiting)))
    try:
        done = _in_threads(lambda: {index: function(*waiting[index]) for index in queue}, count, cores)
    finally:
        list(queue)  # after Ctrl-C, the threads must find nothing more to do
    results = {index: result for part in done for index, result in part.items()}
    return [np.concatenate([results[start + run] for run in range(runs)]) for start in range(0, len(waiting), runs)]


class _KeptThreads(ParallelBackendBase):  # type: ignore[misc]
    """For work that takes milliseconds: joblib's own back end starts a pool for each call, and polls every 10 ms."""

    def __init__(self, cores: int) -> None:
        super().__init__(nesting_level=0)
        self._pool = _pool(cores, os.getpid())

    def effective_n_jobs(self, n_jobs: int) -> int:
        return n_jobs

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Any:
        return self._pool.apply_async(func, callback=callback)


@cache
def _pool(cores: int, _process: int) -> ThreadPool:
    """One a process, as threads do not survive a fork."""
    pool = ThreadPool(cores)
    atexit.register(pool.close)
    return pool


def _in_threads(function: Callable[[], T], count: int, cores: int) -> list[T]:
    if count == 1:
        return [function()]
    return list(Parallel(count, backend=_KeptThreads(cores))(delayed(function)() for _ in range(count)))
