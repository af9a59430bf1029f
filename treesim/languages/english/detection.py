"""Telling text that is clearly not English. Names, codes and short English must pass."""

import re
import unicodedata

from treesim.languages.english.stop_words import STOP_WORDS

_WORD = re.compile(r"(?<![\w@/.\\#-])[^\W\d_]{2,}(?![\w@/\\(-]|\.\w)")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_CODE = "en"
_LEAST_WORDS, _LEAST_FOREIGN_LETTERS = 3, 7
_EVERYDAY_ZIPF = 3.7


def is_foreign(text: str) -> bool:
    """The cheap tests come first."""
    letters = [] if text.isascii() else [letter for letter in text if letter.isalpha()]
    other_script = sum(not _is_latin(letter) for letter in letters)
    is_name = text.istitle() and len(text.split()) <= _LEAST_WORDS
    if other_script >= max(_LEAST_FOREIGN_LETTERS, 0.6 * len(letters)) and not is_name:
        return True
    words = _WORD.findall(text)
    common = [word for word in words if word.islower()]
    if len(common) < _LEAST_WORDS or sum(word.lower() in STOP_WORDS for word in words) > 0.2 * len(words):
        return False
    from wordfreq import zipf_frequency

    if sum(zipf_frequency(word, _CODE) >= _EVERYDAY_ZIPF for word in common) > 0.7 * len(common):
        return False
    language, lead = _identified(text)
    return lead > 5 and _is_commoner_in(language, common)


def unreadable_words(text: str) -> frozenset[str]:
    """Those of another script, which English models overlook."""
    words = () if text.isascii() else _LETTERS.findall(text)
    return frozenset(word.casefold() for word in words if not any(map(_is_latin, word)))


def _is_latin(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith("LATIN")


def _identified(text: str) -> tuple[str, float]:
    """The likeliest other language, and by how much in log-odds it is likelier than English."""
    import py3langid

    ranked = dict(py3langid.rank(text[:1000]))
    english = ranked.pop(_CODE)
    language = max(ranked, key=ranked.__getitem__)
    return language, ranked[language] - english


def _is_commoner_in(language: str, words: list[str]) -> bool:
    """Technical English looks Latin to a model of letters, but its words are not common in another language."""
    from wordfreq import available_languages, zipf_frequency

    if language not in available_languages("small"):
        return False
    gains = [zipf_frequency(word, language, "small") - zipf_frequency(word, _CODE) for word in words]
    return sum(gain > 1 for gain in gains) > 0.6 * len(words)
