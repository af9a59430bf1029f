"""The partial tree, subset tree and subtree kernels, for many values of μ and λ at once.

Δ is kept only for nodes with equal labels, each pair in a slot; slot 0 holds the zeros of all other
pairs. A slot has one lane for each (μ, λ), so a grid shares the cosines and the matching.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treesim.kernels.compiling import compiled
from treesim.kernels.leaves import Floats, Integers, Rows, Vectors, fill_cosines, similarity

PARTIAL, SUBSET, SUBTREE = range(3)


class Trees(NamedTuple):
    """The columns of a forest that one kernel reads."""

    leaf_start: Integers
    phrase_start: Integers
    row: Rows
    weight: Floats
    word: Integers
    tag: Integers
    label: Integers  # for the subset tree and subtree kernels, the whole production
    child_start: Integers
    children: Rows
    vectors: Vectors


class Parameters(NamedTuple):
    kind: int
    floor: float  # of a cosine
    mu: Floats
    lam: Floats
    leaf_scale: Floats


class Scratch(NamedTuple):
    leaf: Floats  # w₁·w₂·sim of each pair of leaves
    slot_of: NDArray[np.int32]  # for each pair of nodes
    first: NDArray[np.int32]  # for each slot, its two nodes
    second: NDArray[np.int32]
    delta: Floats
    table: Floats  # the rows that the pass over two child lists keeps


def new_scratch(leaves: int, phrases: int, lanes: int) -> Scratch:
    """Room for any two trees of at most this size. Pages that stay untouched cost no memory."""
    slots = leaves**2 + phrases**2 + 2
    slot_of, first, second = (np.empty(size, np.int32) for size in ((leaves + phrases) ** 2, slots, slots))
    return Scratch(
        np.empty(leaves**2), slot_of, first, second, np.empty(slots * lanes), np.empty((leaves + 3) * lanes)
    )


@compiled(inline="always")
def match_nodes(
    a: Trees, s: int, b: Trees, t: int, mirrored: bool, floor: float, work: Scratch
) -> tuple[float, int, int]:
    """Score the leaves and hand out slots, children first.

    Return the sum over leaves, the first slot that holds phrases, and the first free slot.
    """
    la, lb, pa, pb = a.leaf_start[s], b.leaf_start[t], a.phrase_start[s], b.phrase_start[t]
    n, m = a.leaf_start[s + 1] - la, b.leaf_start[t + 1] - lb
    p, q = a.phrase_start[s + 1] - pa, b.phrase_start[t + 1] - pb
    fill_cosines(a.vectors, a.row[la : la + n], b.vectors, b.row[lb : lb + m], mirrored, work.leaf)
    width = m + q
    for cell in range((n + p) * width):
        work.slot_of[np.uint64(cell)] = 0
    # Slots are written always and kept on a match, since a branch here would mostly be mispredicted.
    total, free = 0.0, 1
    for i in range(n):
        word, weight, tag = a.word[la + i], a.weight[la + i], a.tag[la + i]
        for j in range(m):
            other, cell = np.uint64(lb + j), np.uint64(i * m + j)
            value = weight * b.weight[other] * similarity(work.leaf[cell], word == b.word[other], floor)
            work.leaf[cell] = value
            total += value
            work.first[np.uint64(free)], work.second[np.uint64(free)] = i, j
            free += tag == b.tag[other]
    phrases_from = free
    for i in range(p):
        label = a.label[pa + i]
        for j in range(q):
            work.first[np.uint64(free)], work.second[np.uint64(free)] = n + i, m + j
            free += label == b.label[np.uint64(pb + j)]
    for slot in range(1, free):
        work.slot_of[np.uint64(work.first[np.uint64(slot)] * width + work.second[np.uint64(slot)])] = slot
    return total, phrases_from, free


@compiled(inline="always")
def children_of(trees: Trees, tree: int, node: int) -> Rows:
    phrase = trees.phrase_start[tree] + node - (trees.leaf_start[tree + 1] - trees.leaf_start[tree])
    return trees.children[trees.child_start[phrase] : trees.child_start[phrase + 1]]


@compiled(inline="always")
def _lanes(values: Floats, index: int, lanes: int) -> Floats:
    return values[index * lanes : (index + 1) * lanes]


@compiled(inline="always")
def _partial_delta(
    xs: Rows, ys: Rows, width: int, kernel: Parameters, lanes: int, work: Scratch, out: Floats
) -> None:
    """μ·(λ² + ΣE) in one pass. G is built from running sums along the row, which needs no subtraction."""
    diagonal, running = _lanes(work.table, 0, lanes), _lanes(work.table, 1, lanes)
    for g in range(lanes):
        out[g] = kernel.lam[g] * kernel.lam[g]
    for x in range(len(xs)):
        for g in range(lanes):
            diagonal[g] = running[g] = 0.0
        for y in range(len(ys)):
            child = _lanes(work.delta, work.slot_of[np.uint64(xs[x] * width + ys[y])], lanes)
            column = _lanes(work.table, y + 2, lanes)
            for g in range(lanes):
                above = column[g] if x else 0.0
                ending_here = child[g] * (1.0 + diagonal[g])
                out[g] += ending_here
                running[g] = ending_here + kernel.lam[g] * running[g]
                column[g] = running[g] + kernel.lam[g] * above
                diagonal[g] = above
    for g in range(lanes):
        out[g] *= kernel.mu[g]


@compiled(inline="always")
def _kernel(
    a: Trees,
    s: int,
    b: Trees,
    t: int,
    mirrored: bool,
    kernel: Parameters,
    lanes: int,
    work: Scratch,
    out: Floats,
) -> None:
    leaves, phrases_from, free = match_nodes(a, s, b, t, mirrored, kernel.floor, work)
    m = b.leaf_start[t + 1] - b.leaf_start[t]
    width = m + b.phrase_start[t + 1] - b.phrase_start[t]
    may_stop = 1.0 if kernel.kind == SUBSET else 0.0
    for g in range(lanes):
        work.delta[g] = 0.0
        out[g] = leaves * kernel.leaf_scale[g]
    for slot in range(1, phrases_from):
        delta, leaf = _lanes(work.delta, slot, lanes), work.leaf[work.first[slot] * m + work.second[slot]]
        for g in range(lanes):
            lam, child = kernel.lam[g], leaf * kernel.leaf_scale[g]
            delta[g] = (
                kernel.mu[g] * (lam * lam + child) if kernel.kind == PARTIAL else lam * (may_stop + child)
            )
            out[g] += delta[g]
    for slot in range(phrases_from, free):
        delta = _lanes(work.delta, slot, lanes)
        xs, ys = children_of(a, s, work.first[slot]), children_of(b, t, work.second[slot])
        if kernel.kind == PARTIAL:
            _partial_delta(xs, ys, width, kernel, lanes, work, delta)
        else:
            for g in range(lanes):
                delta[g] = kernel.lam[g]
            for x in range(len(xs)):
                below = _lanes(work.delta, work.slot_of[xs[x] * width + ys[x]], lanes)
                for g in range(lanes):
                    delta[g] *= may_stop + below[g]
        for g in range(lanes):
            out[g] += delta[g]


@compiled()
def single_kernels(
    a: Trees,
    left: Integers,
    b: Trees,
    right: Integers,
    mirrored: bool,
    kernel: Parameters,
    work: Scratch,
    out: Floats,
) -> None:
    """Unnormalised kernels for one (μ, λ). With the constant 1, the compiler drops every loop over lanes."""
    for pair in range(len(left)):
        _kernel(a, left[pair], b, right[pair], mirrored, kernel, 1, work, out[pair])


@compiled()
def grid_kernels(
    a: Trees,
    left: Integers,
    b: Trees,
    right: Integers,
    mirrored: bool,
    kernel: Parameters,
    work: Scratch,
    out: Floats,
) -> None:
    for pair in range(len(left)):
        _kernel(a, left[pair], b, right[pair], mirrored, kernel, len(kernel.mu), work, out[pair])
