"""Results as pages, which the front page shows."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from treesim.api import Model
from treesim.server import bodies
from treesim.server.lanes import Work
from treesim.server.routes.common import service_of
from treesim.server.uploads import verify_with_files
from treesim.workers.watch import begin

router = APIRouter()


def _as_page(result: Any) -> Any:
    begin("Laying out the result")
    return result.to_html()


@router.post("/pages/check", response_class=HTMLResponse)
async def check_page(request: Request, body: bodies.Pair) -> Response:
    """The page of `treesim check --html`."""
    return await service_of(request).reply(request, body, Work(Model.check, (body.a, body.b), _as_page))


@router.post("/pages/verify", response_class=HTMLResponse)
async def verify_page(request: Request, body: bodies.OneAnswer) -> Response:
    """The page of `treesim verify --html`."""
    work = Work(verify_with_files, (body,), _as_page, is_long=bool(body.files))
    return await service_of(request).reply(request, body, work)


@router.post("/pages/diff", response_class=HTMLResponse)
async def diff_page(request: Request, body: bodies.Diff) -> Response:
    """The page of `treesim diff --html`."""
    service = service_of(request)
    work = Work(service.recent_diffs.compare_and_keep, (body,), _as_page, is_long=True)
    return await service.reply(request, body, work)
