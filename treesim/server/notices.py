"""Warnings go to the request that caused them. They quote texts and name files, so none is printed."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from treesim.errors import FileNameWarning

_warnings_of_call: ContextVar[list[str]] = ContextVar("warnings")
_notices_are_warnings = ContextVar("notices_are_warnings", default=False)


def keep_warnings_for_replies() -> None:
    """For a process of our own."""
    warnings.simplefilter("always", UserWarning)
    warnings.simplefilter("ignore", FileNameWarning)  # it would tell a client which files exist here

    def keep(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        if issubclass(category, UserWarning):
            _warnings_of_call.get([]).append(str(message))

    def is_for_the_log(notice: logging.LogRecord) -> bool:
        if _notices_are_warnings.get():
            keep(notice.getMessage(), UserWarning)
        return not _notices_are_warnings.get()

    warnings.showwarning = keep
    logging.getLogger("treesim").addFilter(is_for_the_log)


@contextmanager
def warnings_kept() -> Iterator[list[str]]:
    token = _warnings_of_call.set([])
    try:
        yield _warnings_of_call.get()
    finally:
        _warnings_of_call.reset(token)


@contextmanager
def notices_as_warnings() -> Iterator[None]:
    """While a client's file is read: what a reader notices is for the client."""
    token = _notices_are_warnings.set(True)
    try:
        yield
    finally:
        _notices_are_warnings.reset(token)
