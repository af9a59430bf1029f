"""What a request has to pass before it is parsed."""

import secrets
from urllib.parse import urlsplit

from fastapi import Request, Response
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from treesim.server.policy import Access
from treesim.server.replies import refusal


class Doorkeeper:
    """Checks the host, the origin and the key."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._objection(Request(scope)) or self._app)(scope, receive, send)

    def _objection(self, request: Request) -> Response | None:
        access, host, origin = self._access, request.headers.get("host", ""), request.headers.get("origin")
        if not access.knows_host(_name_in(host)):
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
    """Stops reading at the limit, whether or not the body's length was declared."""

    def __init__(self, app: ASGIApp, most_bytes: int) -> None:
        self._app, self._most_bytes = app, most_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            body = await self._read(Request(scope, receive))
        except ClientDisconnect:
            return
        if body is None:
            cause = f"The body is over {self._most_bytes:,} bytes. Send less at once, or raise --max-body-mb."
            await refusal(413, cause)(scope, receive, send)
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, replay, send)

    async def _read(self, request: Request) -> bytes | None:
        if int(request.headers.get("content-length", 0)) > self._most_bytes:
            return None
        body = bytearray()
        async for piece in request.stream():
            body += piece
            if len(body) > self._most_bytes:
                return None
        return bytes(body)
