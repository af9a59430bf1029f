"""The words that negate."""

from collections.abc import Sequence

NEGATIONS = frozenset("not n't no never nor neither none nobody nothing nowhere without cannot".split())
# These negate their own phrase, and not its clause.
PHRASE_NEGATIONS = frozenset({"without"})


def negations(forms: Sequence[str]) -> list[int]:
    """Their positions. "Not only" negates nothing."""
    return [
        word
        for word, form in enumerate(forms)
        if form in NEGATIONS and not (form == "not" and list(forms[word + 1 : word + 2]) in (["only"], ["just"]))
    ]
