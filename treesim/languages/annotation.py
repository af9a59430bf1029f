"""What spaCy says of a text, which a language may put into the scheme that all share."""

from collections.abc import Mapping
from typing import NamedTuple

NEGATION_TAG = "NEG"  # of a word that the parser takes for a negation


class Annotation(NamedTuple):
    """Each list has an item a word."""

    lemmas: list[str]
    tags: list[str]
    pos: list[str]
    heads: list[int]  # -1 for a root
    relations: list[str]
    features: list[Mapping[str, str]]  # as Universal Dependencies names them
