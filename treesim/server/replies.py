"""HTTP responses for results and refusals, and the lines of a reply that reports its progress."""

import json
import sqlite3
import traceback
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

from fastapi import Response

from treesim.common.notices import notify
from treesim.errors import InputError, describe
from treesim.results.pages import with_warnings
from treesim.server.bodies import Body
from treesim.server.lanes import Outcome, OverloadedError
from treesim.server.plain_messages import without_technical_advice
from treesim.workers.watch import Watch

WARNINGS_HEADER = "Treesim-Warnings"
EVENTS = "application/x-ndjson"
WORD_FILE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
RETRY_SOON = {"Retry-After": "1"}


def json_reply(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(_json(content), status, headers, "application/json")


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    return json_reply({"detail": cause}, status, headers)


def failure_reply(error: BaseException) -> Response:
    status, cause = _status_and_cause(error)
    return refusal(status, cause, RETRY_SOON if status == 429 else None)


def result_reply(outcome: Outcome, body: Body) -> Response:
    """Warnings are in a header as well, since a Word file, a number or `null` has no place for them."""
    headers = {WARNINGS_HEADER: json.dumps(outcome.warnings)} if outcome.warnings else {}
    content = _content(outcome, body)
    if outcome.failures:
        return json_reply(_partial(outcome, content), 503, headers)
    if isinstance(content, str):
        return Response(content.encode(errors="replace"), 200, headers, "text/html")
    if isinstance(content, bytes):
        return Response(content, 200, headers, WORD_FILE)
    return json_reply(content, 200, headers)


def progress_event(watch: Watch) -> bytes:
    return _line(step=watch.step, share=watch.share)


def failure_event(error: BaseException, body: Body) -> bytes:
    status, cause = _status_and_cause(error)
    return _line(status=status, detail=cause, message=without_technical_advice(cause, body.file_names))


def result_event(outcome: Outcome, body: Body) -> bytes:
    content = _content(outcome, body)
    if outcome.failures:
        return _line(status=503, **_partial(outcome, content))
    result = b64encode(content).decode() if isinstance(content, bytes) else content
    return _line(status=200, result=result, warnings=outcome.warnings)


def _content(outcome: Outcome, body: Body) -> Any:
    """The result with its warnings in it. A text is a page."""
    result, warnings = outcome.result, outcome.warnings
    if isinstance(result, str):
        plain = (without_technical_advice(warning, body.file_names) or warning for warning in warnings)
        return with_warnings(result, plain)
    for item in result if isinstance(result, list) else [result]:
        if warnings and isinstance(item, dict):
            item["warnings"] = warnings
    return result


def _partial(outcome: Outcome, results: Any) -> dict[str, Any]:
    cause = " ".join(dict.fromkeys(outcome.failures.values()))
    notify(f"error: {cause}")
    return {"detail": cause, "results": results, "failed": sorted(outcome.failures)}


def _status_and_cause(error: BaseException) -> tuple[int, str]:
    if isinstance(error, OverloadedError):
        return 429, str(error)
    if isinstance(error, InputError) and not isinstance(error.__cause__, sqlite3.Error):
        return 422, str(error)
    if cause := describe(error):
        notify(f"error: {cause}")
        return 503, cause
    # Without its message, which may quote a text.
    notify(f"A request failed with {type(error).__name__}:\n{''.join(traceback.format_tb(error.__traceback__))}")
    return 500, "This is a fault in treesim. The server's log says where it happened."


def _line(**fields: Any) -> bytes:
    return _json(fields) + b"\n"


def _json(content: Any) -> bytes:
    return json.dumps(content, ensure_ascii=False).encode(errors="backslashreplace")
