"""What the words before a value make of it: "by 5" and "to 5" have one number, and say different things."""

import re

from treesim.languages.quantity import INCLUSIVE, Quantity

# Two values clash if their prepositions have no sense in common. People say "by Friday" for either kind of deadline.
_SENSES = {
    "quantity": {"by": {"change"}, "to": {"end"}, "from": {"start"}},
    "date": {
        "before": {"earlier"},
        "prior to": {"earlier"},
        "on or before": {"not later"},
        "by": {"earlier", "not later"},
        "on": {"then"},
        "at": {"then"},
        "after": {"later"},
        "on or after": {"not earlier"},
    },
}
_PREPOSITION = re.compile(rf"\b({'|'.join(_SENSES['quantity'] | _SENSES['date'])}) (?:the )?$", re.IGNORECASE)
_INCLUDES_ITS_END = re.compile("up to|within|upwards of", re.IGNORECASE)


def framing(text: str, start: int, value: Quantity) -> tuple[set[str], int]:
    """The senses of a value that begins at `start` with its bound's words, and where the words for them begin."""
    if value.bound:
        is_inclusive = abs(value.bound) == INCLUSIVE or _INCLUDES_ITS_END.match(text, start)
        return {"inclusive" if is_inclusive else "exclusive"}, start
    preposition = _PREPOSITION.search(text, max(0, start - 20), start)
    if preposition and not value.is_vague and (senses := _SENSES.get(value.kind, {}).get(preposition[1].lower())):
        return senses, preposition.start()
    return set(), start
