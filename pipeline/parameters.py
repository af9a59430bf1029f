"""Luigi parameters that answer a mistyped value with a message instead of a traceback."""

import datetime
import math
from collections.abc import Callable
from typing import Any

import luigi

from treesim.errors import InputError


class _Checked(luigi.Parameter[Any]):
    def __init__(self, convert: Callable[[str], Any], expected: str, **options: Any) -> None:
        super().__init__(positional=False, **options)  # RangeDaily passes the date as the one positional
        self._convert, self._expected = convert, expected

    def normalize(self, x: Any) -> Any:
        # RangeDaily's --of-params hands values over unparsed.
        if x is None or x == "":
            return self._default if self._expected != "text" else ""
        try:
            return self._convert(x)
        except (TypeError, ValueError) as error:
            raise InputError(f"Expected {self._expected}, not {x!r}.") from error

    def parse(self, x: str) -> Any:
        return self.normalize(x)

    def serialize(self, x: Any) -> str:
        return "" if x is None else str(x)


def _finite(value: str) -> float:
    if not math.isfinite(number := float(value)):
        raise ValueError(value)
    return number


def text(description: str) -> Any:
    """Also takes a path, or a list, which is joined with commas."""
    return _Checked(
        lambda x: ",".join(map(str, x)) if isinstance(x, list | tuple) else str(x),
        "text",
        default="",
        description=description,
    )


def number(flag: str, description: str) -> Any:
    return _Checked(_finite, f"a number such as 0.3 for --{flag}", default=None, description=description)


def count(flag: str, description: str) -> Any:
    return _Checked(int, f"a whole number for --{flag}", default=0, description=description)


class Date(luigi.DateParameter):
    def parse(self, s: str) -> datetime.date:
        try:
            return datetime.date.fromisoformat(s)
        except ValueError as error:
            raise InputError(f"Expected a date such as 2026-12-25, not {s!r}.") from error
