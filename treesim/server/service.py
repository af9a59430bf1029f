"""From a request's body to work in a lane, and back to a reply."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence

from fastapi import HTTPException, Request, Response
from fastapi.responses import StreamingResponse

from treesim.api import Model
from treesim.errors import NotReadyError
from treesim.jobs.search.index import Index
from treesim.server import replies
from treesim.server.bodies import Body
from treesim.server.lanes import Lane, Outcome, Work
from treesim.server.policy import Limits
from treesim.server.uploads import RecentDiffs
from treesim.workers.watch import Watch, watched_by

LONG_THREADS = 2
_SHORT_BYTES, _SHORT_ITEMS = 4000, 16
_SECONDS_BETWEEN_REPORTS = 0.25
_CLIENT_LEFT = 499  # nobody reads it


class Service:
    """Long requests have a lane of their own, and so have downloads, so that short ones never wait behind them."""

    def __init__(self, models: Sequence[Model], index: Index | None, limits: Limits) -> None:
        self._index, self.limits, self.recent_diffs = index, limits, RecentDiffs()
        self._long, self._short = Lane(models[:LONG_THREADS], limits.queue), Lane(models[LONG_THREADS:], limits.queue)
        self._fetching = Lane(models[:1], limits.queue, may_fetch=True)

    @property
    def index(self) -> Index:
        if self._index is None:
            raise HTTPException(404, "This server has no index. Start it with --index FOLDER.")
        return self._index

    @property
    def is_busy(self) -> bool:
        return any(lane.is_busy for lane in (self._long, self._short, self._fetching))

    async def reply(self, request: Request, body: Body, work: Work) -> Response:
        if body.size > self.limits.batch:
            cause = f"A list has {body.size:,} items, and the limit is {self.limits.batch:,}."
            return replies.refusal(422, f"{cause} Send several requests, or raise --max-batch.")
        is_large = len(await request.body()) > _SHORT_BYTES
        work.is_long = work.is_long or is_large or body.size > _SHORT_ITEMS
        work.is_joinable = work.is_joinable and not is_large  # joined work cannot be stopped for one client
        if replies.EVENTS in request.headers.get("accept", "") and not work.is_write:
            # Starlette stops the stream when the client leaves. The header keeps nginx from holding its lines back.
            headers = {"X-Accel-Buffering": "no", "Cache-Control": "no-store"}
            return StreamingResponse(self._events(work, body), headers=headers, media_type=replies.EVENTS)
        working = asyncio.create_task(self._outcome(work))
        departure = asyncio.ensure_future(request.receive())  # after the body, the only message left
        if not work.is_write:
            departure.add_done_callback(lambda _: working.cancel())
        await asyncio.wait([working])
        departure.cancel()
        if working.cancelled():
            return Response(status_code=_CLIENT_LEFT)
        if error := working.exception():
            return replies.failure_reply(error)
        return replies.result_reply(working.result(), body)

    async def _events(self, work: Work, body: Body) -> AsyncIterator[bytes]:
        working = asyncio.create_task(self._outcome(work))
        try:
            while not (await asyncio.wait([working], timeout=_SECONDS_BETWEEN_REPORTS))[0]:
                yield replies.progress_event(work.watch)
        finally:
            working.cancel()
        error = working.exception()
        yield replies.failure_event(error, body) if error else replies.result_event(working.result(), body)

    async def _outcome(self, work: Work) -> Outcome:
        while True:
            try:
                return await _through(self._long if work.is_long else self._short, work)
            except NotReadyError as error:
                work.watch.step, work.watch.share = (
                    "Getting the models for this language, which takes minutes once",
                    None,
                )
                await _through(self._fetching, Work(_prepare, (error.prepare,)))


async def _through(lane: Lane, work: Work) -> Outcome:
    try:
        return await asyncio.wrap_future(lane.submit(work))
    except asyncio.CancelledError:
        lane.withdraw(work)
        raise


def _prepare(_: Model, prepare: Callable[[], object]) -> None:
    with watched_by(Watch()):  # it serves later requests too, so the one that asked cannot stop it
        prepare()
