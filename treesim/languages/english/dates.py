"""Dates and times of day. A date is read as its parts, so that "in March" agrees with "3 March 2025"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from treesim.languages.quantity import Quantity

MONTHS = "january february march april may june july august september october november december".split()
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
CALENDAR = {spelling: name for name in MONTHS + WEEKDAYS for spelling in (name, f"{name[:3]}.", f"{name[:4]}.")}
CALENDAR |= {spelling: name for name in MONTHS for spelling in (name[:3], name[:4])}
_MONTH = "|".join(re.escape(s) for s in sorted(CALENDAR, key=len, reverse=True) if CALENDAR[s] in MONTHS)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_DATES = [
    re.compile(rf"(?<![\w.$/-])(?:{pattern})(?!(?!T\d)\w|[.,:/-]\d)", re.IGNORECASE | re.ASCII)
    for pattern in (
        rf"(?P<year>[12]\d{{3}})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>{_DAY})",
        rf"(?P<day>{_DAY})(?P<mark>[-/]|\.(?=\d+\.\d{{4}}))(?P<month>{_DAY})(?P=mark)(?P<year>[12]\d{{3}}|\d\d)",
        rf"(?P<day>{_DAY}(?:st|nd|rd|th)?)(?: of |[ -])(?P<month>{_MONTH})(?:,?[ -](?P<year>[12]\d{{3}}))?",
        rf"(?P<month>{_MONTH}) (?:the )?(?P<day>{_DAY}(?:st|nd|rd|th)?)(?: ?,? (?P<year>[12]\d{{3}}))?",
    )
]
_TIME = re.compile(
    r"(?:(?<![\w.:$])|(?<=\dT))(?:(?:12(?:[:.]00)? )?(?P<named>noon|midday|midnight)\b"
    r"|(?P<clock>\d\d?(?::\d\d){1,2}(?: ?(?P<half>[ap])\.?m\b\.?)?(?![\d:])"
    r"|\d\d?(?:\.\d\d)? ?(?P<short>[ap])\.?m\b\.?)|(?P<hour>\d\d?) o'clock)",
    re.IGNORECASE | re.ASCII,
)
# "2 h 30" is also how long something takes.
_WITH_H = re.compile(
    r"(?:(?<=\bat )|(?<=\buntil )|(?<=\bbefore )|(?<![\w.:,])(?=1[3-9]|2\d|0\d))"
    r"(?P<hour>[01]?\d|2[0-3]) ?h ?(?P<minute>[0-5]\d)\b(?![.,:]\d| ?(?:m|mins?|minutes)\b)",
    re.IGNORECASE | re.ASCII,
)


def dates(text: str) -> Iterator[list[Quantity]]:
    """The parts of each date and time. They may overlap, and then the earlier one is meant."""
    for match in (match for pattern in _DATES for match in pattern.finditer(text)):
        if found := _readings(match):
            yield _parts(match, found)
    for match in _TIME.finditer(text):
        with suppress(ValueError):
            yield [_time(match)]
    for match in _WITH_H.finditer(text):
        hour, minute = int(match["hour"]), int(match["minute"])
        written = "" if minute else str(hour % 12 or 12)
        yield [Quantity(*match.span(), "date", (f"{hour:02}:{minute:02}:00",), "time", written=written)]


def _readings(match: re.Match[str]) -> list[datetime]:
    """One, or two for a date such as 03/05/2024."""
    from dateutil.parser import parse

    if match["month"] in ("may", "march") and not match["year"]:  # verbs
        return []
    is_ambiguous = match["month"].isdigit() and match.start("day") == match.start()
    found = []
    for day_first in (False, True) if is_ambiguous else (False,):
        with suppress(ValueError, OverflowError):
            found.append(parse(match[0], default=datetime(2000, 1, 1), dayfirst=day_first))
    return list(dict.fromkeys(found))


def _parts(match: re.Match[str], found: list[datetime]) -> list[Quantity]:
    months = [MONTHS[date.month - 1] for date in found]
    days = [f"{month} {date.day}" for month, date in zip(months, found)]
    parts = [
        Quantity(*match.span("month"), "date", tuple(months), "month"),
        Quantity(*match.span("day"), "date", tuple(days), "day", written=str(found[0].day)),
    ]
    if match["year"]:
        year = found[0].year
        years = [year] if len(match["year"]) > 2 else [year, year + (100 if year < 2000 else -100)]
        parts.append(Quantity(*match.span("year"), "date", tuple(map(str, years)), written=str(year)))
    return sorted(parts)


def _time(match: re.Match[str]) -> Quantity:
    from dateutil.parser import parse

    if match["named"]:
        return Quantity(*match.span(), "date", ("00:00:00" if "night" in match[0].lower() else "12:00:00",), "time")
    time = parse(re.sub(r"(?<=\d)\.(?=\d)", ":", match["clock"] or f"{match['hour']}:00").lower()).time()
    times = [time]
    if not (match["half"] or match["short"]) and 0 < time.hour < 12 and match[0][0] != "0":
        times.append(time.replace(hour=time.hour + 12))
    written = "" if time.minute else str(time.hour % 12 or 12)
    return Quantity(*match.span(), "date", tuple(map(str, times)), "time", written=written)
