"""Dates and times of day, with the values that English gives them."""

import re
from collections.abc import Iterator, Mapping
from datetime import time

from babel import Locale

from treesim.languages.common.locale_words import any_of, full_calendar_names, month_names
from treesim.languages.english.dates import MONTHS, WEEKDAYS
from treesim.languages.quantity import Quantity
from treesim.words import SPACED_LETTER

_DAY, _MONTH, _YEAR = r"(?P<day>3[01]|[12]\d|0?[1-9])", r"(?P<month>1[0-2]|0?[1-9])", r"(?P<year>[12]\d{3})"
_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?![:\d])"


class Calendar:
    def __init__(self, locale: Locale, clock: str, other_names: Mapping[str, str]) -> None:
        """`clock` has the groups `hour` and `minute`, and perhaps `early` and `late` for the half of the day."""
        self._months, self.names = month_names(locale), full_calendar_names(locale) | dict(other_names)
        named = rf"(?P<month>{any_of(self._months)})(?!{SPACED_LETTER})"
        dates = (
            rf"{_YEAR}(?P<mark>[-/.]){_MONTH}(?P=mark){_DAY}",
            rf"{_DAY}(?P<mark>[-/.]){_MONTH}(?P=mark){_YEAR}",
            rf"{_DAY}(?:\.|er|º)? ?(?:de )?{named}(?:,? (?:del? )?{_YEAR})?",
            rf"(?:{_YEAR} ?[年년] ?)?{_MONTH} ?[月월](?: ?{_DAY} ?[日号일])?",
        )
        self._dates = [re.compile(rf"(?<!\d)(?<!\d[.,/-]){date}(?!\d|[.,/-]\d)", re.IGNORECASE) for date in dates]
        self._clocks = [re.compile(rf"(?<![\d:.,]){each}", re.IGNORECASE) for each in (clock, _CLOCK) if each]
        self._name = re.compile(rf"(?<!{SPACED_LETTER})(?:{any_of(self.names)})(?!{SPACED_LETTER})", re.IGNORECASE)

    def dates(self, text: str) -> Iterator[list[Quantity]]:
        """The parts of each date and time. They may overlap, and then the earlier one is meant."""
        yield from (self._parts(match) for date in self._dates for match in date.finditer(text))
        for match in (match for clock in self._clocks for match in clock.finditer(text)):
            if int(match["hour"]) <= 24 and int(match["minute"] or 0) < 60:
                yield [_time(match)]

    def lone_names(self, text: str) -> Iterator[Quantity]:
        for match in self._name.finditer(text):
            if name := self.names.get(match[0].lower()):
                yield Quantity(*match.span(), "date", (name,), "weekday" if name in WEEKDAYS else "month")

    def _parts(self, match: re.Match[str]) -> list[Quantity]:
        """Each reaches to the next, so that they are one mention whatever stands between them."""
        written = match["month"].lower()
        month = MONTHS[int(written) - 1] if written.isdigit() else self._months.get(written, written)
        parts = [Quantity(*match.span("month"), "date", (month,), "month")]
        if match["day"]:
            day = str(int(match["day"]))
            parts.append(Quantity(*match.span("day"), "date", (f"{month} {day}",), "day", day))
        if match["year"]:
            year = str(int(match["year"]))
            parts.append(Quantity(*match.span("year"), "date", (year,), written=year))
        parts.sort()
        ends = [*(part.start for part in parts[1:]), match.end()]
        return [part._replace(end=end) for part, end in zip(parts, ends)]


def _time(match: re.Match[str]) -> Quantity:
    groups, hour, minute = match.groupdict(), int(match["hour"]) % 24, int(match["minute"] or 0)
    hours = [hour % 12 + 12] if groups.get("late") else [hour]
    if 0 < hour < 12 and not (groups.get("late") or groups.get("early")) and match["hour"][0] != "0":
        hours.append(hour + 12)
    values = tuple(str(time(each, minute)) for each in hours)
    return Quantity(*match.span(), "date", values, "time", written="" if minute else str(hour % 12 or 12))
