"""The partial tree, subset tree and subtree kernels, for many values of μ and λ at once.

Δ is kept only for nodes with equal labels, each pair in a slot; slot 0 holds the zeros of all other
pairs. A slot has one lane for each (μ, λ), so a grid shares the cosines and the matching.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treesim.kernels.compiling import at, compiled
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
    return Scratch(np.empty(leaves**2), slot_of, first, second, np.empty(slots * lanes), np.empty((leaves + 3) * lanes))


@compiled(inline="always")
def match_nodes(
    a: Trees, s: int, b: Trees, t: int, mirrored: bool, floor: float, work: Scratch
) -> tuple[float, int, int]:
    """Score the leaves and hand out slots, children first.

    Return the sum over leaves, the first slot that holds phrases, and the first free slot. A tree with
    itself (`mirrored`) has a symmetric Δ, so nodes i, j and j, i then share a slot.
    """
    la, lb, pa, pb = a.leaf_start[s], b.leaf_start[t], a.phrase_start[s], b.phrase_start[t]
    n, m = a.leaf_start[s + 1] - la, b.leaf_start[t + 1] - lb
    p, q = a.phrase_start[s + 1] - pa, b.phrase_start[t + 1] - pb
    fill_cosines(a.vectors, a.row[la : la + n], b.vectors, b.row[lb : lb + m], mirrored, work.leaf)
    first, second, slot_of, width = at(work.first, 0), at(work.second, 0), at(work.slot_of, 0), m + q
    for cell in range((n + p) * width):
        slot_of[cell] = 0
    # Slots are written always and kept on a match, since a branch here would mostly be mispredicted.
    total, free = 0.0, 1
    words, weights, tags, labels = at(b.word, lb), at(b.weight, lb), at(b.tag, lb), at(b.label, pb)
    for i in range(n):
        word, weight, tag, row = a.word[la + i], a.weight[la + i], a.tag[la + i], at(work.leaf, i * m)
        for j in range(i + 1 if mirrored else m):
            row[j] = weight * weights[j] * similarity(row[j], word == words[j], floor)
            total += row[j] * _multiplicity(i, j, mirrored)
            first[free], second[free] = i, j
            free += tag == tags[j]
    phrases_from = free
    for i in range(p):
        label = a.label[pa + i]
        for j in range(i + 1 if mirrored else q):
            first[free], second[free] = n + i, m + j
            free += label == labels[j]
    for slot in range(1, free):
        slot_of[first[slot] * width + second[slot]] = slot
        if mirrored:
            slot_of[second[slot] * width + first[slot]] = slot
    return total, phrases_from, free


@compiled(inline="always")
def _multiplicity(i: int, j: int, mirrored: bool) -> float:
    return 1.0 + (mirrored & (i != j))


@compiled(inline="always")
def children_of(trees: Trees, tree: int, node: int) -> tuple[Rows, int]:
    """A phrase's children, and their number."""
    leaves = at(trees.leaf_start, tree)
    bounds = at(trees.child_start, at(trees.phrase_start, tree)[0] + node - (leaves[1] - leaves[0]))
    return at(trees.children, bounds[0]), bounds[1] - bounds[0]


@compiled(inline="always")
def _partial_delta(
    xs: Rows, n: int, ys: Rows, m: int, width: int, kernel: Parameters, lanes: int, work: Scratch, out: Floats
) -> None:
    """μ·(λ² + ΣE) in one pass. G is built from running sums along the row, which needs no subtraction."""
    mu, lam, diagonal, running = at(kernel.mu, 0), at(kernel.lam, 0), at(work.table, 0), at(work.table, lanes)
    for g in range(lanes):
        out[g] = lam[g] * lam[g]
    for x in range(n):
        slots = at(work.slot_of, xs[x] * width)
        for g in range(lanes):
            diagonal[g] = running[g] = 0.0
        for y in range(m):
            child, column = at(work.delta, slots[ys[y]] * lanes), at(work.table, (y + 2) * lanes)
            for g in range(lanes):
                above = column[g] if x else 0.0
                ending_here = child[g] * (1.0 + diagonal[g])
                out[g] += ending_here
                running[g] = ending_here + lam[g] * running[g]
                column[g] = running[g] + lam[g] * above
                diagonal[g] = above
    for g in range(lanes):
        out[g] *= mu[g]


@compiled(inline="always")
def _slot(xs: Rows, n: int, x: int, ys: Rows, m: int, y: int, width: int, work: Scratch) -> int:
    """The slot of child x with child y; slot 0 if either does not exist."""
    return int(at(work.slot_of, xs[min(x, n - 1)] * width)[ys[min(y, m - 1)]]) * ((x < n) & (y < m))


@compiled(inline="always")
def _narrow_delta(
    xs: Rows, n: int, ys: Rows, m: int, width: int, kernel: Parameters, lanes: int, work: Scratch, out: Floats
) -> None:
    """The same, written out for at most three children each. Nine in ten pairs are such, and loops of
    varying length cost them more in mispredicted branches than the arithmetic does."""
    d00 = at(work.delta, lanes * _slot(xs, n, 0, ys, m, 0, width, work))
    d01 = at(work.delta, lanes * _slot(xs, n, 0, ys, m, 1, width, work))
    d02 = at(work.delta, lanes * _slot(xs, n, 0, ys, m, 2, width, work))
    d10 = at(work.delta, lanes * _slot(xs, n, 1, ys, m, 0, width, work))
    d11 = at(work.delta, lanes * _slot(xs, n, 1, ys, m, 1, width, work))
    d12 = at(work.delta, lanes * _slot(xs, n, 1, ys, m, 2, width, work))
    d20 = at(work.delta, lanes * _slot(xs, n, 2, ys, m, 0, width, work))
    d21 = at(work.delta, lanes * _slot(xs, n, 2, ys, m, 1, width, work))
    d22 = at(work.delta, lanes * _slot(xs, n, 2, ys, m, 2, width, work))
    mus, lams = at(kernel.mu, 0), at(kernel.lam, 0)
    for g in range(lanes):
        lam = lams[g]
        g01, g10, e11 = d01[g] + lam * d00[g], d10[g] + lam * d00[g], d11[g] * (1.0 + d00[g])
        border = d00[g] + (d01[g] + d10[g]) + (d02[g] + d20[g])
        inner = e11 + (d12[g] * (1.0 + g01) + d21[g] * (1.0 + g10)) + d22[g] * (1.0 + e11 + lam * (g01 + d10[g]))
        out[g] = mus[g] * (lam * lam + border + inner)


@compiled(inline="always")
def _kernel(
    a: Trees, s: int, b: Trees, t: int, mirrored: bool, kernel: Parameters, lanes: int, work: Scratch, out: Floats
) -> None:
    leaves, phrases_from, free = match_nodes(a, s, b, t, mirrored, kernel.floor, work)
    m = b.leaf_start[t + 1] - b.leaf_start[t]
    width = m + b.phrase_start[t + 1] - b.phrase_start[t]
    first, second = at(work.first, 0), at(work.second, 0)
    mu, lam, scale = at(kernel.mu, 0), at(kernel.lam, 0), at(kernel.leaf_scale, 0)
    may_stop = 1.0 if kernel.kind == SUBSET else 0.0
    for g in range(lanes):
        work.delta[g] = 0.0
        out[g] = leaves * scale[g]
    for slot in range(1, free):
        delta, i, j = at(work.delta, slot * lanes), first[slot], second[slot]
        if slot < phrases_from:
            leaf = at(work.leaf, i * m)[j]
            for g in range(lanes):
                child = leaf * scale[g]
                delta[g] = mu[g] * (lam[g] * lam[g] + child) if kernel.kind == PARTIAL else lam[g] * (may_stop + child)
        else:
            xs, count_x = children_of(a, s, i)
            ys, count_y = children_of(b, t, j)
            if kernel.kind == PARTIAL and max(count_x, count_y) <= 3:
                _narrow_delta(xs, count_x, ys, count_y, width, kernel, lanes, work, delta)
            elif kernel.kind == PARTIAL:
                _partial_delta(xs, count_x, ys, count_y, width, kernel, lanes, work, delta)
            else:
                for g in range(lanes):
                    delta[g] = lam[g]
                for x in range(count_x):
                    below = at(work.delta, work.slot_of[xs[x] * width + ys[x]] * lanes)
                    for g in range(lanes):
                        delta[g] *= may_stop + below[g]
        for g in range(lanes):
            out[g] += delta[g] * _multiplicity(i, j, mirrored)


@compiled()
def single_kernels(
    a: Trees, left: Integers, b: Trees, right: Integers, mirrored: bool, kernel: Parameters, work: Scratch, out: Floats
) -> None:
    """Unnormalised kernels for one (μ, λ). With the constant 1, the compiler drops every loop over lanes."""
    for pair in range(len(left)):
        _kernel(a, left[pair], b, right[pair], mirrored, kernel, 1, work, at(out, pair * out.shape[1]))


@compiled()
def grid_kernels(
    a: Trees, left: Integers, b: Trees, right: Integers, mirrored: bool, kernel: Parameters, work: Scratch, out: Floats
) -> None:
    for pair in range(len(left)):
        _kernel(a, left[pair], b, right[pair], mirrored, kernel, len(kernel.mu), work, at(out, pair * out.shape[1]))
