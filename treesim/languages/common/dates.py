"""Dates and times of day, with the values that English gives them."""

import re
from collections.abc import Iterator, Mapping
from datetime import time

from babel import Locale

from treesim.common.words import SPACED_LETTER
from treesim.languages.common.locale_words import any_of, day_periods, full_calendar_names, month_names
from treesim.languages.common.myriads import DIGIT, UP_TO_59, value_of
from treesim.languages.english.dates import MONTHS, WEEKDAYS
from treesim.languages.quantity import Quantity

_DAY, _MONTH, _YEAR = r"(?P<day>3[01]|[12]\d|0?[1-9])", r"(?P<month>1[0-2]|0?[1-9])", r"(?P<year>[12]\d{3})"
_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?![:\d])"
_WITH_H = r"(?P<hour>\d\d?) ?h ?(?P<minute>\d\d)\b(?! ?m(?:in\w*)?\b)"
_IN_CHARACTERS = (
    rf"(?<!{DIGIT}|十)(?:(?P<year>[一二]{DIGIT}{{3}})年)?(?P<month>十[一二]?|[一二三四五六七八九])月"
    rf"(?:(?P<day>{UP_TO_59})[日号])?"
)


def _with_hour_sign(sign: str, periods: Mapping[str, float]) -> str:
    """As in 午後2時半. In characters and by itself, 一点 is "a little" and 三点 "three points"."""
    period, minute = any_of(periods), rf"\d\d?|{UP_TO_59}"
    return (
        rf"(?:(?P<period>{period}) ?|(?=\d|{UP_TO_59}(?:{sign})(?:[半钟整]|[一三]刻|{UP_TO_59}分)))"
        rf"(?P<hour>\d\d?|{UP_TO_59}) ?(?:{sign}|:(?=\d\d(?![:\d])))"
        rf"(?: ?(?P<half>[半반])|(?P<quarters>[一三13])刻"
        rf"| ?(?P<minute>{minute})(?: ?[分분]|(?<=\d\d|.十|十.))(?!\d)|[钟整])?"
    )


class Calendar:
    def __init__(self, locale: Locale, clock: str, hour_sign: str, other_names: Mapping[str, str]) -> None:
        """`clock` has the groups `hour` and `minute`, and perhaps `early` and `late` for the half of the day."""
        self._months, self.names = month_names(locale), full_calendar_names(locale) | dict(other_names)
        self._periods = day_periods(locale) if hour_sign else {}
        named = rf"(?P<month>{any_of(self._months)})(?!{SPACED_LETTER})"
        dates = (
            rf"{_YEAR}(?P<mark>[-/.]){_MONTH}(?P=mark){_DAY}",
            rf"{_DAY}(?P<mark>[-/.]){_MONTH}(?P=mark){_YEAR}",
            rf"{_DAY}(?:\.|er|º)? ?(?:de )?{named}(?:,? (?:del? )?{_YEAR})?",
            rf"(?:{_YEAR} ?[年년] ?)?{_MONTH} ?[月월](?: ?{_DAY} ?[日号일])?",
            _IN_CHARACTERS,
        )
        self._dates = [re.compile(rf"(?<!\d)(?<!\d[.,/-]){date}(?!\d|[.,/-]\d)", re.IGNORECASE) for date in dates]
        clocks = (clock, hour_sign and _with_hour_sign(hour_sign, self._periods), _CLOCK, _WITH_H)
        self._clocks = [re.compile(rf"(?<![\d:.])(?<!\d,){each}", re.IGNORECASE) for each in clocks if each]
        self._name = re.compile(rf"(?<!{SPACED_LETTER})(?:{any_of(self.names)})(?!{SPACED_LETTER})", re.IGNORECASE)

    def dates(self, text: str) -> Iterator[list[Quantity]]:
        """The parts of each date and time. They may overlap, and then the earlier one is meant."""
        yield from (self._parts(match) for date in self._dates for match in date.finditer(text))
        for match in (match for clock in self._clocks for match in clock.finditer(text)):
            if _whole(match["hour"]) <= 24 and _minute(match) < 60:
                yield [_time(match, self._periods)]

    def lone_names(self, text: str) -> Iterator[Quantity]:
        for match in self._name.finditer(text):
            if name := self.names.get(match[0].lower()):
                yield Quantity(*match.span(), "date", (name,), "weekday" if name in WEEKDAYS else "month")

    def _parts(self, match: re.Match[str]) -> list[Quantity]:
        """Each reaches to the next, so that they are one mention whatever stands between them."""
        written = match["month"].lower()
        month = MONTHS[_whole(written) - 1] if written.isnumeric() else self._months.get(written, written)
        parts = [Quantity(*match.span("month"), "date", (month,), "month")]
        if match["day"]:
            day = str(_whole(match["day"]))
            parts.append(Quantity(*match.span("day"), "date", (f"{month} {day}",), "day", day))
        if match["year"]:
            year = str(_whole(match["year"]))
            parts.append(Quantity(*match.span("year"), "date", (year,), written=year))
        parts.sort()
        ends = [*(part.start for part in parts[1:]), match.end()]
        return [part._replace(end=end) for part, end in zip(parts, ends)]


def _whole(numeral: str) -> int:
    return int(numeral if numeral.isdecimal() else value_of(numeral))


def _minute(match: re.Match[str]) -> int:
    groups = match.groupdict("0")
    return 30 if groups.get("half", "0") != "0" else _whole(groups["minute"]) + 15 * _whole(groups.get("quarters", "0"))


def _time(match: re.Match[str], periods: Mapping[str, float]) -> Quantity:
    groups, hour, minute = match.groupdict(), _whole(match["hour"]) % 24, _minute(match)
    hours = [hour % 12 + 12] if groups.get("late") else [hour]
    if period := groups.get("period"):  # of the two readings, the one that is nearer to it
        hours = [hour % 12 + 12 * (6 < (periods[period] - hour % 12 - 0.5) % 24 < 18)]
    elif 0 < hour < 12 and not (groups.get("late") or groups.get("early")) and match["hour"][0] != "0":
        hours.append(hour + 12)
    values = tuple(str(time(each, minute)) for each in hours)
    return Quantity(*match.span(), "date", values, "time", written="" if minute else str(hour % 12 or 12))
