"""Words that say something about another word: its time, its force, how many, or how it connects."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from treesim.languages.quantity import Tagged

TENSE, MODALITY, QUANTIFIER, CONNECTIVE, PREPOSITION, COORDINATOR, FOCUS, PERSON, IDLE = (
    "tense modality quantifier connective preposition coordinator focus person idle".split()
)
YES_OR_NO = "yes or no"  # what a question asks for
BINDING = frozenset({"necessary", "impossible"})  # senses of modals
EARLIER, LATER = "earlier", "later"  # senses of connectives
PAST, PRESENT, FUTURE = "past", "present", "future"


class Marker(NamedTuple):
    kind: str
    words: range
    senses: frozenset[str]  # two markers agree if they have one in common
    head: int  # the word that it is about
    is_optional: bool = False  # a rewording may do without it


class Parsed(Tagged, Protocol):
    """What is needed of a parse to find markers."""

    @property
    def tags(self) -> Sequence[str]: ...
    @property
    def heads(self) -> Sequence[int]: ...
    @property
    def relations(self) -> Sequence[str]: ...
