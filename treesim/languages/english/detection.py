"""Telling text that is clearly not English. Names, codes and short English must pass."""

import re
import unicodedata
from collections.abc import Iterable

from treesim.languages.english.models import LANGUAGE
from treesim.languages.english.stop_words import ENGLISH

_WORD = re.compile(r"(?<![\w@/.\\#-])[^\W\d_]{2,}(?![\w@/\\(-]|\.\w)")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_PICTURE = re.compile("[\u2600-\u27bf\U0001f000-\U0001f3fa\U0001f400-\U0001faff]")  # without the skin tones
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
    if len(common) < _LEAST_WORDS or sum(word.lower() in ENGLISH for word in words) > 0.2 * len(words):
        return False
    from wordfreq import zipf_frequency

    if sum(zipf_frequency(word, LANGUAGE) >= _EVERYDAY_ZIPF for word in common) > 0.7 * len(common):
        return False
    language, lead = _identified(text)
    return lead > 5 and _is_commoner_in(language, common)


def differ_unreadably(a: str, b: str) -> bool:
    """In what English models overlook: a word of another script, or one emoji in place of another."""
    if a.isascii() and b.isascii():
        return False
    words_a, words_b = (
        {word.casefold() for word in _LETTERS.findall(text) if not any(map(_is_latin, word))} for text in (a, b)
    )
    pictures_a, pictures_b = (set(_PICTURE.findall(text)) for text in (a, b))
    return words_a != words_b or bool(pictures_a - pictures_b and pictures_b - pictures_a)


def _is_latin(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith("LATIN")


def _identified(text: str) -> tuple[str, float]:
    """The likeliest other language, and by how much in log-odds it is likelier than English."""
    import py3langid

    ranked = dict(py3langid.rank(text[:1000]))
    english = ranked.pop(LANGUAGE)
    language = max(ranked, key=ranked.__getitem__)
    return language, ranked[language] - english


def _is_commoner_in(language: str, words: list[str]) -> bool:
    """Technical English looks Latin to a model of letters, but its words are not common in another language."""
    from wordfreq import available_languages, zipf_frequency

    if language not in available_languages("small"):
        return False
    gains = [zipf_frequency(word, language, "small") - zipf_frequency(word, LANGUAGE) for word in words]
    return sum(gain > 1 for gain in gains) > 0.6 * len(words)


def language_warning(texts: Iterable[str]) -> str:
    """What to tell the user about these texts, if anything."""
    for text in texts:
        if is_foreign(text):
            return (
                f"{text[:60]!r} is not English. treesim reads English only, so results for such texts are unreliable."
            )
    return ""
