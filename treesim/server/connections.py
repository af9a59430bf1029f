"""Connections that close when their client stalls, which uvicorn's own never do."""

import asyncio

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

_LEAST_BYTES_A_SECOND = 1000  # so that a trickle counts as a stall
_PATIENCE_AT_SHUTDOWN = 2


def impatient_connection(seconds: float) -> type[asyncio.Protocol]:
    return type("Connection", (_Connection,), {"patience": seconds})


class _Connection(H11Protocol):
    """Each second spent waiting for the client to send or to read uses up patience, and bytes that move restore it."""

    patience: float

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._seconds_left, self._received, self._unsent = self.patience, 0, 0
        self._next_review = self.loop.call_later(1, self._review)

    def connection_lost(self, exc: Exception | None) -> None:
        self._next_review.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        super().data_received(data)

    def on_response_complete(self) -> None:
        self._seconds_left = self.patience
        super().on_response_complete()

    def shutdown(self) -> None:
        self.patience = min(self.patience, _PATIENCE_AT_SHUTDOWN)
        super().shutdown()

    def _review(self) -> None:
        unsent = self.transport.get_write_buffer_size()
        moved = self._received + abs(unsent - self._unsent)
        self._received, self._unsent = 0, unsent
        if unsent or self._is_receiving():
            self._seconds_left = min(self.patience, self._seconds_left - 1 + moved / _LEAST_BYTES_A_SECOND)
        else:
            self._seconds_left = self.patience
        if self._seconds_left < 0:
            self.transport.abort()
        else:
            self._next_review = self.loop.call_later(1, self._review)

    def _is_receiving(self) -> bool:
        is_kept_alive = self.timeout_keep_alive_task is not None  # between requests, under uvicorn's own timer
        return self.conn.their_state is h11.SEND_BODY or (self.conn.their_state is h11.IDLE and not is_kept_alive)
