"""A quantity, date or identifier that was read in a text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

# A bound is one of these, positive for a lower bound and negative for an upper one.
LOOSE, STRICT, INCLUSIVE = 1, 2, 3  # "under", "less than", "at most"


class Quantity(NamedTuple):
    start: int  # its characters
    end: int
    kind: str  # "quantity", "date" or "identifier"
    values: tuple[str, ...]  # exact, in base units; two if it can be read in two ways
    dimension: str = ""  # empty for a bare number
    written: str = ""  # the number without its unit, which a bare number may equal
    magnitude: float = 0.0  # in base units
    system: str = ""  # units of one system convert exactly
    bound: int = 0
    counted: str = ""  # the lemma of the word that it counts
    bound_start: int = -1  # where its bound's words start, if they come first
    is_hedged: bool = False  # "about 300"
    is_vague: bool = False  # "a day", "second", "one": words that often count nothing
    other_magnitude: float = 0.0  # of a second reading in the same dimension
    symbol: str = ""  # of its unit, as it is written, whether or not the unit is known
    digits: str = ""  # as they are written
    is_literal: bool = False  # it agrees only with the same digits, as the code 007 does


def without_overlap(groups: Iterable[list[Quantity]]) -> list[Quantity]:
    """In the order of the text. A group is the parts of one thing, and of two that overlap the earlier is kept."""
    found, taken = [], set[int]()
    for group in groups:
        characters = range(group[0].start, group[-1].end)
        if taken.isdisjoint(characters):
            taken.update(characters)
            found += group
    return sorted(found)


class Tagged(Protocol):
    """What is needed of a parse."""

    @property
    def text(self) -> str: ...
    @property
    def lemmas(self) -> Sequence[str]: ...
    @property
    def pos(self) -> Sequence[str]: ...
    @property
    def starts(self) -> Sequence[int]: ...
    @property
    def ends(self) -> Sequence[int]: ...
