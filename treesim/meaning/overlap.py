"""How many of a reference's words an answer has, forgiving endings, misspellings and initials."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from rapidfuzz import fuzz

from treesim.languages.language import Language

_SAME_WORD = 80  # of 100


@lru_cache(maxsize=1 << 16)
def _is_same_word(x: str, y: str) -> bool:
    if x == y:
        return True
    # "Impossible" has most letters of "possible", but not its first.
    return x[0] == y[0] and x.isalpha() and min(len(x), len(y)) > 3 and fuzz.ratio(x, y) >= _SAME_WORD


def share_found(words: Sequence[str], among: Sequence[str], language: Language) -> float:
    """Rarer words count for more."""
    if not words:
        return 0.0
    others = {*among, *map("".join, pairwise(among))}
    if len(words) > 1 and {"".join(words), "".join(word[0] for word in words)} & others:
        return 1.0
    if len(words) == 1 and len(among) > 1 and words[0] == "".join(word[0] for word in among):
        return 1.0
    found = (word for word in words if word in others or any(_is_same_word(word, other) for other in among))
    return sum(map(language.rarity, found)) / sum(map(language.rarity, words))


def news(text: str, question: str, language: Language) -> list[str]:
    """Its key words that the question does not give away, if it has any."""
    words, given = language.answers.key_words(text), set(language.answers.key_words(question))
    return [word for word in words if word not in given] or words
