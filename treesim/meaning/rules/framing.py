"""One value, of which the words around it make two things: "by 5" and "to 5", or "5" and "up to 5"."""

from collections.abc import Iterator

from treesim.meaning.comparison import Comparison, Edit
from treesim.meaning.mentions import Counterparts
from treesim.meaning.rules.values import with_counted
from treesim.parsing.reading import Reading


def quantity_in_another_sense(pair: Comparison) -> Iterator[Edit]:
    return _in_another_sense(pair, "quantity")


def date_in_another_sense(pair: Comparison) -> Iterator[Edit]:
    return _in_another_sense(pair, "date")


def _is_negated_alike(pair: Comparison) -> bool:
    """A negation can turn a bound round, or stand for one."""
    return pair.a.has_negation_word == pair.b.has_negation_word


def _in_another_sense(pair: Comparison, kind: str) -> Iterator[Edit]:
    clashing, agreeing = [], set()
    for x, y in pair.mentions.equal if _is_negated_alike(pair) else ():
        senses_x, start_x = pair.a.language.framing(pair.a.text, x.start, x.parts[0])
        senses_y, start_y = pair.b.language.framing(pair.b.text, y.start, y.parts[0])
        if senses_x and senses_y and senses_x.isdisjoint(senses_y):
            clashing.append((x._replace(start=start_x), y._replace(start=start_y)))
        else:
            agreeing |= {("a", x.end), ("b", y.end)}
    for x, y in clashing:
        if x.kind == kind and agreeing.isdisjoint({("a", x.end), ("b", y.end)}):
            yield Edit(with_counted(pair.a, x), with_counted(pair.b, y))


def bound_on_one_side(pair: Comparison) -> Iterator[Edit]:
    if _is_negated_alike(pair):
        forward, backward = pair.mentions.counterparts
        yield from (Edit(bounded, bare) for bounded, bare in _lost_bounds(pair.a, pair.b, forward))
        yield from (Edit(bare, bounded) for bounded, bare in _lost_bounds(pair.b, pair.a, backward))


def _lost_bounds(text: Reading, other_text: Reading, counterparts: Counterparts) -> Iterator[tuple[range, range]]:
    also_bare = {other for value, other in counterparts.items() if not value.bound}
    for value, other in counterparts.items():
        is_bare = other and other not in also_bare and not (other.bound or other.is_hedged)
        if other and is_bare and text.language.is_plainly_bounded(text.text, value):
            start = value.bound_start if value.bound_start >= 0 else value.start
            yield text.words_between(start, value.end), other_text.words_between(other.start, other.end)
