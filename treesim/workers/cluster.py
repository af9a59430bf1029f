"""A joblib back end on a Dask cluster.

joblib's own waits for ever when Dask gives up on a task, and runs on the client if the cluster has one thread.
"""

import os
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import cache
from typing import Any

from joblib import ParallelBackendBase

from treesim.config import environment
from treesim.errors import InputError, UnavailableError, WorkerLostError

_CONNECTING = threading.Lock()


class Backend(ParallelBackendBase):  # type: ignore[misc]
    """It blocks on each result, where joblib's callbacks would poll a hundred times a second for every shard."""

    def __init__(self, address: str) -> None:
        super().__init__(nesting_level=0)
        self._address, self._futures = address, list[Any]()

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(2, slots(self._address))  # with 1, joblib would do the work itself

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Any:
        client = _client(self._address)
        future = client.submit(func, pure=False)
        future.add_done_callback(callback)
        self._futures.append(future)
        return future

    def retrieve_result(self, future: Any, timeout: float | None = None) -> Any:
        from distributed import KilledWorker

        try:
            return future.result(timeout)
        except KilledWorker as error:
            raise WorkerLostError(
                "it killed every worker that tried it, so Dask gave up. If they ran out of memory, give them more "
                "or lower TREESIM_SHARD_PAIRS."
            ) from error
        except CancelledError as error:
            raise WorkerLostError(f"the cluster at {self._address} went away. Start it and run again.") from error
        finally:
            future.release()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        _client(self._address).cancel(self._futures)


def slots(address: str) -> int:
    return max(1, sum(_client(address).nthreads().values()))


def _client(address: str) -> Any:
    with _CONNECTING:
        if (client := _connected(address, os.getpid())).status != "running":
            _connected.cache_clear()
            client = _connected(address, os.getpid())
        return client


@cache
def _connected(address: str, _process: int) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('A cluster needs Dask: pip install ".[cluster]" in the treesim checkout.') from error
    # Shards are meant to be large, and travel with their task so that Dask can send them again.
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        client = Client(address, timeout=environment.timeout(), set_as_default=False)
    except (OSError, ValueError) as error:
        raise UnavailableError(f"No Dask scheduler answers at {address}. Start `dask scheduler` there.") from error
    try:
        client.wait_for_workers(1, timeout=environment.timeout())
    except TimeoutError as error:
        client.close()
        raise UnavailableError(f"The cluster has no workers. Start `dask worker {address}`.") from error
    return client
