"""Following and stopping work from another thread. Where nobody watches, the calls in the work do nothing."""

from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


class Cancelled(BaseException):
    """Nobody waits for the result. It is no `Exception`, so it passes handlers that turn failures into messages."""


@dataclass
class Watch:
    step: str = ""
    share: float | None = None  # of the step that is done, if it can be counted
    is_cancelled: bool = False
    is_counting: bool = False  # a loop reports its share, so those inside it do not


_current: ContextVar[Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watched_by(watch: Watch) -> Iterator[None]:
    token = _current.set(watch)
    try:
        yield
    finally:
        _current.reset(token)


def is_watched() -> bool:
    return _current.get() is not None


def checkpoint() -> None:
    """Stop here if the work was cancelled. It is cheap enough for an inner loop."""
    if (watch := _current.get()) and watch.is_cancelled:
        raise Cancelled


def begin(step: str) -> None:
    """Name what the work does from now on, in words for its user."""
    checkpoint()
    if (watch := _current.get()) and not watch.is_counting:
        watch.step, watch.share = step, None


def tracked(items: Iterable[T], step: str = "", total: int | None = None) -> Iterator[T]:
    """The items of a loop that reports its share done, and can stop at each. Without `step`, the last name stays."""
    if step:
        begin(step)
    if total is None and isinstance(items, Sized):
        total = len(items)
    watch = _current.get()
    if not (watch and total) or watch.is_counting:
        for item in items:
            checkpoint()
            yield item
        return
    watch.is_counting, watch.share = True, 0.0
    try:
        for done, item in enumerate(items, 1):
            checkpoint()
            yield item
            watch.share = min(done / total, 1.0)
    finally:
        watch.is_counting = False
