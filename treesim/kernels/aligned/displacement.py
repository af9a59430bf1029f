"""The compiled search for aligned words that have changed places."""

from treesim.kernels.aligned.matching import Syntax, Words
from treesim.kernels.compiling import compiled
from treesim.kernels.leaves import Flags, Floats, Integers
from treesim.trees.forest import NONE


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


@compiled()
def _displaced(x: Syntax, y: Syntax, forward: Integers, linked: Flags, swapped: Floats, crossed: Flags) -> None:
    """Set each word that left its slot against every other."""
    for i in range(len(x)):
        j = forward[i]
        if not linked[i] or _same_slot(x, i, y, j, forward):
            continue
        for k in range(len(x)):
            if k == i or not linked[k]:
                continue
            h, swap = forward[k], 0.0
            if not _same_slot(x, k, y, h, forward):
                swap = (int(_same_slot(x, i, y, h, forward)) + int(_same_slot(x, k, y, j, forward))) / 2
            cross = (i - k) * (j - h) < 0 and x[i].adverbial == x[k].adverbial and y[j].adverbial == y[h].adverbial
            if (swap or cross) and not (_coordinated(x, i, k) and _coordinated(y, j, h)):
                swapped[i] = max(swapped[i], swap)
                crossed[i] |= cross
                crossed[k] |= cross


@compiled()
def find_displaced(a: Words, b: Words, linked: Flags, swapped: Floats, crossed: Flags) -> None:
    """For each `linked` word of `a`: how far it took another's slot, and whether its order with another is reversed."""
    for pair in range(len(a.start) - 1):
        first, end = a.start[pair], a.start[pair + 1]
        x, y = a.syntax[first:end], b.syntax[b.start[pair] : b.start[pair + 1]]
        _displaced(x, y, a.partner[first:end], linked[first:end], swapped[first:end], crossed[first:end])
