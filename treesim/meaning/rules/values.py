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


def other_symbol(pair: Comparison) -> Iterator[Edit]:
    """One number before two symbols, of which at least one is more than a known unit: "5 IU" and "5 mEq"."""
    for x, y in pair.mentions.equal:
        p, q = x.parts[0], y.parts[0]
        is_known = {p.symbol.lower(), q.symbol.lower()} <= pair.a.language.measure_words
        if p.symbol and q.symbol and p.written == q.written and not is_known and not _is_one_symbol(p.symbol, q.symbol):
            yield Edit(_with_symbol(pair.a, x), _with_symbol(pair.b, y))


def _is_one_symbol(x: str, y: str) -> bool:
    """People write "mg/dl" for "mg/dL". But the first letter is a prefix, whose case is its value."""
    x, y = x.removesuffix("s"), y.removesuffix("s")
    return x == y or (x.lower() == y.lower() and (x.islower() or y.islower()) and x[0] == y[0])


def _with_symbol(reading: Reading, mention: Mention) -> range:
    symbol = mention.parts[0].symbol
    return reading.words_between(mention.start, reading.text.index(symbol, mention.parts[0].start) + len(symbol))
