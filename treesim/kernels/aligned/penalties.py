"""The conflicts that the aligned scorer takes off for. Each is one function here and one row of
`treesim.config.registry.PENALTIES`; docs/methods.md defines them."""

import math
from typing import NamedTuple

from treesim.kernels.aligned.alignment import Alignment, Side
from treesim.kernels.aligned.quantities import counterpart
from treesim.kernels.compiling import compiled
from treesim.kernels.leaves import Floats
from treesim.trees.forest import AGENT, NONE, OBLIQUE, PATIENT, TOPIC


class Finding(NamedTuple):
    """What a penalty fills in. It starts as zeros."""

    severity: Floats  # for each pair
    blamed_a: Floats  # for each word, how far it is involved
    blamed_b: Floats


@compiled()
def _blamed_mass(found: Alignment, pair: int, out: Finding) -> float:
    """The mass of the links whose word of `a` is blamed. Their partners are blamed with them."""
    mass = 0.0
    for i in range(found.a.start[pair], found.a.start[pair + 1]):
        if out.blamed_a[i]:
            mass += found.mass[i] * out.blamed_a[i]
            out.blamed_b[found.link[i]] = out.blamed_a[i]
    return mass


@compiled()
def _weigh_structure(found: Alignment, out: Finding) -> None:
    """Structure only matters between texts that mostly align. The root keeps one swap in a long text visible."""
    for pair in range(len(out.severity)):
        out.severity[pair] = math.sqrt(_blamed_mass(found, pair, out)) * found.covered[pair] ** 3


def swap(found: Alignment, out: Finding) -> None:
    out.blamed_a[:] = found.swapped
    _weigh_structure(found, out)


def order(found: Alignment, out: Finding) -> None:
    out.blamed_a[:] = found.crossed
    _weigh_structure(found, out)


@compiled()
def attachment(found: Alignment, out: Finding) -> None:
    """A phrase under another verb, when both verbs are in both texts."""
    a, b = found.a, found.b
    for pair in range(len(out.severity)):
        for i in range(a.start[pair], a.start[pair + 1]):
            if found.link[i] != NONE:
                verb, other_verb = a.syntax[i].predicate, b.syntax[found.link[i]].predicate
                if verb >= 0 and other_verb >= 0 and b.partner[b.start[pair] + other_verb] != NONE:
                    partner = a.partner[a.start[pair] + verb]
                    out.blamed_a[i] = partner != NONE and partner != other_verb
    _weigh_structure(found, out)


@compiled()
def role(found: Alignment, out: Finding) -> None:
    """What is said to be something (a topic) may also act or be acted on."""
    for i in range(len(found.link)):
        if found.link[i] != NONE:
            x, y = found.a.syntax[i], found.b.syntax[found.link[i]]
            if x.role == OBLIQUE and y.role == OBLIQUE:
                out.blamed_a[i] = x.marker != y.marker
            elif x.role and y.role and x.role != y.role:
                out.blamed_a[i] = x.role == OBLIQUE or y.role == OBLIQUE or (x.role != TOPIC and y.role != TOPIC)
    _weigh_structure(found, out)


@compiled()
def _lacking_core(side: Side, pair: int, blamed: Floats) -> float:
    lacking = 0.0
    for i in range(side.start[pair], side.start[pair + 1]):
        word = side.syntax[i]
        is_argument = word.governor == word.predicate and (word.role == AGENT or word.role == PATIENT)
        if is_argument or word.governor == NONE:
            blamed[i] = 1 - side.best[i]
            lacking += side.share[i] * blamed[i]
    return lacking


@compiled()
def replacement(found: Alignment, out: Finding) -> None:
    """A main predicate, agent or patient that the other text lacks, in texts that otherwise have the same words."""
    for pair in range(len(out.severity)):
        lacking = _lacking_core(found.a, pair, out.blamed_a) + _lacking_core(found.b, pair, out.blamed_b)
        out.severity[pair] = math.sqrt(lacking) * found.verbatim[pair] ** 4


@compiled()
def negation(found: Alignment, out: Finding) -> None:
    for pair in range(len(out.severity)):
        content = 0.0
        for i in range(found.a.start[pair], found.a.start[pair + 1]):
            if found.link[i] != NONE:
                content += found.mass[i]
                out.blamed_a[i] = found.a.syntax[i].negated != found.b.syntax[found.link[i]].negated
        out.severity[pair] = _blamed_mass(found, pair, out) / max(content, 1e-12) * found.covered[pair] ** 3


@compiled()
def _lacking_quantities(side: Side, other: Side, pair: int, blamed: Floats) -> tuple[int, int]:
    """The number of distinct quantities in one text, and how many of them the other lacks."""
    quantities = side.quantity[side.quantity_start[pair] : side.quantity_start[pair + 1]]
    others = other.quantity[other.quantity_start[pair] : other.quantity_start[pair + 1]]
    distinct = lacking = 0
    for index in range(len(quantities)):
        is_new, is_lacking = (
            counterpart(quantities, index, quantities) == index,
            counterpart(quantities, index, others) < 0,
        )
        distinct, lacking = distinct + is_new, lacking + (is_new and is_lacking)
        for leaf in range(quantities[index].first, quantities[index].end):
            blamed[side.start[pair] + leaf] = is_lacking
    return distinct, lacking


@compiled()
def number(found: Alignment, out: Finding) -> None:
    """A detail that only one text gives is no conflict, hence the minimum."""
    for pair in range(len(out.severity)):
        values_a, lacking_a = _lacking_quantities(found.a, found.b, pair, out.blamed_a)
        values_b, lacking_b = _lacking_quantities(found.b, found.a, pair, out.blamed_b)
        out.severity[pair] = min(lacking_a, lacking_b) / max(1, min(values_a, values_b))
