"""The structure-aware scorer: how much two texts share, and how badly what they share conflicts.

Words are aligned one to one. Rewording costs only what the vectors say; the penalties fall on aligned
words that play different parts. docs/methods.md defines each one.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treesim.kernels.compiling import compiled
from treesim.kernels.leaves import Floats, Integers, Rows, Vectors, fill_cosines, similarity
from treesim.trees.forest import AGENT, NONE, OBLIQUE, PATIENT, TOPIC

SWAP, ORDER, ATTACHMENT, ROLE, REPLACEMENT, NEGATION, NUMBER = range(7)
# What a comparison returns: the two measures of shared content, then the severity of each penalty.
SOFT_COSINE, BEST_MATCH, SEVERITIES, PARTS = 0, 1, 2, 9
Syntax = Any  # an array of `forest.SYNTAX` records


class Texts(NamedTuple):
    """The columns of a forest that this scorer reads."""

    fingerprint: Integers
    leaf_start: Integers
    row: Rows
    weight: Floats
    word: Integers
    form: Integers
    syntax: Syntax
    vectors: Vectors


class Comparison(NamedTuple):
    parts: Floats
    similarity: Floats  # of each pair of leaves
    matching: Floats  # the same, with 1 for equal lemmas
    partner: Integers  # for each leaf of the first text, its leaf in the second or NONE
    blamed_a: NDArray[np.bool_]  # penalty × leaf
    blamed_b: NDArray[np.bool_]


@compiled(allocates=True)
def _similarities(a: Texts, s: int, b: Texts, t: int, mirrored: bool) -> tuple[Floats, float]:
    """The similarity of each pair of leaves, and their weighted sum."""
    la, lb = a.leaf_start[s], b.leaf_start[t]
    n, m = a.leaf_start[s + 1] - la, b.leaf_start[t + 1] - lb
    flat, total = np.empty(n * m), 0.0
    fill_cosines(a.vectors, a.row[la : la + n], b.vectors, b.row[lb : lb + m], mirrored, flat)
    for i in range(n):
        for j in range(m):
            flat[i * m + j] = min(similarity(flat[i * m + j], a.word[la + i] == b.word[lb + j], 0.0), 1.0)
            total += a.weight[la + i] * b.weight[lb + j] * flat[i * m + j]
    return flat.reshape(n, m), total


@compiled(allocates=True)
def self_kernels(texts: Texts, indices: Integers) -> Floats:
    out = np.empty(len(indices))
    for k in range(len(indices)):
        out[k] = _similarities(texts, indices[k], texts, indices[k], True)[1]
    return out


@compiled(allocates=True)
def align(
    matching: Floats, equal: NDArray[np.bool_], x: Syntax, y: Syntax, min_match: float
) -> tuple[Integers, Integers]:
    """Pair words greedily, best first. Equal surroundings settle which of several equal words is meant."""
    n, m = matching.shape
    cells = np.flatnonzero(matching >= min_match)
    merit = np.empty(len(cells))
    for k, cell in enumerate(cells):
        i, j = divmod(cell, m)
        g, h = x[i].governor, y[j].governor
        before = equal[i - 1, j - 1] if i and j else i == j
        after = equal[i + 1, j + 1] if i + 1 < n and j + 1 < m else n - i == m - j
        above = equal[g, h] if g >= 0 and h >= 0 else g == h
        context = 0.05 * (int(before) + int(after) + int(above)) + 0.02 * (x[i].role == y[j].role)
        merit[k] = matching[i, j] + context - 0.01 * abs(i / n - j / m)
    forward, backward = np.full(n, NONE), np.full(m, NONE)
    for k in np.argsort(-merit, kind="mergesort"):
        i, j = divmod(cells[k], m)
        if forward[i] == NONE and backward[j] == NONE:
            forward[i], backward[j] = j, i
    return forward, backward


@compiled()
def _same_slot(x: Syntax, i: int, y: Syntax, j: int, forward: Integers) -> bool:
    g, h = x[i].governor, y[j].governor
    return bool(x[i].slot == y[j].slot and (forward[g] == h and h >= 0 if g >= 0 else g == NONE and h == NONE))


@compiled()
def _coordinated(x: Syntax, i: int, k: int) -> bool:
    """Whether two words lie in different conjuncts of one coordination."""
    p = x[i].conjunct
    while p >= 0:
        q = x[k].conjunct
        while q >= 0:
            if x[p].group == x[q].group:
                return bool(p != q)
            q = x[q].outer
        p = x[p].outer
    return False


@compiled(allocates=True)
def _conflicts(x: Syntax, y: Syntax, forward: Integers, backward: Integers) -> Floats:
    """How far each aligned content word of the first text is involved in each structural conflict."""
    found = np.zeros((NEGATION + 1, len(x)))
    linked = [i for i in range(len(x)) if forward[i] >= 0 and x[i].content and y[forward[i]].content]
    in_place = [_same_slot(x, i, y, forward[i], forward) for i in linked]
    for u, i in enumerate(linked):
        j = forward[i]
        for v, k in enumerate(linked):
            if u == v or (in_place[u] and in_place[v]):
                continue
            h, swapped = forward[k], 0.0
            if not in_place[u] and not in_place[v]:
                swapped = (int(_same_slot(x, i, y, h, forward)) + int(_same_slot(x, k, y, j, forward))) / 2
            crossed = (i - k) * (j - h) < 0 and x[i].adverbial == x[k].adverbial and y[j].adverbial == y[h].adverbial
            if (swapped or crossed) and not (_coordinated(x, i, k) and _coordinated(y, j, h)):
                found[SWAP, i] = max(found[SWAP, i], swapped)
                found[ORDER, i] = max(found[ORDER, i], crossed)
        p, q = x[i].predicate, y[j].predicate
        found[ATTACHMENT, i] = p >= 0 and q >= 0 and forward[p] != q and forward[p] >= 0 and backward[q] >= 0
        if x[i].role and y[j].role:
            both_oblique = x[i].role == y[j].role == OBLIQUE
            differs = x[i].role != y[j].role and (x[i].role != TOPIC != y[j].role or OBLIQUE in (x[i].role, y[j].role))
            found[ROLE, i] = x[i].marker != y[j].marker if both_oblique else differs
        found[NEGATION, i] = x[i].negated != y[j].negated
    return found


@compiled()
def _unmatched_values(x: Syntax, y: Syntax, blamed: NDArray[np.bool_]) -> tuple[int, int]:
    """The number of distinct values in `x`, and how many of them `y` lacks."""
    distinct = lacking = 0
    for i in range(len(x)):
        if x[i].value:
            repeated, blamed[NUMBER, i] = False, True
            for k in range(i):
                repeated |= x[k].value == x[i].value
            for j in range(len(y)):
                blamed[NUMBER, i] &= y[j].value != x[i].value
            distinct += not repeated
            lacking += blamed[NUMBER, i] and not repeated
    return distinct, lacking


@compiled()
def _replaced(x: Syntax, share: Floats, best: Floats, blamed: NDArray[np.bool_]) -> float:
    """How much of the main predicate, the agents and the patients the other text lacks."""
    total = 0.0
    for i in range(len(x)):
        argument = x[i].governor == x[i].predicate and (x[i].role == AGENT or x[i].role == PATIENT)
        blamed[REPLACEMENT, i] = (argument or x[i].governor == NONE) and best[i] < 1
        total += blamed[REPLACEMENT, i] * share[i] * (1 - best[i])
    return total


@compiled(allocates=True)
def compare(a: Texts, s: int, b: Texts, t: int, norm: float, min_match: float) -> Comparison:
    """Compare two texts that have leaves. `norm` is the geometric mean of their self-kernels."""
    la, lb = a.leaf_start[s], b.leaf_start[t]
    similar, total = _similarities(a, s, b, t, False)
    n, m = similar.shape
    x, y = a.syntax[la : la + n], b.syntax[lb : lb + m]
    # Each text holds half of the total weight.
    share_a = a.weight[la : la + n] / (2 * a.weight[la : la + n].sum())
    share_b = b.weight[lb : lb + m] / (2 * b.weight[lb : lb + m].sum())
    equal, matching, best_a, best_b = np.empty((n, m), np.bool_), np.empty((n, m)), np.zeros(n), np.zeros(m)
    for i in range(n):
        for j in range(m):
            same_value = x[i].value != 0 and x[i].value == y[j].value
            equal[i, j] = a.form[la + i] == b.form[lb + j] or x[i].lemma == y[j].lemma or same_value
            matching[i, j] = 1.0 if equal[i, j] else similar[i, j]
            best_a[i], best_b[j] = max(best_a[i], matching[i, j]), max(best_b[j], matching[i, j])
    parts = np.zeros(PARTS)
    parts[SOFT_COSINE] = min(total / norm, 1.0)
    parts[BEST_MATCH] = (share_a * best_a).sum() + (share_b * best_b).sum()

    forward, backward = align(matching, equal, x, y, min_match)
    found = _conflicts(x, y, forward, backward)
    severity = parts[SEVERITIES:]
    blamed_a, blamed_b = np.zeros((NUMBER + 1, n), np.bool_), np.zeros((NUMBER + 1, m), np.bool_)
    covered = content = verbatim = 0.0
    for i in range(n):
        j = forward[i]
        if j >= 0:
            mass = (share_a[i] + share_b[j]) * matching[i, j]
            covered += mass
            verbatim += mass * equal[i, j]
            content += mass * (x[i].content and y[j].content)
            for kind in range(NEGATION + 1):
                severity[kind] += mass * found[kind, i]
                blamed_a[kind, i] = blamed_b[kind, j] = found[kind, i] > 0
    # Structure only matters between texts that mostly align. The root keeps one swap in a long text visible.
    for kind in range(ROLE + 1):
        severity[kind] = np.sqrt(severity[kind]) * covered**3
    replaced = _replaced(x, share_a, best_a, blamed_a) + _replaced(y, share_b, best_b, blamed_b)
    severity[REPLACEMENT] = np.sqrt(replaced) * verbatim**4
    severity[NEGATION] *= covered**3 / max(content, 1e-12)

    # A detail that only one text gives is no conflict, hence the minimum.
    values_a, lacking_a = _unmatched_values(x, y, blamed_a)
    values_b, lacking_b = _unmatched_values(y, x, blamed_b)
    severity[NUMBER] = min(lacking_a, lacking_b) / max(1, min(values_a, values_b))
    return Comparison(parts, similar, matching, forward, blamed_a, blamed_b)


@compiled(allocates=True)
def compare_pairs(a: Texts, left: Integers, b: Texts, right: Integers, norms: Floats, min_match: float) -> Floats:
    out = np.zeros((len(left), PARTS))
    for pair in range(len(left)):
        s, t = left[pair], right[pair]
        if norms[pair] > 0:
            # Ties in the alignment are broken by position, so a fixed order makes the score symmetric.
            if a.fingerprint[s] <= b.fingerprint[t]:
                parts = compare(a, s, b, t, norms[pair], min_match).parts
            else:
                parts = compare(b, t, a, s, norms[pair], min_match).parts
            for part in range(PARTS):
                out[pair, part] = parts[part]
    return out
