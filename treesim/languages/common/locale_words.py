"""What a language calls units, currencies, large numbers and months: from the Unicode CLDR, through Babel."""

import re
from collections.abc import Iterable
from typing import Literal

from babel import Locale
from babel.dates import get_day_names, get_month_names
from babel.numbers import format_compact_decimal, get_currency_name
from babel.units import format_unit

from treesim.languages.english.dates import MONTHS, WEEKDAYS
from treesim.languages.spelling import tidy

_UNITS = {
    "duration": "millisecond second minute hour day week month year decade century",
    "mass": "microgram milligram gram kilogram tonne ounce pound",
    "length": "millimeter centimeter meter kilometer inch foot mile",
    "area": "hectare",
    "volume": "milliliter liter gallon",
    "digital": "kilobyte megabyte gigabyte terabyte",
    "power": "watt kilowatt",
    "temperature": "celsius fahrenheit",
    "concentr": "percent",
}
_CURRENCIES = ("EUR", "USD", "GBP", "JPY", "CNY", "CHF", "INR")
_DAY = 24 * 3600  # seconds
_COUNTS = (1, 2, 5, 11, 21)  # between them, these take each plural form


def any_of(spellings: Iterable[str]) -> str:
    """A pattern that prefers the longest, and never matches if there are none."""
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True))) or "(?!)"


def _without_number(phrase: str) -> str:
    """Nothing for a form that holds its own number, as the Arabic dual does."""
    return tidy(re.sub(r"\d+", "", phrase)).lower() if re.search(r"\d", phrase) else ""


def unit_names(locale: Locale) -> dict[str, str]:
    """Each with its English spelling."""
    names = {
        _without_number(format_unit(count, f"{kind}-{unit}", "long", locale=locale)): unit
        for kind, listed in _UNITS.items()
        for unit in listed.split()
        for count in _COUNTS
    }
    names |= {get_currency_name(code, n, locale).lower(): code.lower() for code in _CURRENCIES for n in _COUNTS}
    return {name: unit for name, unit in names.items() if name}


def scale_names(locale: Locale) -> dict[str, int]:
    """Such as "Millionen", "млн" and 万. People also leave out an abbreviation's full stop."""
    short = {name: scale for name, scale in _scales(locale, "short").items() if len(name) > 1}
    undotted = {name[:-1]: scale for name, scale in short.items() if name.endswith(".") and len(name) > 3}
    return undotted | short | _scales(locale, "long")


def scale_letters(locale: Locale) -> dict[str, int]:
    """Those that are a scale only beside a currency, as in 5 M€."""
    return {"k": 10**3, "m": 10**6} | {
        name: scale for name, scale in _scales(locale, "short").items() if len(name) == 1
    }


def day_periods(locale: Locale) -> dict[str, float]:
    """Such as "afternoon", each with the hour in its middle."""
    hours = {"am": 6.0, "pm": 18.0}
    for period, (rule, *_) in locale.day_period_rules[None].items():
        if "from" in rule:
            hours[period] = (rule["from"] + (rule["before"] - rule["from"]) % _DAY / 2) / 3600
    return {
        name: hours[period] for period, name in locale.day_periods["format"]["abbreviated"].items() if period in hours
    }


def _scales(locale: Locale, length: Literal["short", "long"]) -> dict[str, int]:
    names: dict[str, int] = {}
    for power in range(3, 13):
        for count in (1, 2, 5):
            phrase = format_compact_decimal(count * 10**power, format_type=length, locale=locale)
            if re.findall(r"\d+", phrase) == [str(count)] and (name := _without_number(phrase)):
                names.setdefault(name, 10**power)
    return names


def month_names(locale: Locale) -> dict[str, str]:
    """Each with its English name. Not those that are a number with a sign, such as 3月."""
    tables = [get_month_names("wide", context, locale) for context in ("format", "stand-alone")]
    tables.append(get_month_names("abbreviated", locale=locale))
    names = {name.lower(): MONTHS[number - 1] for table in tables for number, name in table.items()}
    return {name: month for name, month in names.items() if not re.search(r"\d", name)}


def full_calendar_names(locale: Locale) -> dict[str, str]:
    """Of months and weekdays, as they may stand alone."""
    months = {name.lower(): MONTHS[number - 1] for number, name in get_month_names("wide", locale=locale).items()}
    days = {name.lower(): WEEKDAYS[number] for number, name in get_day_names("wide", locale=locale).items()}
    return {name: english for name, english in (months | days).items() if not re.search(r"\d", name)}
