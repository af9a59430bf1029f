"""JSON as passages: each value with its key, under its path and the name of its record."""

import json
import re
from collections.abc import Iterator
from typing import Any

from treesim.documents.passages import VALUE, Passage, as_context, pieces_of
from treesim.languages.language import Language
from treesim.languages.spelling import tidy

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s,:\[\]{}"]+|[\[\]{}]', re.DOTALL)
_CHARACTER = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.|.", re.DOTALL)
_KEY_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_HOURS = re.compile(r"(\d\d?):(\d\d?)-(\d\d?):(\d\d?)")  # records write 9:0-17:0
_NAMING_KEYS = ("name", "title", "id", "sku")  # in order of preference
_VALUE_WORDS, _NAME_WORDS = 25, 8  # a longer value is prose
_DEEPEST = 100


class _Object(list[tuple[str, Any]]):
    """Its members in order, even if two have one key."""


def record_passages(text: str, language: Language) -> list[Passage] | None:
    """None unless the text is JSON or JSON Lines."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    for texts in ([text], text.strip().split("\n")):
        try:
            records = [json.loads(each, object_pairs_hook=_Object, strict=False) for each in texts if each.strip()]
            walk = _Walk(text, language)
            found = [passage for record in records for passage in walk.value(record, (), "", len(records) > 1)]
        except (ValueError, RecursionError):
            continue
        return [piece for passage in found for piece in pieces_of(passage)]
    return None


class _Walk:
    """Through values and their tokens in step."""

    def __init__(self, text: str, language: Language) -> None:
        self._tokens, self._language, self._record = _TOKEN.finditer(text), language, 0

    def value(
        self, value: Any, path: tuple[str, ...], key: str, is_listed: bool, start: int | None = None
    ) -> Iterator[Passage]:
        """`start` is where its key stands."""
        token = next(self._tokens)
        if not isinstance(value, list):
            yield from self._scalar(value, token, path, key, token.start() if start is None else start)
            return
        if isinstance(value, _Object):
            inner = (*path, *filter(None, [key, _name_of(value, is_listed)]))[-_DEEPEST:]
            for name, item in value:
                self._record = token.start()
                yield from self.value(item, inner, _in_words(name), False, next(self._tokens).start())
        else:
            for item in value:
                yield from self.value(item, path, key, True)
        closing = next(self._tokens)
        if key and not value:
            yield Passage((start or token.start(), closing.end()), f"{key}: []", path, VALUE, self._record)

    def _scalar(
        self, value: Any, token: re.Match[str], path: tuple[str, ...], key: str, start: int
    ) -> Iterator[Passage]:
        written = tidy(value) if isinstance(value, str) else token[0]
        if hours := _HOURS.fullmatch(written):
            written = "{:0>2}:{:0>2} - {:0>2}:{:0>2}".format(*hours.groups())
        if written.count(" ") < _VALUE_WORDS:
            yield Passage((start, token.end()), f"{key}: {written}" if key else written, path, VALUE, self._record)
            return
        # An escape is several characters of the source, and one of the value.
        places = [found.start() for found in _CHARACTER.finditer(token.string, token.start() + 1, token.end())]
        for first, last in self._language.sentence_spans(value):
            context = (*path, key) if key else path
            yield Passage((places[first], places[last]), tidy(value[first:last]), context, block=token.start())


def _in_words(key: str) -> str:
    return " ".join(_KEY_BREAK.split(key)).lower().strip()


def _name_of(record: _Object, is_listed: bool) -> str:
    """One of several that has no name goes by its first value."""
    members = [
        (_in_words(key), str(item))
        for key, item in record
        if type(item) in (str, int, float) and str(item).count(" ") < _NAME_WORDS
    ]
    named = [member for wanted in _NAMING_KEYS for member in members if member[0].rpartition(" ")[2] == wanted]
    key, name = next(iter(named or (members if is_listed else ())), ("", ""))
    return as_context(name if name[:1].isalpha() else f"{key} {name}")
