"""The page for people: one file, which asks for nothing but this server's routes."""

import hashlib
from base64 import b64encode

from markupsafe import Markup

from treesim.results.pages import render
from treesim.server.policy import Access, Limits

_BASE64_SHARE = 3 / 4  # of a body, that is its files' own bytes


def front_page(access: Access, limits: Limits) -> tuple[str, str]:
    """The page and its content security policy. Results are shown inside it, so no script but its own may run."""
    script = render("server.js")
    page = render(
        "server.html",
        script=Markup(script),
        needs_key=bool(access.key),
        file_bytes=int(limits.upload_bytes * _BASE64_SHARE),
    )
    script_hash = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return page, (
        f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{script_hash}'; img-src data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
