"""A spreadsheet's number as its cell shows it: 0.2 under the format `0%` is 20%."""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any

_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[A-Za-z]+\d*\]|[_*].'
    r"|(?P<digits>[#0][#0,]*(?<!,)(?:\.[#0]+)?)|(?P<sign>[-+%() $€£¥₹°;])|(?P<unknown>.)"
)


class Formatted:
    """It stays the number that is stored, for gold scores and in outputs. As a text it is `shown`."""

    number_format: str
    shown: str


class _FormattedInteger(Formatted, int): ...


class _FormattedFloat(Formatted, float): ...


def with_format(value: Any, number_format: str | None) -> Any:
    if type(value) not in (int, float) or not number_format or not (shown := _shown(value, number_format)):
        return value
    cell = _FormattedInteger(value) if isinstance(value, int) else _FormattedFloat(value)
    cell.number_format, cell.shown = number_format, shown
    return cell


def _shown(value: float, number_format: str) -> str:
    """Nothing for a format with conditions, fractions, exponents or scaling.

    Only the first section is used, with a minus sign: red or brackets would not say in a text that it is negative.
    """
    parts = list(_PART.finditer(number_format))
    parts = parts[: next((place for place, part in enumerate(parts) if part["sign"] == ";"), None)]
    if any(part["unknown"] for part in parts) or sum(bool(part["digits"]) for part in parts) != 1:
        return ""
    size = abs(Decimal(f"{value:.15g}")) * 100 ** sum(part["sign"] == "%" for part in parts)
    pieces = (
        _digits(size, part["digits"]) if part["digits"] else part[part.lastgroup] for part in parts if part.lastgroup
    )
    text = "".join(pieces).strip()
    return f"-{text.removeprefix('+')}" if value < 0 else text


def _digits(size: Decimal, pattern: str) -> str:
    whole, _, fraction = pattern.partition(".")
    grouping = "," if "," in whole else ""
    with localcontext(rounding=ROUND_HALF_UP):
        before, _, after = format(size, f"{grouping}.{len(fraction)}f").partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return f"{before.zfill(whole.count('0'))}.{after}".removesuffix(".")
