"""Two readings side by side. This is what a rule looks at."""

from functools import cached_property
from typing import NamedTuple

from treesim.kernels.aligned.links import AlignedText
from treesim.kernels.leaves import Floats
from treesim.meaning.mentions import Matched, match_mentions
from treesim.parsing.reading import Reading


class Edit(NamedTuple):
    """Words of the first text, and what the second has for them. An empty range says where the other's would go."""

    a: range = range(0)
    b: range = range(0)


class Link(NamedTuple):
    """Two words that the trees align, by their positions in the parses."""

    a: int
    b: int
    is_verbatim: bool


class Comparison:
    def __init__(self, a: Reading, b: Reading) -> None:
        self.a, self.b = a, b

    @cached_property
    def mentions(self) -> Matched:
        return match_mentions(self.a, self.b)

    @property
    def whole(self) -> Edit:
        return Edit(range(len(self.a.forms)), range(len(self.b.forms)))


class AlignedPair(Comparison):
    """With what the trees and the entailment model make of it."""

    def __init__(self, a: Reading, b: Reading, aligned: tuple[AlignedText, AlignedText], odds: Floats) -> None:
        super().__init__(a, b)
        self.aligned = aligned
        self.odds = odds  # (a to b, b to a) × (entailment, contradiction)

    @cached_property
    def links(self) -> list[Link]:
        lemmas_a, lemmas_b = self.a.parse.lemmas, self.b.parse.lemmas
        return [Link(i, j, lemmas_a[i] == lemmas_b[j]) for i, j in self.aligned[0].partner.items()]
