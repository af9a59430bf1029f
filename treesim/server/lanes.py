"""Threads that work through a queue of requests, and join those for single items into one call."""

import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from treesim.api import Model
from treesim.errors import FileNameWarning

_MOST_JOINED = 32
_warnings_of_call: ContextVar[list[str]] = ContextVar("warnings")


class OverloadedError(Exception):
    """The queue is full."""


class Outcome(NamedTuple):
    result: Any
    warnings: list[str]


@dataclass(eq=False)
class Work:
    job: Callable[..., Any]  # takes a model and the arguments
    arguments: tuple[Any, ...]
    finish: Callable[[Any], Any]  # from the job's result to the reply's content
    is_joinable: bool = False  # each argument is one item, and the job takes lists of them too
    outcome: Future[Outcome] = field(default_factory=Future)


def keep_warnings_for_replies() -> None:
    """For a process of our own. Warnings quote texts, so none is printed."""
    warnings.simplefilter("always", UserWarning)
    warnings.simplefilter("ignore", FileNameWarning)  # it would tell a client which files exist here

    def keep(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        if issubclass(category, UserWarning):
            _warnings_of_call.get([]).append(str(message))

    warnings.showwarning = keep


@contextmanager
def _warnings_kept() -> Iterator[list[str]]:
    token = _warnings_of_call.set([])
    try:
        yield _warnings_of_call.get()
    finally:
        _warnings_of_call.reset(token)


class Lane:
    """One thread for each model. None waits for a batch to fill: it takes what arrived while it was busy."""

    def __init__(self, models: Sequence[Model], most_waiting: int) -> None:
        self._waiting, self._most_waiting = deque[Work](), most_waiting
        self._change = threading.Condition()
        for model in models:
            threading.Thread(target=self._work_on, args=(model,), daemon=True).start()

    def submit(self, work: Work) -> Future[Outcome]:
        with self._change:
            if len(self._waiting) >= self._most_waiting:
                raise OverloadedError(f"The queue is full: {self._most_waiting} requests are waiting. Try again soon.")
            self._waiting.append(work)
            self._change.notify()
        return work.outcome

    def _work_on(self, model: Model) -> None:
        while True:
            _answer(model, self._next_batch())

    def _next_batch(self) -> list[Work]:
        with self._change:
            self._change.wait_for(lambda: self._waiting)
            first = self._waiting[0]
            alike = [work for work in self._waiting if work.is_joinable and work.job == first.job]
            batch = alike[:_MOST_JOINED] if first.is_joinable else [first]
            for work in batch:
                self._waiting.remove(work)
        return [work for work in batch if work.outcome.set_running_or_notify_cancel()]


def _answer(model: Model, batch: Sequence[Work]) -> None:
    results = _joined_results(model, batch) if len(batch) > 1 else None
    for place, work in enumerate(batch):
        try:
            with _warnings_kept() as said:
                content = work.finish(work.job(model, *work.arguments) if results is None else results[place])
            work.outcome.set_result(Outcome(content, list(dict.fromkeys(said))))
        except BaseException as error:  # a panic in a compiled library is no Exception, and must not end the thread
            work.outcome.set_exception(error if isinstance(error, Exception) else RuntimeError(error))


def _joined_results(model: Model, batch: Sequence[Work]) -> Sequence[Any] | None:
    """None after an error or a warning. Each request is then run alone, mostly from the cache, to see whose it was."""
    with suppress(BaseException), _warnings_kept() as said:
        results = batch[0].job(model, *map(list, zip(*(work.arguments for work in batch))))
        return None if said else list(results)
    return None
