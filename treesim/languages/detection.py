"""Which language a text is in.

Its script decides where it can. Otherwise py3langid proposes by the letters, and the frequencies of the words in each
proposed language weigh in, as a short text has too few letters.
"""

import math
import re
from functools import lru_cache

import regex

from treesim.config.registry import DEFAULT_LANGUAGE, LANGUAGES, OTHER_LANGUAGES
from treesim.languages.common_words import common_frequency
from treesim.languages.language import frequency_list_of

_READ = 600  # characters
_ADDRESS = re.compile(r"\S*(?:://|@|www\.)\S*")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_HAN, _KANA, _HANGUL = (regex.compile(rf"[{s}]") for s in (r"\p{Han}", r"\p{Hiragana}\p{Katakana}", r"\p{Hangul}"))
_LATIN_WORD = regex.compile(r"\p{Latin}{2,}")
_PROPOSED = 4
_UNLISTED = math.log(2e-8)  # the frequency of a word that is not in a language's list
_WITHOUT_LIST = math.log(2e-7)  # and of any word, in a language that has no list
_LETTERS_WEIGHT = 0.25
_NAME_WEIGHT = 0.3  # of a capitalised word after the first
# Log-odds in favour of a language, before the text is read.
_FOR_ENGLISH, _FOR_A_FULL_LANGUAGE = 7.0, 5.0


@lru_cache(maxsize=1 << 14)
def detect(text: str) -> str:
    """The code of the likeliest language."""
    merits = language_merits(text)
    return max(merits, key=merits.__getitem__)


def language_merits(text: str) -> dict[str, float]:
    """Log-odds, but for a constant. English is always among them."""
    text = _ADDRESS.sub(" ", text[:_READ])
    if code := _by_script(text):
        return {DEFAULT_LANGUAGE: 0.0, code: math.inf}
    if not (words := _WORD.findall(text)):
        return {DEFAULT_LANGUAGE: 0.0}
    import py3langid

    by_letters = {code: odds for code, odds in py3langid.rank(text) if code in LANGUAGES or code in OTHER_LANGUAGES}
    proposed = dict.fromkeys([DEFAULT_LANGUAGE, *list(by_letters)[:_PROPOSED], *filter(by_letters.get, LANGUAGES)])
    best = max(by_letters.values())
    return {
        code: _LETTERS_WEIGHT * (by_letters[code] - best) + _by_words(words, code) + _prior(code)
        for code in proposed
        if code != "zh"
    }


def _by_script(text: str) -> str:
    """Chinese, Japanese or Korean, also with many names in Latin letters."""
    if text.isascii():
        return ""
    han, kana, hangul = (len(script.findall(text)) for script in (_HAN, _KANA, _HANGUL))
    latin = _LATIN_WORD.findall(text)
    if han + kana + hangul <= sum(1.5 if word.islower() else 0.3 for word in latin):
        return ""
    return "ko" if hangul > han + kana else "ja" if kana else "zh"


def _by_words(words: list[str], code: str) -> float:
    listed = bool(frequency_list_of(code))
    total = 0.0
    for place, word in enumerate(words):
        frequency = common_frequency(word.casefold(), code) if listed else 0.0
        odds = math.log(frequency) if frequency else _UNLISTED if listed else _WITHOUT_LIST
        is_name = place and word.istitle()
        total += _NAME_WEIGHT * (odds if listed else _UNLISTED) if is_name else odds
    return total


def _prior(code: str) -> float:
    return _FOR_ENGLISH if code == DEFAULT_LANGUAGE else _FOR_A_FULL_LANGUAGE * (code in LANGUAGES)
