"""Sharing pairs out among threads."""

from collections.abc import Callable, Sequence

import numpy as np

from treesim.kernels.corpus import Pairs
from treesim.kernels.leaves import Floats
from treesim.parallel import Workers, in_threads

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
    cores = Workers(jobs).count
    count = max(1, min(cores, effort // _LEAF_PAIRS_PER_THREAD))
    runs = 1 if count == 1 else _RUNS_PER_THREAD * count
    waiting = [
        (Pairs(a, lefts, b, rights), mirrored)
        for (a, left, b, right), mirrored in work
        for lefts, rights in zip(np.array_split(left, runs), np.array_split(right, runs))
    ]
    queue = iter(range(len(waiting)))
    try:
        done = in_threads(lambda: {index: function(*waiting[index]) for index in queue}, count, cores)
    finally:
        list(queue)  # after Ctrl-C, the threads must find nothing more to do
    results = {index: result for own in done for index, result in own.items()}
    return [np.concatenate([results[start + run] for run in range(runs)]) for start in range(0, len(waiting), runs)]
