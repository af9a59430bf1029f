"""Notices and progress bars. Notices go to the logger `treesim`, which the commands show on standard error."""

import logging
import sys
from collections.abc import Iterable
from typing import Any

_LOGGER = logging.getLogger("treesim")


def notify(message: str) -> None:
    """At level WARNING, which Python shows even where nobody has set up logging."""
    _LOGGER.warning("%s", message)


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(f"treesim: {record.getMessage()}", file=sys.stderr, flush=True)


_HANDLER = _StandardError()


def show_notices() -> None:
    """For a command. Standard output stays fit for pipes."""
    _LOGGER.addHandler(_HANDLER)


def progress(label: str, total: int | None, unit: str = "text", items: Iterable[Any] | None = None) -> Any:
    """A progress bar that shows only in a terminal, and only once the work proves slow."""
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, unit=unit, unit_scale=unit == "B", delay=1, leave=False, disable=None)
