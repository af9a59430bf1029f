"""Notices and progress bars. Notices go to the logger `treesim`, which the commands show on standard error."""

import logging
import re
import sys
from collections.abc import Iterable
from typing import Any

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_BAR_OPTIONS: dict[str, Any] = {"delay": 1, "leave": False, "disable": None}
_LOGGER = logging.getLogger("treesim")


def printable(text: str) -> str:
    """With control characters spelt out, so that a text cannot command the terminal that shows it."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def notify(message: str) -> None:
    """At level WARNING, which Python shows even where nobody has set up logging."""
    _LOGGER.warning("%s", printable(message))


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(f"treesim: {record.getMessage()}", file=sys.stderr, flush=True)


_HANDLER = _StandardError()


def show_notices() -> None:
    """For a command. Standard output stays fit for pipes."""
    _LOGGER.addHandler(_HANDLER)


def hide_progress() -> None:
    """For a server, whose threads would draw over each other."""
    _BAR_OPTIONS["disable"] = True


def progress(label: str, total: int | None, unit: str = "text", items: Iterable[Any] | None = None) -> Any:
    """A progress bar that shows only in a terminal, and only once the work proves slow."""
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, unit=unit, unit_scale=unit == "B", **_BAR_OPTIONS)
