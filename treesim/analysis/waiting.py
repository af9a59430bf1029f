"""Fetching and loading at first need, for callers that can wait and for a server's threads, which cannot."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

from treesim.errors import NotReadyError, describe

_RETRY_SECONDS = 60  # so that a long file does not wait for a dead connection once a chunk
_may_wait = ContextVar("may_wait", default=True)
_turns: dict[Hashable, threading.Lock] = {}
_ready: set[Hashable] = set()
_failures: dict[Hashable, tuple[str, float]] = {}  # the message, and when to try again


@contextmanager
def never_waiting() -> Iterator[None]:
    """A call that would have to fetch or load a model for another language raises `NotReadyError` instead."""
    token = _may_wait.set(False)
    try:
        yield
    finally:
        _may_wait.reset(token)


def obstacle_to(key: Hashable, load: Callable[[], object]) -> str:
    """Run `load` unless this process has done so under that key. Returns why it failed, or "" if it did not."""
    if (known := _outcome(key)) is not None:
        return known
    if not _may_wait.get():
        raise NotReadyError(partial(_attempt, key, load))
    return _attempt(key, load)


def _outcome(key: Hashable) -> str | None:
    if key in _ready:
        return ""
    message, retry_at = _failures.get(key, ("", 0))
    return message if time.monotonic() < retry_at else None


def _attempt(key: Hashable, load: Callable[[], object]) -> str:
    with _turns.setdefault(key, threading.Lock()):
        if (known := _outcome(key)) is not None:
            return known
        try:
            load()
        except Exception as error:
            if (message := describe(error)) is None:
                raise
            _failures[key] = message, time.monotonic() + _RETRY_SECONDS
            return message
        _ready.add(key)
        return ""
