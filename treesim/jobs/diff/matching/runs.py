"""The stretches that two long sequences share, also those that moved. Its time grows only with their length."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from treesim.workers.watch import checkpoint

_SHORTEST = 6  # tokens; fewer are equal by chance
_NEAREST = 2  # places that are tried on either side of the expected one
_STRIDE = 256  # tokens that are compared at once


class Run(NamedTuple):
    old: int
    new: int
    length: int


def equal_runs(old: list[str], new: list[str]) -> Iterator[Run]:
    """No token is in two. The longer run gets it, so a phrase that recurs goes with the text around it."""
    if old == new:
        yield Run(0, 0, len(old))
        return
    taken_old, taken_new = bytearray(len(old)), bytearray(len(new))
    for i, j, length in sorted(_candidates(old, new), key=lambda run: -run.length):
        checkpoint()
        for is_taken, steps in groupby(map(max, taken_old[i : i + length], taken_new[j : j + length])):
            size = len(list(steps))
            if not is_taken:
                taken_old[i : i + size] = taken_new[j : j + size] = b"\1" * size
                yield Run(i, j, size)
            i, j = i + size, j + size


def _candidates(old: list[str], new: list[str]) -> Iterator[Run]:
    places = defaultdict[int, list[int]](list)
    for j, opening in enumerate(zip(*(islice(new, start, None) for start in range(_SHORTEST)))):
        places[hash(opening)].append(j)
    i = shift = reached = 0
    while i < len(old):
        checkpoint()
        found = places.get(hash(tuple(old[i : i + _SHORTEST])), [])
        nearest = bisect_left(found, i + shift)
        near = sorted(found[max(0, nearest - _NEAREST) : nearest + _NEAREST], key=lambda j: abs(j - i - shift))
        run = max((Run(i, j, _shared(old, i, new, j)) for j in near), key=lambda run: run.length, default=None)
        if run is None or not run.length:
            i += 1
            continue
        back = 0
        while back < min(i - reached, run.new) and old[i - back - 1] == new[run.new - back - 1]:
            back += 1
        yield Run(i - back, run.new - back, run.length + back)
        i, shift, reached = i + run.length, run.new - i, max(0, i - _STRIDE)


def _shared(old: list[str], i: int, new: list[str], j: int) -> int:
    """How many tokens are equal from these places on."""
    length = 0
    for stride in (_STRIDE, 1):
        while (
            len(ours := old[i + length : i + length + stride]) == stride
            and ours == new[j + length : j + length + stride]
        ):
            length += stride
    return length
