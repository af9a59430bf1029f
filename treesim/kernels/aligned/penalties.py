"""The conflicts that the aligned scorer takes off for. Each is one function here and one row of
`treesim.registry.PENALTIES`; docs/methods.md defines them."""

from typing import Any, NamedTuple

import numpy as np

from treesim.kernels.aligned.alignment import Alignment, Side
from treesim.kernels.leaves import Flags, Floats, Integers
from treesim.trees.forest import AGENT, NO_ROLE, NONE, OBLIQUE, PATIENT, TOPIC


class Finding(NamedTuple):
    severity: Floats  # for each pair
    blamed_a: Integers  # the words that it falls on
    blamed_b: Integers


def _structural(found: Alignment, involved: Any) -> Finding:
    """Structure only matters between texts that mostly align. The root keeps one swap in a long text visible."""
    involved = involved * found.content
    severity = np.sqrt(found.weight_of(involved)) * found.covered**3
    return Finding(severity, found.i[involved > 0], found.j[involved > 0])


def swap(found: Alignment) -> Finding:
    swapped, _ = found.displacements
    return _structural(found, swapped)


def order(found: Alignment) -> Finding:
    _, crossed = found.displacements
    return _structural(found, crossed)


def attachment(found: Alignment) -> Finding:
    """A phrase under another verb, when both verbs are in both texts."""
    verb_a, verb_b = found.x["predicate"], found.y["predicate"]
    partner_a = found.a.partner[found.a.start[found.pair] + np.maximum(verb_a, 0)]
    partner_b = found.b.partner[found.b.start[found.pair] + np.maximum(verb_b, 0)]
    shared = (verb_a >= 0) & (verb_b >= 0) & (partner_a != NONE) & (partner_b != NONE)
    return _structural(found, shared & (partner_a != verb_b))


def role(found: Alignment) -> Finding:
    """What is said to be something (a topic) may also act or be acted on."""
    x, y = found.x["role"], found.y["role"]
    other_role = (x != y) & (((x != TOPIC) & (y != TOPIC)) | (x == OBLIQUE) | (y == OBLIQUE))
    other_preposition = (x == OBLIQUE) & (y == OBLIQUE) & (found.x["marker"] != found.y["marker"])
    return _structural(found, (x != NO_ROLE) & (y != NO_ROLE) & (other_role | other_preposition))


def replacement(found: Alignment) -> Finding:
    """A main predicate, agent or patient that the other text lacks, in texts that otherwise have the same words."""
    replaced = [(side, _is_core(side) & (side.best < 1)) for side in (found.a, found.b)]
    lacking = sum(side.total(words * side.share * (1 - side.best)) for side, words in replaced)
    blamed = (np.flatnonzero(words) for _, words in replaced)
    return Finding(np.sqrt(lacking) * found.weight_of(found.verbatim) ** 4, *blamed)


def _is_core(side: Side) -> Flags:
    governor, own_role = side.syntax["governor"], side.syntax["role"]
    is_argument = (governor == side.syntax["predicate"]) & ((own_role == AGENT) | (own_role == PATIENT))
    core: Flags = is_argument | (governor == NONE)
    return core


def negation(found: Alignment) -> Finding:
    involved = found.content & (found.x["negated"] != found.y["negated"])
    share = found.weight_of(involved) / np.maximum(found.weight_of(found.content), 1e-12)
    return Finding(share * found.covered**3, found.i[involved], found.j[involved])


def number(found: Alignment) -> Finding:
    """A detail that only one text gives is no conflict, hence the minimum."""
    words = [np.flatnonzero(side.syntax["value"]) for side in (found.a, found.b)]
    keys = [side.syntax["value"][own] + side.pair[own] for side, own in zip((found.a, found.b), words)]
    counts, blamed = [], []
    for side, own, key, other in zip((found.a, found.b), words, keys, keys[::-1]):
        lacking, first = ~np.isin(key, other), np.unique(key, return_index=True)[1]
        pair, size = side.pair[own[first]], len(found.kernel)
        counts.append((np.bincount(pair, lacking[first], size), np.bincount(pair, None, size)))
        blamed.append(own[lacking])
    lacking, values = np.min(counts, axis=0)
    return Finding(lacking / np.maximum(1, values), *blamed)
