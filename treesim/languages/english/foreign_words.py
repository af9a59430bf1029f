"""Words and numerals in a text that is read as English, of which English cannot say what they mean."""

import re
from functools import cache, lru_cache

from babel.core import get_global
from rapidfuzz import fuzz

from treesim.languages.common_words import common_frequency
from treesim.languages.english.detection import is_foreign
from treesim.languages.english.stop_words import STOP_WORDS
from treesim.languages.language import RAREST, word_frequency
from treesim.languages.spelling import is_latin, without_accents

_CODE = "en"
_COMMON, _IN_USE = 1e-5, 2e-7  # frequencies
# How many times commoner a word must be in another language. "Café" is 20 times commoner in French, and "jours" 3,000.
_FOREIGN_RATIO, _UNBORROWED_RATIO = 50, 100
_LONGEST_ABBREVIATION = 2  # letters
_MISSPELT = 70  # of 100


def is_plainly_english(text: str) -> bool:
    """It has a function word that is not another language's too, as "in" and "was" are."""
    words = STOP_WORDS.intersection(re.findall(r"\w+", text.lower()))
    is_telling = "the" in words or any(_elsewhere(word) < _in_english(word) / 3 for word in words)
    return is_telling and not is_foreign(text)


def is_unknown_word(word: str, other: str, text: str) -> bool:
    """It is another language's, or may be. A name is not unknown, nor is a misspelling of `other`."""
    if not is_latin(word[0]):
        return True
    lowered = word.lower()
    is_abbreviation = len(word) <= _LONGEST_ABBREVIATION and not word.islower()
    if is_abbreviation or (frequency := _in_english(lowered)) >= _COMMON:
        return False
    if _elsewhere(lowered) >= max(_COMMON, _FOREIGN_RATIO * frequency):
        return True
    is_unseen = word.islower() and frequency <= RAREST and fuzz.ratio(lowered, other.lower()) < _MISSPELT
    return is_unseen and not is_plainly_english(text)


def is_accent_optional(word: str, text: str) -> bool:
    """English writes the words and names that it has borrowed with their accents or without."""
    accented, plain = (_in_english(form) for form in (word.lower(), without_accents(word.lower())))
    is_name = word[0].isupper()
    is_in_use = accented > RAREST and plain >= _IN_USE
    if (is_name or is_in_use) and is_plainly_english(text):
        return True
    if is_name:
        is_in_name = re.search(rf"[A-Z]\S* {re.escape(word)}|{re.escape(word)} [A-Z]", text)
        is_borrowed = is_in_name or _elsewhere(word.lower()) < max(_COMMON, _UNBORROWED_RATIO * max(accented, plain))
    else:
        is_borrowed = accented > RAREST and _elsewhere(word) < _UNBORROWED_RATIO * accented
    return bool(is_borrowed) and not is_foreign(text)


def _in_english(word: str) -> float:
    return max(word_frequency(word, _CODE), RAREST)


@lru_cache(maxsize=1 << 12)
def _elsewhere(word: str) -> float:
    """Its greatest frequency in another language of the Latin script."""
    return max(common_frequency(word, code) for code in _latin_languages())


@cache
def _latin_languages() -> list[str]:
    from wordfreq import available_languages

    scripts = get_global("likely_subtags")
    return [code for code in available_languages("small") if code != _CODE and "_Latn" in scripts.get(code, "")]
