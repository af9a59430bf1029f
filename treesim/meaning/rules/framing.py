"""One value, of which the words around it make two things: "over 18" and "at least 18", or "by 5" and "to 5"."""

from collections.abc import Callable, Iterator

from treesim.meaning.comparison import Comparison, Edit
from treesim.meaning.rules.values import with_counted
from treesim.parsing.reading import Mention


def bound_of_another_kind(pair: Comparison) -> Iterator[Edit]:
    """One bound includes the value, and the other does not."""
    return _in_another_sense(pair, lambda mention: bool(mention.parts[0].bound))


def quantity_in_another_sense(pair: Comparison) -> Iterator[Edit]:
    return _in_another_sense(pair, lambda mention: mention.kind == "quantity")


def date_in_another_sense(pair: Comparison) -> Iterator[Edit]:
    return _in_another_sense(pair, lambda mention: mention.kind == "date")


def _is_negated_alike(pair: Comparison) -> bool:
    """A negation can turn a bound round, or stand for one."""
    return pair.a.has_negation_word == pair.b.has_negation_word


def _in_another_sense(pair: Comparison, is_wanted: Callable[[Mention], bool]) -> Iterator[Edit]:
    clashing, agreeing = [], set()
    for x, y in pair.mentions.equal if _is_negated_alike(pair) else ():
        senses_x, start_x = pair.a.language.framing(pair.a.text, x.start, x.parts[0])
        senses_y, start_y = pair.b.language.framing(pair.b.text, y.start, y.parts[0])
        if senses_x and senses_y and senses_x.isdisjoint(senses_y):
            clashing.append((x._replace(start=start_x), y._replace(start=start_y)))
        else:
            agreeing |= {("a", x.end), ("b", y.end)}
    for x, y in clashing:
        if is_wanted(x) and agreeing.isdisjoint({("a", x.end), ("b", y.end)}):
            yield Edit(with_counted(pair.a, x), with_counted(pair.b, y))
