"""The routes of the index. Each works within one namespace, and none tells what others there are."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response

from treesim.api import Model
from treesim.jobs.search.index import Index
from treesim.server import bodies, reply_types
from treesim.server.lanes import Work
from treesim.server.routes.common import are_single, as_json, service_of

router = APIRouter()


@dataclass(frozen=True)
class _Asking:
    """A lane joins the requests whose jobs are equal, so only those of one namespace."""

    method: Callable[..., Any]
    namespace: str

    def __call__(self, _: Model, query: bodies.Texts) -> Any:
        return self.method(query, namespace=self.namespace)


@router.post("/v1/lookup", response_model=reply_types.Hit | list[reply_types.Hit | None] | None)
async def lookup(request: Request, body: bodies.Lookup) -> Response:
    """The entry whose answer serves the query, or null. A list of queries gives a list."""
    return await _ask(request, body, service_of(request).index.lookup)


@router.post("/v1/index/nearest", response_model=reply_types.Nearest | list[reply_types.Nearest | None] | None)
async def nearest(request: Request, body: bodies.Lookup) -> Response:
    """The entry that fits the query best, hit or not, with the reason for a miss. A list of queries gives a list."""
    return await _ask(request, body, service_of(request).index.nearest)


async def _ask(request: Request, body: bodies.Lookup, method: Callable[..., Any]) -> Response:
    work = Work(_Asking(method, body.namespace), (body.query,), as_json, are_single(body.query))
    return await service_of(request).reply(request, body, work)


@router.post("/v1/index/search", response_model=list[reply_types.Hit] | list[list[reply_types.Hit]])
async def search(request: Request, body: bodies.Search) -> Response:
    """The most similar entries, best first. A list of queries gives a list for each."""

    def hits(index: Index) -> Any:
        ranked = partial(index.search, k=body.k, min_score=body.min_score, namespace=body.namespace)
        return as_json(ranked(body.query) if isinstance(body.query, str) else list(map(ranked, body.query)))

    return await _with_index(request, body, hits, is_long=not are_single(body.query))


@router.post("/v1/index/add", response_model=reply_types.Added)
async def add(request: Request, body: bodies.Add) -> Response:
    """Add entries, or replace those with the same ids: all or none. They are on disk when the reply comes."""

    def added(index: Index) -> Any:
        ids = index.add(body.texts, body.ids, body.payloads, namespace=body.namespace, ttl=body.ttl)
        return {"ids": ids, "replaced": ids.replaced}

    return await _with_index(request, body, added, is_write=True)


@router.post("/v1/index/remove", response_model=reply_types.Removed)
async def remove(request: Request, body: bodies.Remove) -> Response:
    """Remove entries, and say how many of them there were."""
    return await _with_index(
        request, body, lambda index: {"removed": index.remove(body.ids, namespace=body.namespace)}, is_write=True
    )


@router.post("/v1/index/clear", response_model=reply_types.Removed)
async def clear(request: Request, body: bodies.Clear) -> Response:
    """Remove every entry of a namespace, and say how many there were."""
    return await _with_index(request, body, lambda index: {"removed": index.clear(body.namespace)}, is_write=True)


async def _with_index(
    request: Request, body: bodies.Body, job: Callable[[Index], Any], is_long: bool = False, is_write: bool = False
) -> Response:
    service = service_of(request)
    is_long = is_long or is_write  # a write may wait for another writer
    work = Work(lambda _, index: job(index), (service.index,), is_long=is_long, is_write=is_write)
    return await service.reply(request, body, work)
