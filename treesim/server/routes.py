"""A route for each job. Their docstrings are the OpenAPI descriptions."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from treesim.api import Model
from treesim.jobs.search.index import Index
from treesim.server import bodies, shapes
from treesim.server.lanes import Work
from treesim.server.replies import WORD_FILE
from treesim.server.service import Service
from treesim.server.uploads import compare_versions, verify_with_files
from treesim.workers.watch import begin

router = APIRouter(responses={status: {"model": shapes.Refusal} for status in (400, 401, 403, 413, 422, 429, 503)})


def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def _are_single(*arguments: Any) -> bool:
    return not any(isinstance(argument, list) for argument in arguments)


def _as_json(result: Any, **options: bool) -> Any:
    if isinstance(result, list):
        return [_as_json(item, **options) for item in result]
    return None if result is None else result.to_dict(**options)


def _as_page(result: Any) -> Any:
    begin("Laying out the result")
    return result.to_html()


def _as_numbers(scores: Any) -> list[float | None]:
    return [None if np.isnan(score) else score for score in np.atleast_1d(scores).tolist()]


@router.post("/v1/check", response_model=shapes.Verdict | list[shapes.Verdict])
async def check(request: Request, body: bodies.Check) -> Response:
    """Whether two texts mean the same. Two lists give a list."""
    work = Work(Model.check, (body.a, body.b), partial(_as_json, reasons=body.reasons), _are_single(body.a, body.b))
    return await _service(request).reply(request, body, work)


@router.post("/v1/score", response_model=list[float])
async def score(request: Request, body: bodies.Score) -> Response:
    """The similarity of each text with the one at the same position."""
    texts = body.texts_a, body.texts_b
    work = Work(Model.score, texts, _as_numbers, _are_single(*texts))
    return await _service(request).reply(request, body, work)


@router.post("/v1/grade", response_model=list[shapes.Graded])
async def grade(request: Request, body: bodies.Grade) -> Response:
    """Whether each answer is right."""

    def finish(grades: Any) -> Any:
        return _as_json(grades if isinstance(grades, list) else [grades], reasons=body.reasons)

    arguments = body.answers, body.references, body.questions
    work = Work(Model.grade, arguments, finish, _are_single(body.answers, body.questions))
    return await _service(request).reply(request, body, work)


@router.post("/v1/verify", response_model=shapes.Support | list[shapes.Support])
async def verify(request: Request, body: bodies.Verify) -> Response:
    """Whether an answer is supported by its sources, claim by claim. A list of answers gives a list."""
    arguments = body.answer, body.sources, body.question
    work = Work(Model.verify, arguments, _as_json, _are_single(body.answer, body.question))
    return await _service(request).reply(request, body, work)


@router.post("/v1/diff", response_model=shapes.Changes)
async def diff(request: Request, body: bodies.Diff) -> Response:
    """What changed in meaning between two versions of a text or a document."""
    return await _service(request).reply(request, body, Work(compare_versions, (body,), _as_json, is_long=True))


@router.post("/v1/redline", response_class=Response, responses={200: {"content": {WORD_FILE: {}}}})
async def redline(request: Request, body: bodies.Redline) -> Response:
    """The new version as a Word file with tracked changes."""
    service = _service(request)
    return await service.reply(request, body, Work(service.recent_diffs.redline, (body,), is_long=True))


@router.post("/v1/lookup", response_model=shapes.Hit | list[shapes.Hit | None] | None)
async def lookup(request: Request, body: bodies.Lookup) -> Response:
    """The entry of the index that means the same as the query, or null. A list of queries gives a list."""
    service = _service(request)
    work = Work(_lookup_in(service.index), (body.query,), _as_json, _are_single(body.query))
    return await service.reply(request, body, work)


@cache
def _lookup_in(index: Index) -> Callable[..., Any]:
    """Always the same function, by which a lane knows the requests that it can join."""
    return lambda _, query: index.lookup(query)


@router.post("/v1/index/search", response_model=list[shapes.Hit] | list[list[shapes.Hit]])
async def search(request: Request, body: bodies.Search) -> Response:
    """The most similar entries, best first. A list of queries gives a list for each."""

    def hits(index: Index) -> Any:
        ranked = partial(index.search, k=body.k, min_score=body.min_score)
        return _as_json(ranked(body.query) if isinstance(body.query, str) else list(map(ranked, body.query)))

    return await _with_index(request, body, hits, is_long=not _are_single(body.query))


@router.post("/v1/index/add", response_model=shapes.Added)
async def add(request: Request, body: bodies.Add) -> Response:
    """Add entries, or replace those with the same ids: all or none. They are on disk when the reply comes."""

    def added(index: Index) -> Any:
        ids = index.add(body.texts, body.ids, body.payloads)
        return {"ids": ids, "replaced": ids.replaced}

    return await _with_index(request, body, added, is_write=True)


@router.post("/v1/index/remove", response_model=shapes.Removed)
async def remove(request: Request, body: bodies.Remove) -> Response:
    """Remove entries, and say how many of them there were."""
    return await _with_index(request, body, lambda index: {"removed": index.remove(body.ids)}, is_write=True)


async def _with_index(
    request: Request, body: bodies.Body, job: Callable[[Index], Any], is_long: bool = False, is_write: bool = False
) -> Response:
    service = _service(request)
    is_long = is_long or is_write  # a write may wait for another writer
    work = Work(lambda _, index: job(index), (service.index,), is_long=is_long, is_write=is_write)
    return await service.reply(request, body, work)


@router.post("/pages/check", response_class=HTMLResponse)
async def check_page(request: Request, body: bodies.Pair) -> Response:
    """The page of `treesim check --html`."""
    return await _service(request).reply(request, body, Work(Model.check, (body.a, body.b), _as_page))


@router.post("/pages/verify", response_class=HTMLResponse)
async def verify_page(request: Request, body: bodies.OneAnswer) -> Response:
    """The page of `treesim verify --html`."""
    work = Work(verify_with_files, (body,), _as_page, is_long=bool(body.files))
    return await _service(request).reply(request, body, work)


@router.post("/pages/diff", response_class=HTMLResponse)
async def diff_page(request: Request, body: bodies.Diff) -> Response:
    """The page of `treesim diff --html`."""
    service = _service(request)
    work = Work(service.recent_diffs.compare_and_keep, (body,), _as_page, is_long=True)
    return await service.reply(request, body, work)
