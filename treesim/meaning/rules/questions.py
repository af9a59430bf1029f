"""Entailment models overlook a change from "when" to "why"."""

from collections.abc import Iterator

from treesim.meaning.comparison import Comparison, Edit


def asks_otherwise(pair: Comparison) -> Iterator[Edit]:
    if pair.a.asks_for and pair.b.asks_for and pair.a.asks_for != pair.b.asks_for:
        length = 1 + (pair.a.forms[0] == pair.b.forms[0])
        yield Edit(range(length), range(length))
