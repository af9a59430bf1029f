"""Telling text that is not English. Names, codes and short English must pass."""

import re
from collections.abc import Iterable
from functools import lru_cache

import regex

from treesim.config.registry import LANGUAGES
from treesim.languages import language_named
from treesim.languages.common_words import common_frequency
from treesim.languages.detection import detect, language_merits
from treesim.languages.english.stop_words import STOP_WORDS
from treesim.languages.language import frequency_list_of
from treesim.languages.spelling import is_latin, respell, tidy

_WORD = re.compile(r"(?<![\w@/.\\#-])[^\W\d_]{2,}(?![\w@/\\(-]|\.\w)")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_COUNTED = re.compile(r"\d [^\W\d_]+")  # which is no name, even with a capital
_PARTICLES = "(?:(?:de|del|della|da|das|do|dos|di|du|des|la|le|el|al|y|von|van|van de[rn]|bin|ibn) )+"
_CAPITALISED = r"\p{Lu}[\p{L}.'’-]*"
_NAME_WITH_PARTICLES = regex.compile(rf"(?:{_CAPITALISED} ){{0,3}}{_PARTICLES}{_CAPITALISED}(?: {_CAPITALISED}){{0,2}}")
_WITHOUT_SPACES = ("zh", "ja", "ko")  # where one letter is a word
_CODE = "en"
_LEAST_WORDS, _LEAST_FOREIGN_LETTERS, _LONGEST_NAME = 2, 2, 3
_EVERYDAY = 2e-5  # a frequency
_CLEAR_LEAD = 3.0  # log-odds
_READ = 1000  # characters of each text
# A telltale word is this common in its language, and this many times rarer in English. One with a capital may be a
# name, and so has to be among the very commonest.
_TELLTALE, _TELLTALE_WITH_CAPITAL, _TELLTALE_RATIO = 2e-5, 5e-4, 100
_OWN_RATIO = 20  # a word that is not this much rarer in English belongs to both, as terms of medicine do
_SHORTEST_TELLTALE = 3  # letters; units and initials have fewer


def are_foreign(texts: Iterable[str]) -> bool:
    """Of the texts of one row: whether any is not English, or they are not when read together."""
    return _are_foreign(tuple(text[:_READ] for text in texts))


@lru_cache(maxsize=1 << 12)
def _are_foreign(starts: tuple[str, ...]) -> bool:
    texts = [respell(tidy(start), ()) for start in starts]
    return any(map(is_foreign, texts)) or _are_foreign_together(texts)


def _are_foreign_together(texts: list[str]) -> bool:
    """For texts that say too little alone, such as "5 jours" and "5 semaines", or that are all in capitals."""
    joined = " ".join(text for text in texts if not _NAME_WITH_PARTICLES.fullmatch(text))
    words = list(dict.fromkeys(_WORD.findall(_COUNTED.sub(lambda match: match[0].lower(), joined))))
    if not words:
        return not joined.isascii() and detect(joined) in _WITHOUT_SPACES
    if not any(map(is_latin, (word[0] for word in words))):
        return True
    lowered = [word.lower() for word in words]
    if sum(word in STOP_WORDS for word in lowered) >= max(2, 0.25 * len(words)):
        return False
    if sum(common_frequency(word, _CODE) >= _EVERYDAY for word in lowered) > 0.5 * len(words):
        return False
    merits = language_merits(" ".join(words))
    likeliest = max(merits, key=merits.__getitem__)
    lead = _CLEAR_LEAD if likeliest in LANGUAGES else 2 * _CLEAR_LEAD  # among many languages, one fits by chance
    return merits[likeliest] - merits[_CODE] > lead and any(_is_telltale(word, likeliest) for word in words)


def _is_telltale(word: str, language: str) -> bool:
    if len(word) < _SHORTEST_TELLTALE or not frequency_list_of(language):
        return False
    least = _TELLTALE if word.islower() else _TELLTALE_WITH_CAPITAL
    return common_frequency(word.casefold(), language) >= max(least, _TELLTALE_RATIO * _in_english(word))


def _in_english(word: str) -> float:
    return language_named(_CODE).frequency(word.lower())


def is_foreign(text: str) -> bool:
    """The cheap tests come first."""
    if _NAME_WITH_PARTICLES.fullmatch(text):
        return False
    letters = [] if text.isascii() else [letter for letter in text if letter.isalpha()]
    other_script = sum(not is_latin(letter) for letter in letters)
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
    return frozenset(word.casefold() for word in words if not any(map(is_latin, word)))


def _is_common_in(language: str, words: list[str]) -> bool:
    """Technical English looks Latin to a model of letters, but its words are not common in another language."""
    if language in _WITHOUT_SPACES:
        return True
    if not frequency_list_of(language):
        return sum(common_frequency(word.lower(), _CODE) > 0 for word in words) < 0.3 * len(words) > 1
    there = [common_frequency(word.casefold(), language) for word in words]
    is_its_own = any(frequency > _OWN_RATIO * _in_english(word) for word, frequency in zip(words, there))
    return is_its_own and sum(map(bool, there)) > 0.5 * len(words)
