"""`treesim serve`."""

import gc
import ipaddress
import math
import os
import signal
import socket
import sys
from argparse import Namespace
from contextlib import ExitStack

import uvicorn

from treesim.api import Model
from treesim.cli.index import open_index
from treesim.cli.shared import load_model
from treesim.cli.warming import SAMPLE, warm_up
from treesim.common.notices import hide_progress, notify
from treesim.config import environment
from treesim.errors import InputError
from treesim.server.app import build_app
from treesim.server.connections import impatient_connection
from treesim.server.notices import keep_warnings_for_replies
from treesim.server.policy import Access, Limits
from treesim.server.service import LONG_THREADS, Service
from treesim.storage.sentence_cache import RecentSentences

_BODY_MB, _UPLOAD_MB = 10, 100
_MOST_SHORT_THREADS = 4  # more would wait for each other's Python code
# A short request gives up the GIL hundreds of times, and waits this long for a busy thread to hand it back.
_SWITCH_SECONDS = 0.0002
_KEEP_ALIVE_SECONDS = 75  # longer than clients and proxies keep an idle connection


def run(args: Namespace) -> None:
    limits = _limits(args)
    if args.max_entries is not None and not args.index:
        raise InputError("--max-entries limits an index. Give --index FOLDER too.")
    hosts = frozenset(name.lower() for name in [args.host, *args.allow_host])
    access = Access(environment.api_key(), hosts, frozenset(origin.rstrip("/") for origin in args.allow_origin))
    hide_progress()
    with ExitStack() as stack:
        listener = stack.enter_context(_bound_socket(args.host, args.port, bool(access.key) or args.without_key))
        index = stack.enter_context(open_index(args, args.index)) if args.index else None
        models = _warm_models(args)
        if index is not None:
            index.search(SAMPLE[0])
        service = Service(models, index, limits)
        app = build_app(service, access)
        _settle_down()
        listener.listen()
        host, port = listener.getsockname()[:2]
        notify(f"Listening on http://{f'[{host}]' if ':' in host else host}:{port}")
        options = uvicorn.Config(
            app,
            http=impatient_connection(args.max_arrival),
            log_level="warning",
            lifespan="off",
            ws="none",
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        )
        server = uvicorn.Server(options)
        # uvicorn finishes the running requests, and then passes the signal on to this handler.
        signal.signal(signal.SIGTERM, server.handle_exit)
        server.run([listener])
    if service.is_busy:
        os._exit(0)  # nobody waits for that work, and an orderly exit would, or would crash in its compiled code


def _limits(args: Namespace) -> Limits:
    megabytes = (_BODY_MB, _UPLOAD_MB) if args.max_body_mb is None else (args.max_body_mb,) * 2
    if not all(0 < limit < math.inf for limit in (*megabytes, args.max_arrival, args.max_batch, args.max_queue)):
        raise InputError("--max-body-mb, --max-arrival, --max-batch and --max-queue must be above 0.")
    body_bytes, upload_bytes = (int(limit * 1e6) for limit in megabytes)
    return Limits(body_bytes, upload_bytes, args.max_batch, args.max_queue)


def _bound_socket(host: str, port: int, may_be_public: bool) -> socket.socket:
    """It does not listen yet. A wrong address should fail now, and not once the models are loaded."""
    if not 0 <= port < 1 << 16:
        raise InputError(f"--port must be from 0 to 65535, not {port}.")
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not (may_be_public or ipaddress.ip_address(address[0]).is_loopback):
            raise InputError(
                f"On {host}, other machines could call this server. Set TREESIM_API_KEY to a secret that they must "
                "send, or give --without-key."
            )
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except OSError as error:
        cause = f"Cannot listen on {host}, port {port} ({error.strerror})."
        raise InputError(f"{cause} Choose another --host or --port.") from error
    return listener


def _warm_models(args: Namespace) -> list[Model]:
    """One for each thread. They share their networks and parsers, and one cache."""
    args.model = args.model or "default"
    loaded = load_model(args).tools
    definition = loaded.settings, loaded.trees.corpus_statistics(), loaded.trees.tag_vectors
    cache = loaded.cache if args.cache else RecentSentences()
    count = LONG_THREADS + min(loaded.workers.count, _MOST_SHORT_THREADS)
    warm_up(Model(*definition, jobs=args.jobs, cluster=args.cluster, cache=False))
    return [Model(*definition, jobs=args.jobs, cluster=args.cluster, cache=cache) for _ in range(count)]


def _settle_down() -> None:
    keep_warnings_for_replies()
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.collect()
    gc.freeze()  # so that later collections pass over the models
