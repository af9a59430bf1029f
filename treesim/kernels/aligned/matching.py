"""The compiled steps that compare every word of one text with every word of the other.

They allocate nothing, which keeps compiling them short. Constant arguments are cast, or numba would compile the
callee once for each constant.
"""

from typing import Any, NamedTuple

import numpy as np

from treesim.kernels.compiling import compiled
from treesim.kernels.leaves import Flags, Floats, Integers, Rows, Vectors, fill_cosines, similarity
from treesim.trees.forest import NONE

Syntax = Any  # an array of `forest.SYNTAX` records


class Words(NamedTuple):
    """One side of a run of pairs. The words of pair k are `start[k]` to `start[k + 1]`."""

    start: Integers
    row: Rows
    weight: Floats
    word: Integers
    form: Integers
    syntax: Syntax
    vectors: Vectors
    # Filled by `match`.
    best: Floats  # its similarity to the closest word of the other text
    partner: Integers  # its place in the other text, or NONE
    strength: Floats  # its similarity to that partner
    verbatim: Flags  # whether the partner is the same word


class Tables(NamedTuple):
    """Room for one pair: a cell for each pair of words, row after row."""

    similarity: Floats
    equal: Flags  # the same form, lemma or value
    merit: Floats
    chain: Integers


@compiled()
def _weighted_sum(a: Words, s: int, b: Words, t: int, mirrored: Any, out: Floats) -> float:
    """Write the similarity of each pair of words to `out`, and return their weighted sum."""
    la, lb = a.start[s], b.start[t]
    n, m = a.start[s + 1] - la, b.start[t + 1] - lb
    fill_cosines(a.vectors, a.row[la : la + n], b.vectors, b.row[lb : lb + m], mirrored, out)
    total = 0.0
    for i in range(n):
        for j in range(m):
            out[i * m + j] = min(similarity(out[i * m + j], a.word[la + i] == b.word[lb + j], 0.0), 1.0)
            total += a.weight[la + i] * b.weight[lb + j] * out[i * m + j]
    return total


@compiled()
def self_kernels(words: Words, cells: Floats, out: Floats) -> None:
    for text in range(len(out)):
        out[text] = _weighted_sum(words, text, words, text, np.bool_(True), cells)


@compiled()
def _closest(a: Words, b: Words, pair: int, tables: Tables) -> None:
    """Mark the equal words, which match fully, and note each word's best match."""
    la, lb = a.start[pair], b.start[pair]
    m = b.start[pair + 1] - lb
    for i in range(la, a.start[pair + 1]):
        for j in range(lb, lb + m):
            x, y, cell = a.syntax[i], b.syntax[j], (i - la) * m + j - lb
            tables.equal[cell] = a.form[i] == b.form[j] or x.lemma == y.lemma or (x.value != 0 and x.value == y.value)
            tables.merit[cell] = 1.0 if tables.equal[cell] else tables.similarity[cell]
            a.best[i], b.best[j] = max(a.best[i], tables.merit[cell]), max(b.best[j], tables.merit[cell])


@compiled()
def _add_context(x: Syntax, y: Syntax, min_match: float, equal: Flags, merit: Floats) -> None:
    """Equal surroundings settle which of several equal words is meant. Words too unlike get no merit."""
    n, m = len(x), len(y)
    for i in range(n):
        for j in range(m):
            cell, g, h = i * m + j, x[i].governor, y[j].governor
            if merit[cell] < min_match:
                merit[cell] = -1.0
                continue
            before = equal[cell - m - 1] if i and j else i == j
            after = equal[cell + m + 1] if i + 1 < n and j + 1 < m else n - i == m - j
            above = equal[g * m + h] if g >= 0 and h >= 0 else g == h
            context = 0.05 * (int(before) + int(after) + int(above)) + 0.02 * (x[i].role == y[j].role)
            merit[cell] = merit[cell] + context - 0.01 * abs(i / n - j / m)


@compiled()
def _favourite(merit: Floats, first: int, step: Any, partners: Integers) -> int:
    """Of the words that have no partner yet, the one of most merit along a row or a column."""
    found, highest = NONE, -0.5
    for k in range(len(partners)):
        if partners[k] == NONE and merit[first + k * step] > highest:
            found, highest = k, merit[first + k * step]
    return found


@compiled()
def _pair_off(merit: Floats, forward: Integers, backward: Integers, chain: Integers) -> None:
    """Pair words greedily, best first. Following favourites until two favour each other does that without a sort."""
    m = len(backward)
    for first in range(len(forward)):
        chain[0], length = first, int(forward[first] == NONE)
        while length:
            i = chain[length - 1]
            j = _favourite(merit, i * m, np.int64(1), backward)
            rival = i if j == NONE else _favourite(merit, j, m, forward)
            if rival != i:
                chain[length], length = rival, length + 1
                continue
            length -= 1
            if j != NONE:
                forward[i], backward[j] = j, i


@compiled()
def match(a: Words, b: Words, min_match: float, tables: Tables, totals: Floats) -> None:
    """Align the words of each pair, and write the weighted sum of their similarities to `totals`."""
    for pair in range(len(totals)):
        la, lb, ea, eb = a.start[pair], b.start[pair], a.start[pair + 1], b.start[pair + 1]
        totals[pair] = _weighted_sum(a, pair, b, pair, np.bool_(False), tables.similarity)
        _closest(a, b, pair, tables)
        _add_context(a.syntax[la:ea], b.syntax[lb:eb], min_match, tables.equal, tables.merit)
        _pair_off(tables.merit, a.partner[la:ea], b.partner[lb:eb], tables.chain)
        for i in range(la, ea):
            if a.partner[i] != NONE:
                cell = (i - la) * (eb - lb) + a.partner[i]
                a.verbatim[i] = tables.equal[cell]
                a.strength[i] = 1.0 if tables.equal[cell] else tables.similarity[cell]
