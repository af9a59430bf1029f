"""The compiled steps that compare every word of one text with every word of the other.

They allocate nothing, which keeps compiling them short. Constant arguments are cast, or numba would compile the
callee once for each constant.
"""

from typing import Any

import numpy as np

from treesim.kernels.aligned.alignment import Alignment, Records, Side, Tables
from treesim.kernels.compiling import at, compiled
from treesim.kernels.leaves import Floats, Integers, Rows, fill_cosines, similarity
from treesim.trees.forest import NONE


@compiled()
def _weighted_sum(a: Side, s: int, b: Side, t: int, mirrored: Any, out: Floats) -> float:
    """Write the similarity of each pair of words to `out`, and return their weighted sum."""
    la, lb = a.start[s], b.start[t]
    n, m = a.start[s + 1] - la, b.start[t + 1] - lb
    fill_cosines(a.vectors, a.row[la : la + n], b.vectors, b.row[lb : lb + m], mirrored, out)
    total, words, weights = 0.0, at(b.word, lb), at(b.weight, lb)
    for i in range(n):
        row, word, weight = at(out, i * m), a.word[la + i], a.weight[la + i]
        for j in range(m):
            row[j] = min(similarity(row[j], word == words[j], 0.0), 1.0)
            total += weight * weights[j] * row[j]
    return total


@compiled()
def self_kernels(words: Side, cells: Floats, out: Floats) -> None:
    for text in range(len(out)):
        out[text] = _weighted_sum(words, text, words, text, np.bool_(True), cells)


@compiled()
def _closest(a: Side, b: Side, pair: int, tables: Tables) -> None:
    """Mark the equal words, which match fully, and note each word's best match."""
    la, lb = a.start[pair], b.start[pair]
    m = b.start[pair + 1] - lb
    y, forms, best = b.syntax[lb : lb + m], at(b.form, lb), at(b.best, lb)
    for i in range(la, a.start[pair + 1]):
        lemma, value, form, highest = a.syntax[i].lemma, a.syntax[i].value, a.form[i], 0.0
        similar, equal, merit = (
            at(tables.similarity, (i - la) * m),
            at(tables.equal, (i - la) * m),
            at(tables.merit, (i - la) * m),
        )
        for j in range(m):
            equal[j] = (form == forms[j]) | (lemma == y[j].lemma) | ((value != 0) & (value == y[j].value))
            merit[j] = 1.0 if equal[j] else similar[j]
            highest, best[j] = max(highest, merit[j]), max(best[j], merit[j])
        a.best[i] = highest


@compiled()
def _add_context(x: Records, y: Records, min_match: float, equal: Rows, merit: Floats) -> None:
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
    found, highest, line = NONE, -0.5, at(merit, first)
    for k in range(len(partners)):
        if (partners[k] == NONE) & (line[k * step] > highest):
            found, highest = k, line[k * step]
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
def _share_out(side: Side, pair: int) -> float:
    """Fill in the shares of one text's words, and return their weighted best matches."""
    total = matched = 0.0
    for i in range(side.start[pair], side.start[pair + 1]):
        total += side.weight[i]
    for i in range(side.start[pair], side.start[pair + 1]):
        side.share[i] = side.weight[i] / (2 * total)
        matched += side.share[i] * side.best[i]
    return matched


@compiled()
def _weigh_links(found: Alignment, pair: int, tables: Tables) -> None:
    a, b = found.a, found.b
    la, lb = a.start[pair], b.start[pair]
    for i in range(la, a.start[pair + 1]):
        if a.partner[i] != NONE:
            j, cell = lb + a.partner[i], (i - la) * (b.start[pair + 1] - lb) + a.partner[i]
            found.mass[i] = (a.share[i] + b.share[j]) * (1.0 if tables.equal[cell] else tables.similarity[cell])
            found.link[i] = j if a.syntax[i].content and b.syntax[j].content else NONE
            found.covered[pair] += found.mass[i]
            found.verbatim[pair] += found.mass[i] * tables.equal[cell]


@compiled()
def match(found: Alignment, min_match: float, tables: Tables) -> None:
    """Align the words of each pair."""
    a, b = found.a, found.b
    for pair in range(len(found.kernel)):
        la, lb, ea, eb = a.start[pair], b.start[pair], a.start[pair + 1], b.start[pair + 1]
        found.kernel[pair] = _weighted_sum(a, pair, b, pair, np.bool_(False), tables.similarity)
        _closest(a, b, pair, tables)
        found.best_match[pair] = _share_out(a, pair) + _share_out(b, pair)
        _add_context(a.syntax[la:ea], b.syntax[lb:eb], min_match, tables.equal, tables.merit)
        _pair_off(tables.merit, a.partner[la:ea], b.partner[lb:eb], tables.chain)
        _weigh_links(found, pair, tables)
