"""Entailment models overlook a change from "when" to "why"."""

from collections.abc import Iterator

from treesim.languages.markers import YES_OR_NO
from treesim.meaning.comparison import Comparison, Edit
from treesim.parsing.reading import Reading


def asks_otherwise(pair: Comparison) -> Iterator[Edit]:
    return _clash(pair, with_yes_or_no=False)


def asks_only_whether(pair: Comparison) -> Iterator[Edit]:
    """Weaker, as people also ask "can I?" to learn how."""
    return _clash(pair, with_yes_or_no=True)


def _clash(pair: Comparison, with_yes_or_no: bool) -> Iterator[Edit]:
    a, b = pair.a.asks_for, pair.b.asks_for
    if a and b and a.isdisjoint(b) and (YES_OR_NO in a | b) == with_yes_or_no:
        length = 1 + (pair.a.forms[0] == pair.b.forms[0])
        yield Edit(_asking_words(pair.a, length), _asking_words(pair.b, length))


def _asking_words(text: Reading, length: int) -> range:
    find = text.language.asking_words
    return find(text.forms) if find else range(length)
