"""What a request has to pass before it is parsed."""

import secrets
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from treesim.results.pages import render
from treesim.server.policy import Access, Limits
from treesim.server.replies import RETRY_SOON, refusal

_FULL_BODIES_AT_ONCE = 4
_SMALL_BYTES = 1 << 16  # such a body is taken however much the others hold


class AccessGuard:
    """Checks the host, the origin and the key."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._objection(Request(scope)) or self._app)(scope, receive, send)

    def _objection(self, request: Request) -> Response | None:
        access, host, origin = self._access, request.headers.get("host", ""), request.headers.get("origin")
        if not access.knows_host(_name_in(host)):
            if "text/html" in request.headers.get("accept", ""):
                return HTMLResponse(render("unknown_host.html", name=_name_in(host)[:80]), 400)
            return refusal(400, f"This server does not answer for the host {host!r:.80}. --allow-host admits one.")
        if origin is not None and origin not in (f"http://{host}", f"https://{host}", *access.origins):
            return refusal(403, f"Pages of {origin!r:.80} may not call this server. --allow-origin admits them.")
        scheme, _, key = request.headers.get("authorization", "").partition(" ")
        has_key = scheme.lower() == "bearer" and secrets.compare_digest(key.encode("latin-1"), access.key.encode())
        if access.key and request.method == "POST" and not has_key:  # every job is a POST
            cause = "The key is missing or wrong. Send the header `Authorization: Bearer <TREESIM_API_KEY>`."
            return refusal(401, cause, {"WWW-Authenticate": "Bearer"})
        return None


def _name_in(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


class BodyLimit:
    """Stops reading at the limit, whether or not the body's length was declared, and when all bodies hold too much."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits = app, limits
        self._room = max(_FULL_BODIES_AT_ONCE * limits.upload_bytes, limits.queue * _SMALL_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        body = bytearray()
        try:
            objection = await self._read(Request(scope, receive), body)
            unread: list[Message] = [] if objection else [{"type": "http.request", "body": body}]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            await (objection or self._app)(scope, replay, send)
        except ClientDisconnect:
            return
        finally:
            self._room += len(body)

    async def _read(self, request: Request, body: bytearray) -> Response | None:
        most_bytes = self._limits.bytes_for(request.scope["path"])
        if int(request.headers.get("content-length", 0)) > most_bytes:
            return _too_large(most_bytes)
        async for piece in request.stream():
            body += piece
            self._room -= len(piece)
            if len(body) > most_bytes:
                return _too_large(most_bytes)
            if self._room < 0 and len(body) > _SMALL_BYTES:
                return refusal(429, "The server holds too many large requests. Try again soon.", RETRY_SOON)
        return None


def _too_large(most_bytes: int) -> Response:
    return refusal(413, f"The body is over {most_bytes:,} bytes. Send less at once, or raise --max-body-mb.")
