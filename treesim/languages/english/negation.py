"""The words that negate."""

from collections.abc import Sequence

NEGATIONS = frozenset("not n't no never nor neither none nobody nothing nowhere without cannot".split())
# These negate their own phrase, and not its clause.
PHRASE_NEGATIONS = frozenset({"without"})


def is_idle_negation(forms: Sequence[str], word: int) -> bool:
    """As in "not only"."""
    return forms[word] == "not" and list(forms[word + 1 : word + 2]) in (["only"], ["just"])
