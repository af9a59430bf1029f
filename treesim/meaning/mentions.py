"""The quantities, dates and identifiers of two texts, set against each other exactly."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treesim.config.settings import Settings
from treesim.kernels.aligned.quantities import counterpart
from treesim.kernels.leaves import Integers
from treesim.languages.quantity import Quantity
from treesim.parsing.reading import Mention, Reading
from treesim.trees.forest import QUANTITY
from treesim.trees.quantities import quantity_record

Counterparts = dict[Quantity, Quantity | None]
_ABOUT = 0.1
_YEAR = re.compile(r"(1[5-9]|20)\d\d")
MentionPair = tuple[Mention, Mention]


class Matched(NamedTuple):
    equal: list[MentionPair]  # two spellings of one thing
    rivals: list[MentionPair]  # two values for one thing
    lacking: tuple[list[Mention], list[Mention]]  # in each text, those with a part that the other has not
    counterparts: tuple[Counterparts, Counterparts]  # of each text's quantities


def match_mentions(a: Reading, b: Reading) -> Matched:
    if not a.quantities and not b.quantities:
        return Matched([], [], ([], []), ({}, {}))
    forward, backward = _counterparts(a.quantities, b.quantities), _counterparts(b.quantities, a.quantities)
    equal = [(x, y) for x in a.mentions for y in b.mentions if _is_respelling(x, y, forward, backward)]
    lacking_a = [mention for mention in a.mentions if any(forward[part] is None for part in mention.parts)]
    lacking_b = [mention for mention in b.mentions if any(backward[part] is None for part in mention.parts)]
    rivals, free = [], list(lacking_b)
    are_rivals = _are_rivals if a.language is b.language else _are_rivals_in_two_languages
    for x in lacking_a:
        candidates = [
            y
            for y in free
            if any(are_rivals(p, q) for p in x.parts for q in y.parts if forward[p] is None and backward[q] is None)
        ]
        if candidates:
            rival = min(candidates, key=lambda y: _unlikeness(a.text, x, b.text, y))
            rivals.append((x, rival))
            free.remove(rival)
    return Matched(equal, rivals, (lacking_a, lacking_b), (forward, backward))


def _unlikeness(a: str, x: Mention, b: str, y: Mention) -> tuple[bool, bool, float]:
    """Of several rivals, the likeliest counts the same thing, follows the same word, and stands in the same place."""
    follows_another = a[: x.start].lower().split()[-1:] != b[: y.start].lower().split()[-1:]
    return x.parts[0].counted != y.parts[0].counted, follows_another, abs(x.start / len(a) - y.start / len(b))


def _counterparts(quantities: Sequence[Quantity], others: Sequence[Quantity]) -> Counterparts:
    records, other_records = (np.array(list(map(quantity_record, side)), QUANTITY) for side in (quantities, others))
    literal = [place for place, other in enumerate(others) if other.is_literal]
    found: Counterparts = {}
    for index, quantity in enumerate(quantities):
        exact = range(len(others)) if quantity.is_literal else literal
        barred = [place for place in exact if others[place].digits != quantity.digits]
        place = counterpart(records, index, _without_values(other_records, barred) if barred else other_records)
        found[quantity] = others[place] if place >= 0 else None
    return found


def _without_values(records: np.ndarray, places: list[int]) -> np.ndarray:
    """A copy in which nothing agrees with those at these places."""
    blanked = records.copy()
    blanked[places] = quantity_record(Quantity(0, 0, "quantity", ("nothing",)))
    return blanked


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
    if (x.is_literal or y.is_literal) and x.written == y.written:
        return True
    if (x.is_hedged or y.is_hedged) and math.isclose(x.magnitude, y.magnitude, rel_tol=_ABOUT):
        return False
    if x.counted and x.counted == y.counted and x.dimension == y.dimension:
        return True
    if x.is_vague or y.is_vague:
        return bool(x.dimension) and x.dimension == y.dimension
    if x.dimension == y.dimension:
        return bool(x.dimension) or not ((x.counted and y.counted) or _only_one_is_a_year(x, y))
    return bool(x.written) and x.written == y.written  # $50 and €50


def _are_rivals_in_two_languages(x: Quantity, y: Quantity) -> bool:
    """There, the words that they count cannot be compared."""
    return _are_rivals(x._replace(counted=""), y._replace(counted=""))


def _only_one_is_a_year(x: Quantity, y: Quantity) -> bool:
    """As in "in 1991" and "3 of them": such numbers are seldom about one thing."""
    return any(_YEAR.fullmatch(p.written) and not p.counted and len(q.written) < 3 for p, q in ((x, y), (y, x)))


def judged_texts(readings: Sequence[Reading], places: Integers, settings: Settings) -> list[tuple[str, str]]:
    """Each pair as a network reads it. The baselines get no help with quantities."""
    if settings.kernel_entry.has_penalties:
        return [spelt_alike(readings[s], readings[t]) for s, t in places]
    return [(readings[s].text, readings[t].text) for s, t in places]


def spelt_alike(a: Reading, b: Reading) -> tuple[str, str]:
    """Both texts with equal values in one spelling, since an entailment model cannot convert units."""
    if a.text > b.text:  # whichever is given first, the same one is changed
        return spelt_alike(b, a)[::-1]
    return a.text, spelt_like(b, a)


def spelt_like(reading: Reading, model: Reading) -> str:
    text = reading.text
    if text != model.text:
        # Each value is respelt once, from the end, so that the offsets before it still hold.
        spellings = {(y.start, y.end): model.text[x.start : x.end] for x, y in match_mentions(model, reading).equal}
        for (start, end), spelling in sorted(spellings.items(), reverse=True):
            # Another language's words are brought in only for the sake of other digits.
            needs_it = reading.language is model.language or _digits(spelling) != _digits(text[start:end])
            if needs_it and spelling.lower() != text[start:end].lower():
                text = text[:start] + spelling + text[end:]
    return text


def _digits(text: str) -> list[str]:
    return re.findall(r"\d[\d.,]*", text)
