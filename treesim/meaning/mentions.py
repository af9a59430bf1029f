"""The quantities, dates and identifiers of two texts, set against each other exactly."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treesim.kernels.aligned.quantities import counterpart
from treesim.languages.english.framing import framing, is_plainly_bounded
from treesim.languages.english.negation import NEGATIONS
from treesim.languages.english.quantities import read_quantities
from treesim.languages.quantity import Quantity
from treesim.parsing.parse import Parse
from treesim.trees.forest import QUANTITY
from treesim.trees.quantities import quantity_record

Counterparts = dict[Quantity, Quantity | None]
_ABOUT = 0.1
_YEAR = re.compile(r"(1[5-9]|20)\d\d")
_WITHIN_A_DATE = re.compile(r"[-/. ,]{1,3}| of | the ")


class Mention(NamedTuple):
    """A quantity with its bound's words, or all the parts of a date."""

    start: int
    end: int
    parts: list[Quantity]

    @property
    def kind(self) -> str:
        return self.parts[0].kind


class Matched(NamedTuple):
    equal: list[tuple[Mention, Mention]]  # two spellings of one thing
    conflicts: list[tuple[Mention, Mention]]  # two values for one thing
    lacking: tuple[list[Mention], list[Mention]]  # in each text, those with a part that the other has not
    loses_bound: bool = False  # "up to 5" in one, and "5" in the other


def match_mentions(a: Parse, b: Parse) -> Matched:
    ours, theirs = read_quantities(a), read_quantities(b)
    if not ours and not theirs:
        return Matched([], [], ([], []))
    forward, backward = _counterparts(ours, theirs), _counterparts(theirs, ours)
    mentions_a, mentions_b = _mentions(a.text, ours), _mentions(b.text, theirs)
    equal = [(x, y) for x in mentions_a for y in mentions_b if _is_respelling(x, y, forward, backward)]
    lacking_a = [mention for mention in mentions_a if any(forward[part] is None for part in mention.parts)]
    lacking_b = [mention for mention in mentions_b if any(backward[part] is None for part in mention.parts)]
    # A negation can turn a bound round, or stand for one.
    negated_alike = NEGATIONS.isdisjoint(a.forms()) == NEGATIONS.isdisjoint(b.forms())
    loses_bound = negated_alike and (_loses_bound(a.text, forward) or _loses_bound(b.text, backward))
    conflicts, free = _framed_otherwise(a, b, equal) if negated_alike else [], list(lacking_b)
    for x in lacking_a:
        rivals = [
            y
            for y in free
            if any(_are_rivals(p, q) for p in x.parts for q in y.parts if forward[p] is None and backward[q] is None)
        ]
        if rivals:
            rival = min(rivals, key=lambda y: _unlikeness(a.text, x, b.text, y))
            conflicts.append((x, rival))
            free.remove(rival)
    return Matched(equal, conflicts, (lacking_a, lacking_b), loses_bound)


def _loses_bound(text: str, counterparts: Counterparts) -> bool:
    bare = {other for own, other in counterparts.items() if not own.bound}
    return any(
        other and other not in bare and is_plainly_bounded(text, own) and not (other.bound or other.is_hedged)
        for own, other in counterparts.items()
    )


def _framed_otherwise(a: Parse, b: Parse, equal: Sequence[tuple[Mention, Mention]]) -> list[tuple[Mention, Mention]]:
    """Equal values, with the words that set them against each other."""
    clashing, agreeing = [], set()
    for x, y in equal:
        senses_x, start_x = framing(a.text, x.start, x.parts[0])
        senses_y, start_y = framing(b.text, y.start, y.parts[0])
        if senses_x and senses_y and senses_x.isdisjoint(senses_y):
            clashing.append((x._replace(start=start_x), y._replace(start=start_y)))
        else:
            agreeing |= {("a", x.end), ("b", y.end)}
    return [(x, y) for x, y in clashing if agreeing.isdisjoint({("a", x.end), ("b", y.end)})]


def _unlikeness(a: str, x: Mention, b: str, y: Mention) -> tuple[bool, bool, float]:
    """Of several rivals, the likeliest counts the same thing, follows the same word, and stands in the same place."""
    follows_another = a[: x.start].lower().split()[-1:] != b[: y.start].lower().split()[-1:]
    return x.parts[0].counted != y.parts[0].counted, follows_another, abs(x.start / len(a) - y.start / len(b))


def _counterparts(own: Sequence[Quantity], others: Sequence[Quantity]) -> Counterparts:
    records, other_records = (np.array(list(map(quantity_record, side)), QUANTITY) for side in (own, others))
    places = (counterpart(records, index, other_records) for index in range(len(own)))
    return {quantity: others[place] if place >= 0 else None for quantity, place in zip(own, places)}


def _mentions(text: str, quantities: Sequence[Quantity]) -> list[Mention]:
    found: list[Mention] = []
    for quantity in quantities:
        last = found[-1] if found else None
        is_next_part = last and last.kind == quantity.kind == "date" and quantity.dimension != "time"
        if last and is_next_part and len(last.parts) < 3 and _WITHIN_A_DATE.fullmatch(text, last.end, quantity.start):
            found[-1] = Mention(last.start, quantity.end, [*last.parts, quantity])
        else:
            start = quantity.bound_start if quantity.bound_start >= (last.end if last else 0) else quantity.start
            found.append(Mention(start, quantity.end, [quantity]))
    return found


def _is_respelling(x: Mention, y: Mention, forward: Counterparts, backward: Counterparts) -> bool:
    """Each says all that the other does: the same parts, units and bounds."""
    return len(x.parts) == len(y.parts) and all(
        (other := forward[part]) in y.parts
        and other is not None
        and backward[other] == part
        and (
            other.dimension == part.dimension
            or not set(other.values).isdisjoint(part.values[1:])
            or part.values[0] in other.values[1:]
        )
        and other.is_hedged == part.is_hedged
        and np.sign(other.bound) == np.sign(part.bound)
        for part in x.parts
    )


def _are_rivals(x: Quantity, y: Quantity) -> bool:
    """Whether two quantities that do not agree are surely about the same thing."""
    if (x.is_hedged or y.is_hedged) and math.isclose(x.magnitude, y.magnitude, rel_tol=_ABOUT):
        return False
    if x.counted and x.counted == y.counted and x.dimension == y.dimension:
        return True
    if x.is_vague or y.is_vague:
        return bool(x.dimension) and x.dimension == y.dimension
    if x.dimension == y.dimension:
        return bool(x.dimension) or not ((x.counted and y.counted) or _only_one_is_a_year(x, y))
    return bool(x.written) and x.written == y.written  # $50 and €50


def _only_one_is_a_year(x: Quantity, y: Quantity) -> bool:
    """As in "in 1991" and "3 of them": such numbers are seldom about one thing."""
    return any(_YEAR.fullmatch(p.written) and not p.counted and len(q.written) < 3 for p, q in ((x, y), (y, x)))


def spelt_alike(a: Parse, b: Parse) -> tuple[str, str]:
    """Both texts with equal values in one spelling, since an entailment model cannot convert units."""
    if a.text > b.text:  # whichever is given first, the same one is changed
        return spelt_alike(b, a)[::-1]
    return a.text, spelt_like(b, a)


def spelt_like(parse: Parse, model: Parse) -> str:
    text = parse.text
    if text != model.text:
        # Each value is respelt once, from the end, so that the offsets before it still hold.
        spellings = {(own.start, own.end): model.text[x.start : x.end] for x, own in match_mentions(model, parse).equal}
        for (start, end), spelling in sorted(spellings.items(), reverse=True):
            if spelling.lower() != text[start:end].lower():
                text = text[:start] + spelling + text[end:]
    return text
