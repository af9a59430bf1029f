"""Threads that work through a queue of requests, and join those for single items into one call."""

import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from treesim.analysis.waiting import never_waiting
from treesim.api import Model
from treesim.errors import PartialResultsError
from treesim.server.notices import warnings_kept
from treesim.workers.watch import Watch, begin, watched_by

_MOST_JOINED = 32


class OverloadedError(Exception):
    """The queue is full."""


class Outcome(NamedTuple):
    result: Any
    warnings: list[str]
    failures: Mapping[int, str]  # of the rows of a list


@dataclass(eq=False)
class Work:
    job: Callable[..., Any]  # takes a model and the arguments
    arguments: tuple[Any, ...]
    finish: Callable[[Any], Any] = lambda result: result  # from the job's result to the reply's content
    is_joinable: bool = False  # each argument is one item, and the job takes lists of them too
    is_long: bool = False
    is_write: bool = False  # it is done even if its client leaves
    watch: Watch = field(default_factory=Watch)
    outcome: Future[Outcome] = field(init=False)


class Lane:
    """One thread for each model. None waits for a batch to fill: it takes what arrived while it was busy."""

    def __init__(self, models: Sequence[Model], most_waiting: int, may_fetch: bool = False) -> None:
        self._waiting, self._most_waiting = deque[Work](), most_waiting
        self._change, self._may_fetch = threading.Condition(), may_fetch
        self._running = set[Future[Outcome]]()
        for model in models:
            threading.Thread(target=self._work_on, args=(model,), daemon=True).start()

    @property
    def is_busy(self) -> bool:
        return bool(self._running)

    def submit(self, work: Work) -> Future[Outcome]:
        work.outcome, work.watch.step, work.watch.share = Future(), "Waiting for its turn", None
        with self._change:
            if len(self._waiting) >= self._most_waiting:
                raise OverloadedError(f"The queue is full: {self._most_waiting} requests are waiting. Try again soon.")
            self._waiting.append(work)
            self._change.notify()
        return work.outcome

    def withdraw(self, work: Work) -> None:
        """Free its place in the queue, or stop it at its next checkpoint."""
        work.watch.is_cancelled = True
        with self._change, suppress(ValueError):
            self._waiting.remove(work)

    def _work_on(self, model: Model) -> None:
        with nullcontext() if self._may_fetch else never_waiting():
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
                self._running.add(work.outcome)
                work.outcome.add_done_callback(self._running.discard)
        return [work for work in batch if work.outcome.set_running_or_notify_cancel()]


def _answer(model: Model, batch: Sequence[Work]) -> None:
    results = _joined_results(model, batch) if len(batch) > 1 else None
    for place, work in enumerate(batch):
        try:
            with warnings_kept() as said, watched_by(work.watch):
                begin("Comparing")
                result, failures = _result_alone(model, work) if results is None else (results[place], {})
                content = work.finish(result)
            work.outcome.set_result(Outcome(content, list(dict.fromkeys(said)), failures))
        except BaseException as error:  # a panic in a compiled library is no Exception, and must not end the thread
            work.outcome.set_exception(error if isinstance(error, Exception) else RuntimeError(error))


def _result_alone(model: Model, work: Work) -> tuple[Any, Mapping[int, str]]:
    try:
        return work.job(model, *work.arguments), {}
    except PartialResultsError as error:
        if not isinstance(work.arguments[0], list):
            raise
        return error.results, error.failures


def _joined_results(model: Model, batch: Sequence[Work]) -> Sequence[Any] | None:
    """None after an error or a warning. Each request is then run alone, mostly from the cache, to see whose it was."""
    with suppress(BaseException), warnings_kept() as said:
        results = batch[0].job(model, *map(list, zip(*(work.arguments for work in batch))))
        return None if said else list(results)
    return None
