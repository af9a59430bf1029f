"""Telling text that is clearly not English. Names, codes and short English must pass."""

import re
import unicodedata

from treesim.languages.common_words import common_frequency
from treesim.languages.detection import language_merits
from treesim.languages.english.stop_words import STOP_WORDS
from treesim.languages.language import frequency_list_of

_WORD = re.compile(r"(?<![\w@/.\\#-])[^\W\d_]{2,}(?![\w@/\\(-]|\.\w)")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_CODE = "en"
_LEAST_WORDS, _LEAST_FOREIGN_LETTERS, _LONGEST_NAME = 2, 2, 3
_EVERYDAY = 2e-5  # a frequency
_CLEAR_LEAD = 3.0  # log-odds


def is_foreign(text: str) -> bool:
    """The cheap tests come first."""
    letters = [] if text.isascii() else [letter for letter in text if letter.isalpha()]
    other_script = sum(not _is_latin(letter) for letter in letters)
    if len(parts := text.split()) <= _LONGEST_NAME and all(part[0].isupper() and part.istitle() for part in parts):
        return False
    if other_script >= max(_LEAST_FOREIGN_LETTERS, 0.6 * len(letters)):
        return True
    words = _WORD.findall(text)
    if other_script < _LEAST_FOREIGN_LETTERS:
        common = [word.lower() for place, word in enumerate(words) if word.islower() or not place]
        is_short_or_names = len(words) < _LEAST_WORDS or not any(map(str.islower, words))
        if is_short_or_names or sum(word in STOP_WORDS for word in common) > 0.4 * len(words):
            return False
        if sum(common_frequency(word, _CODE) >= _EVERYDAY for word in common) >= 0.75 * len(common):
            return False
    merits = language_merits(text)
    likeliest = max(merits, key=merits.__getitem__)
    return merits[likeliest] - merits[_CODE] > _CLEAR_LEAD and _is_common_in(likeliest, words)


def unreadable_words(text: str) -> frozenset[str]:
    """Those of another script, which English models overlook."""
    words = () if text.isascii() else _LETTERS.findall(text)
    return frozenset(word.casefold() for word in words if not any(map(_is_latin, word)))


def _is_latin(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith("LATIN")


def _is_common_in(language: str, words: list[str]) -> bool:
    """Technical English looks Latin to a model of letters, but its words are not common in another language."""
    if language in ("zh", "ja", "ko"):
        return True
    if not frequency_list_of(language):
        return sum(common_frequency(word.lower(), _CODE) > 0 for word in words) < 0.3 * len(words) > 1
    return sum(common_frequency(word.casefold(), language) > 0 for word in words) > 0.5 * len(words)
