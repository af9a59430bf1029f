"""The markers of two texts, set against each other."""

from collections.abc import Mapping
from typing import NamedTuple

from treesim.languages.markers import Marker
from treesim.parsing.reading import Reading


class MarkerPairs(NamedTuple):
    agreeing: list[tuple[Marker, Marker]]  # on words that are partners
    clashing: list[tuple[Marker, Marker]]  # likewise, with no sense in common
    lone_a: list[Marker]  # which nothing in the other text answers
    lone_b: list[Marker]


def pair_markers(a: Reading, b: Reading, partner: Mapping[int, int]) -> MarkerPairs:
    ours, theirs = list(a.markers), list(b.markers)

    def take(is_partner: bool, agrees: bool) -> list[tuple[Marker, Marker]]:
        found = []
        for x in list(ours):
            for y in theirs:
                is_placed = not is_partner or (x.kind == y.kind and partner.get(x.head) == y.head)
                if is_placed and x.senses.isdisjoint(y.senses) != agrees:
                    found.append((x, y))
                    ours.remove(x)
                    theirs.remove(y)
                    break
        return found

    agreeing, clashing = take(is_partner=True, agrees=True), take(is_partner=True, agrees=False)
    take(is_partner=False, agrees=True)
    return MarkerPairs(agreeing, clashing, ours, theirs)
