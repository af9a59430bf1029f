"""Two values for one thing."""

from collections.abc import Iterator

from treesim.meaning.comparison import Comparison, Edit
from treesim.parsing.reading import Mention, Reading


def other_quantity(pair: Comparison) -> Iterator[Edit]:
    return _rivals(pair, "quantity")


def other_date(pair: Comparison) -> Iterator[Edit]:
    return _rivals(pair, "date")


def other_identifier(pair: Comparison) -> Iterator[Edit]:
    return _rivals(pair, "identifier")


def _rivals(pair: Comparison, kind: str) -> Iterator[Edit]:
    for x, y in pair.mentions.rivals:
        if ("quantity" if x.parts[0].dimension == "version" else x.kind) == kind:
            yield Edit(with_counted(pair.a, x), with_counted(pair.b, y))


def with_counted(reading: Reading, mention: Mention) -> range:
    words = reading.words_between(mention.start, mention.end)
    counts_next = list(reading.parse.lemmas[words.stop : words.stop + 1]) == [mention.parts[-1].counted]
    return range(words.start, words.stop + counts_next)
