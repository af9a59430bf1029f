"""The jobs on files that come in a request. Neither their content nor their names reach the disk or the log."""

import hashlib
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from treesim.api import Model
from treesim.documents.document import Document
from treesim.documents.loading import document_of
from treesim.documents.strings import DocumentText
from treesim.jobs.diff.comparing import compare_documents
from treesim.jobs.diff.result import Diff
from treesim.results.support import Support
from treesim.server import bodies
from treesim.server.notices import notices_as_warnings
from treesim.storage.decoding import decode, format_suffix
from treesim.workers.watch import begin, tracked

_RECORDS = (".json", ".jsonl", ".ndjson")
_MOST_KEPT, _SECONDS_KEPT = 4, 600


def compare_versions(model: Model, body: bodies.Diff) -> Diff:
    old, new = (
        Document.of_text(version) if isinstance(version, str) else _read(model, version)
        for version in (body.old, body.new)
    )
    diff = compare_documents(model.tools, old, new, body.names)
    for change in tracked([change for change in diff.changes if change.status == "changed"], "Explaining the changes"):
        _ = change.differences  # found now, where it can be followed and stopped
    return diff


def verify_with_files(model: Model, body: bodies.OneAnswer) -> Support:
    if not body.files:
        return model.verify(body.answer, body.sources, body.question)
    texts = body.sources if isinstance(body.sources, list) else [body.sources]
    found = model.verify(body.answer, [*texts, *(_source(model, file) for file in body.files)], body.question)
    return replace(found, source_names=[*map(found.source_name, range(len(texts))), *body.file_names])


def _source(model: Model, file: bodies.Upload) -> str:
    if format_suffix(PurePath(file.name)) not in _RECORDS:
        return DocumentText.of(_read(model, file))
    with notices_as_warnings():
        return decode(file.content(), file.name)


def _read(model: Model, file: bodies.Upload) -> Document:
    begin(f"Reading {file.name}")
    with notices_as_warnings():
        return document_of(file.content(), file.name, model.tools.language)


class RecentDiffs:
    """The last few that the page showed, in memory for a while, so that their redlines need no second comparison.

    Only a request that holds both documents finds one.
    """

    def __init__(self) -> None:
        self._diffs: dict[bytes, tuple[Diff, threading.Timer]] = {}
        self._lock = threading.Lock()

    def compare_and_keep(self, model: Model, body: bodies.Diff) -> Diff:
        diff, key = compare_versions(model, body), _key(body)
        expiry = threading.Timer(_SECONDS_KEPT, self._forget, [key])
        expiry.daemon = True
        self._forget(key)
        with self._lock:
            self._diffs[key] = diff, expiry
            surplus = list(self._diffs)[:-_MOST_KEPT]
        expiry.start()
        for oldest in surplus:
            self._forget(oldest)
        return diff

    def redline(self, model: Model, body: bodies.Redline) -> bytes:
        kept = self._diffs.get(_key(body))
        diff = kept[0] if kept else compare_versions(model, body)
        begin("Writing the redline")
        return diff.redline(comments=body.comments)

    def _forget(self, key: bytes) -> None:
        with self._lock, suppress(KeyError):
            self._diffs.pop(key)[1].cancel()


def _key(body: bodies.Diff) -> bytes:
    return hashlib.sha256(body.model_dump_json(include={"old", "new"}).encode()).digest()
