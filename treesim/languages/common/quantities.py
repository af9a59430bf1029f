"""Quantities in any language, with the values that English gives them, so that two languages can be compared."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from babel import Locale
from babel.numbers import get_decimal_symbol

from treesim.common.words import SPACED_LETTER, UNSPACED
from treesim.languages.common.dates import Calendar
from treesim.languages.common.locale_words import any_of, scale_letters, scale_names, unit_names
from treesim.languages.common.numbers import Number, in_digits
from treesim.languages.common.scales import Scales
from treesim.languages.common_words import common_frequency
from treesim.languages.english import units
from treesim.languages.identifiers import addresses, codes, is_padded_code
from treesim.languages.quantity import INCLUSIVE, STRICT, Quantity, Tagged, without_overlap

_SYMBOLS = [*"%€$£¥₹₽", *"eur usd gbp chf °c °f km/h kwh kw mg µg kg g mm cm km m ml l kb mb gb tb h min ms".split()]
_SIGNS = {">": STRICT, "≥": INCLUSIVE, "<": -STRICT, "≤": -INCLUSIVE}
_CURRENCY_BEFORE = re.compile(r"(?:us\$|[€$£¥₹]|\b(?:eur|usd|gbp|chf)) ?$", re.IGNORECASE)
_VERSION = re.compile(r"(?i)(?:\bv|versi\w{2,4} |版本 ?)(\d+(?:\.\d+)+)|(?<![\d.])(\d+(?:\.\d\d?){2,})(?!\d)")
_HALF = Fraction(1, 2)
_YEARS = range(1000, 2200)
_LOOK_BACK = 24


@dataclass(frozen=True)
class Counting:
    """What the CLDR does not say of a language. Phrases are in lower case, with ", " between them."""

    in_words: Callable[[str], Iterable[Number]] = lambda text: ()
    units: Mapping[str, str] = field(default_factory=dict)  # by English spelling
    scales: Mapping[str, int] = field(default_factory=dict)
    endings: str = ""  # a pattern for the case endings of units
    rank_ending: str = "(?!)"  # a pattern for what makes an ordinal of digits
    bounds_before: Mapping[int, str] = field(default_factory=dict)
    bounds_after: Mapping[int, str] = field(default_factory=dict)
    hedges: str = ""
    half: str = "(?!)"  # a pattern for "and a half", after a unit
    counted_half: str = "(?!)"  # and for one that comes before any unit, as in 一个半小时
    shortens: bool = False  # 1万5 stands for 1万5000
    clock: str = ""  # see `Calendar`
    hour_sign: str = ""  # a pattern for the 時 of 午後2時
    calendar_names: Mapping[str, str] = field(default_factory=dict)


def _by_phrase(table: Mapping[int, str]) -> dict[str, int]:
    return {phrase: bound for bound, listed in table.items() for phrase in listed.split(", ")}


class QuantityReader:
    def __init__(self, locale_name: str, counting: Counting) -> None:
        locale, self._counting, self._code = Locale.parse(locale_name), counting, locale_name
        self._decimal_mark = get_decimal_symbol(locale)
        self._calendar = Calendar(locale, counting.clock, counting.hour_sign, counting.calendar_names)
        self._units = unit_names(locale) | {
            name: unit for unit, listed in counting.units.items() for name in listed.split(", ")
        }
        symbols = {*self._units, *_SYMBOLS}
        scales = {name: scale for name, scale in scale_names(locale).items() if name not in symbols}
        self._scales = Scales(scales | dict(counting.scales), scale_letters(locale), counting.shortens)
        self._before, self._after = _by_phrase(counting.bounds_before) | _SIGNS, _by_phrase(counting.bounds_after)
        # In a script without spaces, a word may end anywhere.
        starts, ends = f"(?<!{SPACED_LETTER})", f"(?:(?<=[{UNSPACED}가-힣%€$£])|(?!{SPACED_LETTER}|['’]))"
        spellings = any_of([*self._units, *_SYMBOLS])
        self._half, self._counted_half = re.compile(counting.half), re.compile(counting.counted_half)
        self._unit = re.compile(rf"(?i)(?: de | d'|[ -])?({spellings})(?:{counting.endings})?{ends}")
        self._rank = re.compile(counting.rank_ending)
        self._bound_before = re.compile(rf"(?i){starts}({any_of(self._before)}) ?$")
        self._bound_after = re.compile(rf"(?i) ?({any_of(self._after)}){ends}")
        self._hedge = re.compile(rf"(?i){starts}(?:{any_of(filter(None, counting.hedges.split(', ')))}|[~≈]) ?$")

    @property
    def measure_words(self) -> frozenset[str]:
        return frozenset([*self._units, *_SYMBOLS, *self._calendar.names])

    def __call__(self, parse: Tagged) -> list[Quantity]:
        text = parse.text
        spaced = re.sub(f"[{UNSPACED}]", " ", text)
        others = [*codes(spaced), *_versions(text), *self._amounts(parse), *self._calendar.lone_names(text)]
        groups = [*([one] for one in addresses(spaced)), *self._calendar.dates(text), *([one] for one in others)]
        return without_overlap(groups)

    def _amounts(self, parse: Tagged) -> Iterator[Quantity]:
        text, done = parse.text, 0
        numbers = [*in_digits(text, self._decimal_mark), *self._counting.in_words(text)]
        longest = {number.start: number for number in sorted(numbers)}
        for start, number in longest.items():
            if start >= done and (amount := self._amount(text, number, longest)):
                done = amount.end
                is_code = not amount.dimension and is_padded_code(parse, start, amount.digits)
                yield self._in_context(parse, amount._replace(is_literal=is_code))

    def _half_at(self, pattern: re.Pattern[str], text: str, end: int) -> re.Match[str] | None:
        """Not the 半 with which a word such as 半价 begins."""
        half = pattern.match(text, end)
        if half and half[0].endswith("半") and not self._unit.match(text, half.end()):
            words = (text[half.end() - 1 : half.end() + length] for length in (1, 2))
            return None if any(len(word) > 1 and common_frequency(word, self._code) for word in words) else half
        return half

    def _amount(self, text: str, number: Number, numbers: Mapping[int, Number]) -> Quantity | None:
        start, end, value, is_rank, is_vague, spelling = number
        if rank := self._rank.match(text, end):
            end, is_rank = rank.end(), True
        if not is_rank:
            value, end = self._scales.read(text, number, numbers)
            is_bare = end == number.end and not self._unit.match(text, end)
            if is_bare and (half := self._half_at(self._counted_half, text, end)):
                value, end = value + _HALF, half.end()
            is_vague = is_vague and end == number.end
        if sign := _CURRENCY_BEFORE.search(text, max(0, start - 5), start):
            spelling, start = sign[0].strip(), sign.start()
        elif not (is_rank or spelling) and (named := self._unit.match(text, end)):
            spelling, is_plain = self._units.get(named[1].lower(), named[1]), text[start:end].isdigit()
            spelling, end = "" if spelling == "year" and is_plain and value in _YEARS else spelling, named.end()
            if spelling and (half := self._half_at(self._half, text, end)) and not self._unit.match(text, half.end()):
                value, end, is_vague = value + _HALF, half.end(), False
        if is_vague and not (spelling or is_rank):
            return None
        readings = units.readings(spelling) if spelling else []
        readings = readings or [units.Unit(units.RATIO if "/" in text[start:end] else "")]
        unit, values = readings[0], [value * each.factor + each.offset for each in readings]
        return Quantity(
            start=start,
            end=end,
            kind="quantity",
            values=tuple(f"{amount} {each.dimension}".strip() for amount, each in zip(values, readings)),
            dimension=unit.dimension or ("rank" if is_rank else ""),
            written=str(Fraction(value)),
            magnitude=float(values[0] - (units.FREEZING if unit.offset else 0)),
            system=unit.system,
            is_vague=is_vague,
            digits=text[number.start : number.end],
        )

    def _in_context(self, parse: Tagged, amount: Quantity) -> Quantity:
        """With its bound, and the noun that it counts."""
        text, window = parse.text, (max(0, amount.start - _LOOK_BACK), amount.start)
        if before := self._bound_before.search(text, *window):
            amount = amount._replace(bound=self._before.get(before[1].lower(), 0), bound_start=before.start())
        elif after := self._bound_after.match(text, amount.end):
            amount = amount._replace(bound=self._after.get(after[1].lower(), 0), end=after.end())
        following = bisect_left(parse.starts, amount.end)
        counts = list(parse.pos[following : following + 1]) == ["NOUN"]
        return amount._replace(
            is_hedged=bool(self._hedge.search(text, *window)), counted=parse.lemmas[following] if counts else ""
        )


def _versions(text: str) -> Iterator[Quantity]:
    """3.10 comes after 3.9 if it numbers something."""
    for match in _VERSION.finditer(text):
        group = 1 if match[1] else 2
        yield Quantity(*match.span(group), "identifier", (re.sub(r"(\.0)+$", "", match[group]),), "version")
