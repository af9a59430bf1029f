"""A route for each job of a model."""

from functools import partial
from typing import Any

import numpy as np
from fastapi import APIRouter, Request, Response

from treesim.api import Model
from treesim.server import bodies, reply_types
from treesim.server.lanes import Work
from treesim.server.replies import WORD_FILE
from treesim.server.routes.common import are_single, as_json, service_of
from treesim.server.uploads import compare_versions

router = APIRouter()


def _as_numbers(scores: Any) -> list[float | None]:
    return [None if np.isnan(score) else score for score in np.atleast_1d(scores).tolist()]


@router.post("/v1/check", response_model=reply_types.Verdict | list[reply_types.Verdict])
async def check(request: Request, body: bodies.Check) -> Response:
    """Whether two texts mean the same. Two lists give a list."""
    work = Work(Model.check, (body.a, body.b), partial(as_json, reasons=body.reasons), are_single(body.a, body.b))
    return await service_of(request).reply(request, body, work)


@router.post("/v1/score", response_model=list[float])
async def score(request: Request, body: bodies.Score) -> Response:
    """The similarity of each text with the one at the same position."""
    texts = body.texts_a, body.texts_b
    work = Work(Model.score, texts, _as_numbers, are_single(*texts))
    return await service_of(request).reply(request, body, work)


@router.post("/v1/grade", response_model=list[reply_types.Graded])
async def grade(request: Request, body: bodies.Grade) -> Response:
    """Whether each answer is right."""

    def finish(grades: Any) -> Any:
        return as_json(grades if isinstance(grades, list) else [grades], reasons=body.reasons)

    arguments = body.answers, body.references, body.questions
    work = Work(Model.grade, arguments, finish, are_single(body.answers, body.questions))
    return await service_of(request).reply(request, body, work)


@router.post("/v1/verify", response_model=reply_types.Support | list[reply_types.Support])
async def verify(request: Request, body: bodies.Verify) -> Response:
    """Whether an answer is supported by its sources, claim by claim. A list of answers gives a list."""
    arguments = body.answer, body.sources, body.question
    work = Work(Model.verify, arguments, as_json, are_single(body.answer))
    return await service_of(request).reply(request, body, work)


@router.post("/v1/diff", response_model=reply_types.Changes)
async def diff(request: Request, body: bodies.Diff) -> Response:
    """What changed in meaning between two versions of a text or a document."""
    return await service_of(request).reply(request, body, Work(compare_versions, (body,), as_json, is_long=True))


@router.post("/v1/redline", response_class=Response, responses={200: {"content": {WORD_FILE: {}}}})
async def redline(request: Request, body: bodies.Redline) -> Response:
    """The new version as a Word file with tracked changes."""
    service = service_of(request)
    return await service.reply(request, body, Work(service.recent_diffs.redline, (body,), is_long=True))
