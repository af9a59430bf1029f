"""The tree kernels in arithmetic that cannot overflow: each number is a mantissa and an exponent.

Two trees of a few hundred words can share more than 1e308 fragments. This is slower than `tree`, so it
serves only those pairs, and explanations, for which it returns every Δ.
"""

import math

import numpy as np

from treesim.kernels.compiling import compiled
from treesim.kernels.leaves import Floats
from treesim.kernels.tree.compiled import PARTIAL, SUBSET, Parameters, Scratch, Trees, children_of, match_nodes

Wide = tuple[float, float]
_ZERO = (0.0, -1e15)


@compiled()
def _wide(mantissa: float, exponent: float = 0.0) -> Wide:
    fraction, shift = math.frexp(mantissa)
    return (fraction, exponent + shift) if fraction else _ZERO


@compiled()
def _times(x: Wide, y: Wide) -> Wide:
    return _wide(x[0] * y[0], x[1] + y[1])


@compiled()
def _plus(x: Wide, y: Wide) -> Wide:
    if x[1] < y[1]:
        x, y = y, x
    return _wide(x[0] + math.ldexp(y[0], int(max(y[1] - x[1], -100.0))), x[1])


@compiled(allocates=True)
def wide_kernel(a: Trees, s: int, b: Trees, t: int, kernel: Parameters, work: Scratch) -> tuple[Wide, Floats]:
    """The unnormalised kernel for the first (μ, λ), and each slot's Δ. `work` keeps the leaves and slots."""
    leaves, phrases_from, free = match_nodes(a, s, b, t, False, kernel.floor, work)
    m = b.leaf_start[t + 1] - b.leaf_start[t]
    width = m + b.phrase_start[t + 1] - b.phrase_start[t]
    mu, lam, one = _wide(kernel.mu[0], 0.0), _wide(kernel.lam[0], 0.0), _wide(1.0, 0.0)
    may_stop = one if kernel.kind == SUBSET else _ZERO
    deltas, columns = np.empty((free, 2)), np.empty((m, 2))
    deltas[0, 0], deltas[0, 1] = _ZERO
    total = _wide(leaves * kernel.leaf_scale[0], 0.0)
    for slot in range(1, free):
        i, j = work.first[slot], work.second[slot]
        delta = _times(lam, lam) if kernel.kind == PARTIAL else lam
        if slot < phrases_from:
            leaf = _wide(work.leaf[i * m + j] * kernel.leaf_scale[0], 0.0)
            delta = _plus(delta, leaf) if kernel.kind == PARTIAL else _times(delta, _plus(may_stop, leaf))
        else:
            xs, count_x = children_of(a, s, i)
            ys, count_y = children_of(b, t, j)
            for x in range(count_x):
                if kernel.kind != PARTIAL:
                    child = deltas[work.slot_of[xs[x] * width + ys[x]]]
                    delta = _times(delta, _plus(may_stop, (child[0], child[1])))
                    continue
                diagonal = running = _ZERO
                for y in range(count_y):
                    child = deltas[work.slot_of[xs[x] * width + ys[y]]]
                    above = (columns[y, 0], columns[y, 1]) if x else _ZERO
                    ending_here = _times((child[0], child[1]), _plus(one, diagonal))
                    delta = _plus(delta, ending_here)
                    running = _plus(ending_here, _times(lam, running))
                    columns[y, 0], columns[y, 1] = _plus(running, _times(lam, above))
                    diagonal = above
        if kernel.kind == PARTIAL:
            delta = _times(mu, delta)
        deltas[slot, 0], deltas[slot, 1] = delta
        total = _plus(total, delta)
    return total, deltas
