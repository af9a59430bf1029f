"""The numbers and bullets that open clauses and items."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from treesim.documents.numerals import numeral
from treesim.languages.language import Language

_ROMAN = r"(?:[ivx]{1,5}|[IVX]{1,5})"
_DOTTED = r"(?:\d{1,3}|[A-Z])(?:\.\d{1,3})+"
_WITHIN_SENTENCE = re.compile(r"(?<!\S)\((\w{1,4})\)\s+(?=\w+\s+\w)")
_PART = re.compile(r"[^\W_]+")


class Label(NamedTuple):
    text: str
    end: int  # where the words start
    word: str = ""  # such as "section"

    @property
    def number(self) -> tuple[str, ...]:
        """Its parts. A bullet has none."""
        return number_parts(self.text.lstrip("# ")[len(self.word) :])

    @property
    def may_be_amount(self) -> bool:
        return bool(re.fullmatch(r"\d+(?:\.\d+)+", self.text))

    @property
    def may_be_initial(self) -> bool:
        return bool(re.fullmatch(r"[A-Z]\.", self.text))


def number_parts(written: str) -> tuple[str, ...]:
    """8.01(a) gives 8, 1 and a."""
    return tuple(str(int(part)) if part.isdecimal() else part for part in _PART.findall(written))


@cache
def _pattern(language: Language) -> re.Pattern[str]:
    words = "|".join(map(re.escape, sorted(language.documents.clause_words))) or "(?!)"
    numbers = (
        rf"\(?(?:\d{{1,3}}|[a-zA-Z]|{_ROMAN})\)",
        r"\d{1,3}\.",
        rf"(?:[a-z]|[ivx]{{2,5}})\.|(?:[A-Z]|{_ROMAN})\.(?=\s++[^a-z])",
        rf"{_DOTTED}(?:\.|\([a-z]\)|(?=\s++[^a-z\d]))",
        # Without a stop, only before a title: "Section 4 applies" is a sentence.
        rf"(?P<word>(?i:{words})) ?(?:{_DOTTED}|\d{{1,3}}|{_ROMAN}|[A-Z])(?:[.:]| [-–—]|(?=\s++[A-Z]))",
    )
    number = "|".join(numbers)
    return re.compile(rf"((?:#{{1,6}} +)?(?:{number})|[-*•▪◦–†\uf0a7\uf0b7]|#{{1,6}})\s++(?=\S)")


def label_at(text: str, start: int, language: Language, end: int | None = None) -> Label | None:
    found = _pattern(language).match(text, start, len(text) if end is None else end)
    return Label(found[1], found.end(), (found["word"] or "").lower()) if found else None


def computed_label(text: str, end: int, language: Language) -> Label | None:
    """One that the file's format supplies. Any other words in it are text."""
    words = [word for word in _PART.findall(text) if not re.fullmatch(rf"\d+\w{{0,2}}|(\w)\1*|{_ROMAN}", word)]
    if any(word.lower() not in language.documents.clause_words for word in words):
        return None
    return Label(text, end, words[0].lower() if words else "")


def is_in_series(number: tuple[str, ...], numbers: Collection[tuple[str, ...]]) -> bool:
    """2.5 numbers a clause only in a document that has a neighbour for it, such as 2.4 or 2.5.1; likewise B."""
    *parent, last = number
    if last.isalpha():
        return any((other,) in numbers for other in (chr(ord(last) - 1), chr(ord(last) + 1), f"{last}I", f"I{last}"))
    relatives = [(*parent, str(int(last) + step)) for step in (-2, -1, 1, 2)] + [(*number, "1")]
    if last == "1":
        relatives.append(tuple(parent))
        relatives += [(str(int(parent[0]) + step), "1") for step in (-1, 1)]
    return any(relative in numbers for relative in relatives)


def item_numbers(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The spans of (a), (b) and so on in a list within a sentence, which counts up from its first item."""
    found = list(_WITHIN_SENTENCE.finditer(text, start, end))
    for style in ("a", "i", "A"):  # not (1), which repeats an amount in "one (1) day"
        series = list[re.Match[str]]()
        for number in found:
            if number[1] == numeral(len(series) + 1, style):
                series.append(number)
        yield from (number.span() for number in series if len(series) > 1)
