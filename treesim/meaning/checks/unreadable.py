"""What the models cannot read: a word of another script, or one emoji in place of another."""

from collections.abc import Iterator

from treesim.meaning.comparison import Comparison, Edit
from treesim.parsing.reading import Reading


def unreadable_change(pair: Comparison) -> Iterator[Edit]:
    a, b = pair.a, pair.b
    if a.unreadable_words != b.unreadable_words:
        yield Edit(
            _first(a, a.unreadable_words - b.unreadable_words), _first(b, b.unreadable_words - a.unreadable_words)
        )
    if a.pictures - b.pictures and b.pictures - a.pictures:
        yield Edit(_first(a, a.pictures - b.pictures), _first(b, b.pictures - a.pictures))


def _first(text: Reading, parts: frozenset[str]) -> range:
    found = (words for part in parts for words in text.words_with(part))
    return min(found, key=lambda words: words.start, default=range(0))
