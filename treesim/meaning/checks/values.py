"""Two values for one thing."""

import re
from collections.abc import Iterator
from itertools import starmap

from treesim.languages.spelling import without_accents
from treesim.meaning.checks.unseen_words import unknown_words, unlike_accents
from treesim.meaning.comparison import Comparison, Edit
from treesim.parsing.reading import Mention, Reading

_PADDING = re.compile(r"(?<!\d)0+(?=\d)")


def other_quantity(pair: Comparison) -> Iterator[Edit]:
    return _rivals(pair, "quantity")


def other_date(pair: Comparison) -> Iterator[Edit]:
    return _rivals(pair, "date")


def other_identifier(pair: Comparison) -> Iterator[Edit]:
    yield from _rivals(pair, "identifier")
    lacking_a, lacking_b = pair.mentions.lacking
    yield from starmap(Edit, _unpadded(pair.a, lacking_a, pair.b))
    yield from (Edit(short, code) for code, short in _unpadded(pair.b, lacking_b, pair.a))


def _unpadded(text: Reading, lacking: list[Mention], other: Reading) -> Iterator[tuple[range, range]]:
    """AB-007 against AB-7, which has too few digits to be read as a code."""
    for code in (mention for mention in lacking if mention.parts[0].dimension == "code"):
        written = text.text[code.start : code.end]
        parts = _PADDING.split(written)
        short = re.search(rf"(?i)(?<![\w-]){'0*'.join(map(re.escape, parts))}(?![\w-])", other.text)
        if len(parts) > 1 and short and not any(each[:2] == short.span() for each in other.quantities):
            yield text.words_between(code.start, code.end), other.words_between(*short.span())


def other_accent(pair: Comparison) -> Iterator[Edit]:
    """In a translation, "café" for "cafe" is no change."""
    is_respelt = without_accents(pair.a.text.lower()) == without_accents(pair.b.text.lower())
    if is_respelt or not pair.is_translation:
        yield from starmap(Edit, unlike_accents(pair.a, pair.b))


def other_unknown_word(pair: Comparison) -> Iterator[Edit]:
    return starmap(Edit, unknown_words(pair.a, pair.b))


def other_unknown_unit(pair: Comparison) -> Iterator[Edit]:
    """An answer need not repeat what a number counts."""
    return starmap(Edit, unknown_words(pair.a, pair.b, may_omit=True))


def other_bound(pair: Comparison) -> Iterator[Edit]:
    """One includes the value and the other does not, as in "at least 18" and "over 18". A negation turns a bound."""
    in_a, in_b = pair.a.language.includes_bound, pair.b.language.includes_bound
    if not (in_a and in_b) or pair.a.has_negation_word != pair.b.has_negation_word:
        return
    bounded = [(x, y) for x, y in pair.mentions.equal if x.parts[0].bound]
    alike = [
        (x, y) for x, y in bounded if in_a(pair.a.text, x.start, x.parts[0]) == in_b(pair.b.text, y.start, y.parts[0])
    ]
    for x, y in bounded:
        if not any(x is p or y is q for p, q in alike):
            yield Edit(with_counted(pair.a, x), with_counted(pair.b, y))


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
