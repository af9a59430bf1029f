"""The compiled search for aligned words that have changed places."""

from treesim.kernels.aligned.alignment import Alignment, Records
from treesim.kernels.compiling import compiled
from treesim.kernels.leaves import Integers
from treesim.trees.forest import NONE


@compiled()
def _same_slot(x: Records, i: int, y: Records, j: int, forward: Integers) -> bool:
    g, h = x[i].governor, y[j].governor
    return bool(x[i].slot == y[j].slot and (forward[g] == h and h >= 0 if g >= 0 else g == NONE and h == NONE))


@compiled()
def _coordinated(x: Records, i: int, k: int) -> bool:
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
def _displaced(found: Alignment, pair: int) -> None:
    """Set each linked word that left its slot against every other."""
    first, end = found.a.start[pair], found.a.start[pair + 1]
    x, y = found.a.syntax[first:end], found.b.syntax[found.b.start[pair] : found.b.start[pair + 1]]
    forward, link = found.a.partner[first:end], found.link[first:end]
    for i in range(len(x)):
        j = forward[i]
        if link[i] == NONE or _same_slot(x, i, y, j, forward):
            continue
        for k in range(len(x)):
            if k == i or link[k] == NONE:
                continue
            h, swap = forward[k], 0.0
            if not _same_slot(x, k, y, h, forward):
                swap = (int(_same_slot(x, i, y, h, forward)) + int(_same_slot(x, k, y, j, forward))) / 2
            cross = (i - k) * (j - h) < 0 and x[i].adverbial == x[k].adverbial and y[j].adverbial == y[h].adverbial
            if (swap or cross) and not (_coordinated(x, i, k) and _coordinated(y, j, h)):
                found.swapped[first + i] = max(found.swapped[first + i], swap)
                if cross:
                    found.crossed[first + i] = found.crossed[first + k] = 1.0


@compiled()
def find_displaced(found: Alignment) -> None:
    for pair in range(len(found.kernel)):
        _displaced(found, pair)
