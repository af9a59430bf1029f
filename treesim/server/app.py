"""The application: its routes, behind the guards."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import HTMLResponse

from treesim import __version__
from treesim.server import reply_types
from treesim.server.front_page import front_page
from treesim.server.guards import AccessGuard, BodyLimit
from treesim.server.policy import Access
from treesim.server.replies import WARNINGS_HEADER, refusal
from treesim.server.routes import ROUTERS
from treesim.server.service import Service

_FAULTS_SHOWN = 4
_REFUSALS = 400, 401, 403, 413, 422, 429, 503


def build_app(service: Service, access: Access) -> FastAPI:
    limits = service.limits
    description = (
        f"A body may have {limits.body_bytes:,} bytes, or {limits.upload_bytes:,} with documents, and a list "
        f"{limits.batch:,} items. {limits.queue:,} requests may wait. Warnings are also in the header "
        f"{WARNINGS_HEADER}, as a JSON list."
    )
    # FastAPI's own pages of documentation load their scripts from elsewhere.
    app = FastAPI(title="treesim", version=__version__, description=description, docs_url=None, redoc_url=None)
    app.state.service = service
    for router in ROUTERS:
        app.include_router(router, responses={status: {"model": reply_types.Refusal} for status in _REFUSALS})
    page, policy = front_page(access, limits)

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def front() -> Response:
        return HTMLResponse(page, headers={"Content-Security-Policy": policy})

    @app.head("/health", include_in_schema=False)
    @app.get("/health", openapi_extra={"security": []})
    async def health() -> reply_types.Health:
        """The server does not listen until its models are warm."""
        return reply_types.Health(status="ok", version=__version__)

    @app.exception_handler(RequestValidationError)
    async def bad_body(_: Request, error: RequestValidationError) -> Response:
        faults = [f"{'.'.join(map(str, fault['loc']))[:100]}: {fault['msg']}" for fault in error.errors()]
        return refusal(422, f"{'; '.join(faults[:_FAULTS_SHOWN])}. /openapi.json describes each body.")

    # The last to be added is the first to see a request.
    app.add_middleware(BodyLimit, limits=limits)
    app.add_middleware(AccessGuard, access=access)
    if access.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=sorted(access.origins),
            allow_methods=["GET", "HEAD", "POST"],
            allow_headers=["Authorization"],
            expose_headers=[WARNINGS_HEADER, "Retry-After"],
        )
    if access.key:
        schema = app.openapi()  # which the application keeps
        schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"key": []}]
    return app
