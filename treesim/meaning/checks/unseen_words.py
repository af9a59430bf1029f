"""Where two texts differ in what the networks do not see: an accent, or a word of another language beside a number."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from treesim.common.words import UNSPACED
from treesim.languages.spelling import is_latin, without_accents
from treesim.parsing.reading import Reading

WordPair = tuple[range, range]
_WORD = rf"[{UNSPACED}]|(?:(?![{UNSPACED}])[\p{{L}}\p{{M}}])+"
_WORDS = regex.compile(_WORD)
_BESIDE_NUMBER = regex.compile(
    rf"(?=\d)(?<=(?:(?P<before>{_WORD}) ?)?[$€£]?)(?<![A-Za-z\d.,])(?P<number>\d+(?:[.,]\d+)*)"
    rf"(?=(?:[ -]?(?P<after>{_WORD}))?)"
)
_YEAR = re.compile(r"(1[5-9]|20)\d\d")


class _Word(NamedTuple):
    text: str
    place: range


def unlike_accents(a: Reading, b: Reading) -> Iterator[WordPair]:
    """Words that only their accents tell apart, where these can make another word."""
    if a.text.isascii() and b.text.isascii():
        return
    ours, theirs = _own_words(a, b), _own_words(b, a)
    twins = [(x, theirs[bare]) for bare, x in ours.items() if bare in theirs and is_latin(bare[0])]
    # The networks for another language can judge a text that was typed without any accents, or a word in another place.
    is_typed_without = len(twins) > 1 and (a.text.isascii() or b.text.isascii())
    for x, y in twins:
        is_for_networks = is_typed_without or _neighbours(a, x).isdisjoint(_neighbours(b, y))
        if _needs_accent(a, x, is_for_networks) or _needs_accent(b, y, is_for_networks):
            yield x.place, y.place


def _neighbours(text: Reading, word: _Word) -> set[tuple[str, ...]]:
    start, stop = word.place.start, word.place.stop
    return {("before", *text.forms[max(0, start - 1) : start]), ("after", *text.forms[stop : stop + 1])}


@lru_cache(maxsize=8)
def _forms(text: str) -> frozenset[str]:
    return frozenset(_WORDS.findall(text.lower()))


def _own_words(text: Reading, other: Reading) -> dict[str, _Word]:
    """Those that the other text lacks, by their letters without accents."""
    shared = _forms(other.text)
    return {
        without_accents(word[0].lower()): _Word(word[0], text.words_between(*word.span()))
        for word in _WORDS.finditer(text.text)
        if word[0].lower() not in shared
    }


def _needs_accent(text: Reading, word: _Word, is_for_networks: bool) -> bool:
    if word.text == without_accents(word.text):
        return False
    if is_optional := text.language.is_accent_optional:
        return not is_optional(word.text, text.text)
    is_name = word.text[0].isupper() and any(text.parse.pos[each] == "PROPN" for each in word.place)
    return not (is_for_networks or (is_name and len(text.content) > len(word.place)))


def unknown_words(a: Reading, b: Reading, may_omit: bool = False) -> Iterator[WordPair]:
    """One number beside two words, of which the language does not know one.

    With `may_omit`, only what the number counts is compared, and a text is free not to say it.
    """
    if a.language is not b.language or not a.language.is_unknown_word:
        return
    theirs = _numbers(b)
    for x, y in ((x, y) for digits, ours in _numbers(a).items() for x in ours for y in theirs.get(digits, ())):
        for side in ("after",) if may_omit else ("after", "before"):
            p, q = x[side] or "", y[side] or ""
            is_omitted = not (p and q and a.language.stop_words.isdisjoint({p.lower(), q.lower()}))
            if not (may_omit and is_omitted) and (_is_unknown(p, a, q, b) or _is_unknown(q, b, p, a)):
                yield _with_number(a, x, side), _with_number(b, y, side)
                return


def _is_unknown(word: str, text: Reading, rival: str, other: Reading) -> bool:
    """Not one that has only moved, or lost an accent."""
    is_unknown = text.language.is_unknown_word
    if not (word and is_unknown) or without_accents(word.lower()) == without_accents(rival.lower()):
        return False
    return word.lower() not in _forms(other.text) and is_unknown(word, rival, text.text)


def _numbers(text: Reading) -> dict[str, list[regex.Match[str]]]:
    """By their digits. A year counts nothing."""
    found: dict[str, list[regex.Match[str]]] = {}
    for match in _BESIDE_NUMBER.finditer(text.text):
        if not _YEAR.fullmatch(match["number"]):
            found.setdefault(match["number"].replace(",", ""), []).append(match)
    return found


def _with_number(text: Reading, number: regex.Match[str], side: str) -> range:
    ends = number.span() + number.span(side) if number[side] else number.span()
    return text.words_between(min(ends), max(ends))
