"""From a request's body to work in a lane, and back to a reply."""

import asyncio
import sqlite3
import traceback
from collections.abc import Sequence

from fastapi import HTTPException, Request, Response

from treesim.api import Model
from treesim.errors import InputError, describe
from treesim.jobs.search.index import Index
from treesim.messages import notify
from treesim.server.bodies import Body
from treesim.server.lanes import Lane, OverloadedError, Work
from treesim.server.policy import Limits
from treesim.server.replies import refusal, result_reply

LONG_THREADS = 2
_SHORT_BYTES, _SHORT_ITEMS = 4000, 16


class Service:
    """Long requests have a lane of their own, so that short ones never wait behind them."""

    def __init__(self, models: Sequence[Model], index: Index | None, limits: Limits) -> None:
        self._index, self.limits = index, limits
        self._long, self._short = Lane(models[:LONG_THREADS], limits.queue), Lane(models[LONG_THREADS:], limits.queue)

    @property
    def index(self) -> Index:
        if self._index is None:
            raise HTTPException(404, "This server has no index. Start it with --index FOLDER.")
        return self._index

    async def reply(self, request: Request, body: Body, work: Work, is_long: bool = False) -> Response:
        if body.size > self.limits.batch:
            cause = f"A list has {body.size:,} items, and the limit is {self.limits.batch:,}."
            return refusal(422, f"{cause} Send several requests, or raise --max-batch.")
        is_long = is_long or body.size > _SHORT_ITEMS or len(await request.body()) > _SHORT_BYTES
        try:
            outcome = await asyncio.wrap_future((self._long if is_long else self._short).submit(work))
        except Exception as error:
            return _failure(error)
        return result_reply(*outcome)


def _failure(error: Exception) -> Response:
    if isinstance(error, OverloadedError):
        return refusal(429, str(error), {"Retry-After": "1"})
    if isinstance(error, InputError) and not isinstance(error.__cause__, sqlite3.Error):
        return refusal(422, str(error))
    if cause := describe(error):
        notify(f"error: {cause}")
        return refusal(503, cause)
    # Without its message, which may quote a text.
    notify(f"A request failed with {type(error).__name__}:\n{''.join(traceback.format_tb(error.__traceback__))}")
    return refusal(500, "This is a fault in treesim. The server's log says where it happened.")
