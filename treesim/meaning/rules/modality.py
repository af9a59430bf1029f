"""Entailment models overlook a change from "must" to "may"."""

from collections.abc import Iterator

from treesim.meaning.comparison import Comparison, Edit
from treesim.parsing.reading import Reading


def other_force(pair: Comparison) -> Iterator[Edit]:
    if pair.a.force and pair.b.force and pair.a.force != pair.b.force:
        yield Edit(_forceful_words(pair.a), _forceful_words(pair.b))


def _forceful_words(text: Reading) -> range:
    spans = (range(word, word + length) for length in (1, 2) for word in range(len(text.forms) + 1 - length))
    return next((span for span in spans if text.language.force(text.forms[span.start : span.stop])), range(0))
