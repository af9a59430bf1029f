"""Numbers in digits, as any country writes them, and in words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

_GROUPED = r"[1-9]\d{0,2}(?P<group>[., '٬])\d{3}(?:(?P=group)\d{3})*(?!\d)(?:(?!(?P=group))[.,٫]\d+)?"
_BY_TWOS = r"[1-9]\d?(?P<twos>,\d\d)+,\d{3}(?!\d)(?:\.\d+)?"  # as in India
_DIGITS = re.compile(
    r"(?P<sign>(?<![A-Za-z\d)%-])(?<!\d )[-−])?(?<![A-Za-z\d])"
    rf"(?:(?P<fraction>\d\d?/[1-9]\d?(?![\d/])|\d?[¼-¾⅐-⅞])"
    rf"|(?P<plain>{_BY_TWOS}|{_GROUPED}|\d{{1,30}}(?:[.,٫]\d{{1,30}})?))"
)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_IN_DIGITS = re.compile(r"(\d+(?:,\d+)?)(\D{0,5})")
_LONGEST = 7  # words in a number


class Number(NamedTuple):
    start: int
    end: int
    value: Fraction
    is_rank: bool = False
    is_vague: bool = False  # a word that often counts nothing, such as an article
    unit: str = ""  # if it stands before the number


class Term(NamedTuple):
    """Part of a number, such as "5 thousand"."""

    factor: Fraction | None  # none in the 万 of 五千万
    scale: int


def added_up(terms: Iterable[Term]) -> Fraction:
    """A scale multiplies the terms with a smaller one before it, as the 万 of 3千5百万 does."""
    done: list[tuple[Fraction, int]] = []
    for count, scale in terms:
        counts = [] if count is None else [count]
        while done and done[-1][1] <= scale:
            counts.append(done.pop()[0])
        done.append((sum(counts or [Fraction(1)], Fraction(0)) * scale, scale))
    return sum((value for value, _ in done), Fraction(0))


def in_digits(text: str, decimal_mark: str) -> Iterator[Number]:
    """Only where the digits leave it open, as in 1.250, does the language's decimal mark decide."""
    for match in _DIGITS.finditer(text):
        value = _fraction(match["fraction"]) if match["fraction"] else _decimal(match, decimal_mark)
        yield Number(*match.span(), -value if match["sign"] else value)


def _fraction(written: str) -> Fraction:
    if "/" in written:
        return Fraction(written)
    return int(written[:-1] or 0) + Fraction(unicodedata.numeric(written[-1])).limit_denominator(10)


def _decimal(match: re.Match[str], decimal_mark: str) -> Fraction:
    digits, group = match["plain"], match["group"]
    if match["twos"]:
        return Fraction(digits.replace(",", ""))
    is_decimal = group == decimal_mark and len(re.findall(r"\D", digits)) == 1
    if group and not is_decimal:
        digits = digits.replace(group, "")
    return Fraction(re.sub(r"\D", ".", digits))


def in_words(text: str, language_code: str, ones: frozenset[str]) -> Iterator[Number]:
    """Through text2num. `ones` are the articles that also mean one."""
    words = list(_WORD.finditer(text))
    for place, first in enumerate(words):
        form = first[0].lower()
        if form not in ones and not _read(form, language_code):
            continue
        for last in reversed(words[place : place + _LONGEST]):
            if read := _read(text[first.start() : last.end()].lower(), language_code):
                value, is_rank = read
                is_vague = value == 1 or (is_rank and value == 2)
                yield Number(first.start(), last.end(), value, is_rank, is_vague)
                break
        else:
            yield Number(*first.span(), Fraction(1), is_vague=True)


@lru_cache(maxsize=1 << 16)
def _read(words: str, language_code: str) -> tuple[Fraction, bool] | None:
    """The value, and whether it is a rank."""
    from text_to_num import alpha2digit

    digits = _IN_DIGITS.fullmatch(alpha2digit(words, language_code, threshold=0))
    if not digits or not re.fullmatch(r"\.?[^\W\d]*", digits[2]):
        return None
    return Fraction(digits[1].replace(",", ".")), bool(digits[2])
