"""HTTP responses for results and refusals."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import Response

WARNINGS_HEADER = "Treesim-Warnings"


def json_reply(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    body = json.dumps(content, ensure_ascii=False).encode(errors="backslashreplace")
    return Response(body, status, headers, "application/json")


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    return json_reply({"detail": cause}, status, headers)


def result_reply(result: Any, warnings: Sequence[str]) -> Response:
    """A text is a page. Warnings are in a header as well, since a page, a number or `null` has no place for them."""
    headers = {WARNINGS_HEADER: json.dumps(warnings)} if warnings else {}
    if isinstance(result, str):
        return Response(result.encode(errors="replace"), 200, headers, "text/html")
    for item in result if isinstance(result, list) else [result]:
        if warnings and isinstance(item, dict):
            item["warnings"] = warnings
    return json_reply(result, 200, headers)
