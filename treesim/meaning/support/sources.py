"""A source as sentences. Each field of a JSON record is put into one."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from treesim.languages.language import Language
from treesim.languages.spelling import Span, tidy
from treesim.meaning.support.sentences import HOURS, padded_hours, split_lines

_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s,:\[\]{}"]+|[\[\]{}]', re.DOTALL)
_JSON_CHARACTER = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.|.", re.DOTALL)
_KEY_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_SPEAKER = re.compile(r"(?:[A-Z][\w.'-]* ?){1,3}: ")
_TURN = re.compile(f"^{_SPEAKER.pattern}", re.MULTILINE)
_VALUE_WORDS = 25  # a longer value is prose, which needs no label


class Field(NamedTuple):
    key: str  # in words
    value: bool | str | None  # None if it is null


class Owner(NamedTuple):
    """The named record that a field belongs to."""

    keys: tuple[str, ...]  # that lead to it; records with the same are of one kind
    name: str


class SourceSentence(NamedTuple):
    span: Span
    text: str  # as it is read
    field: Field | None = None
    owner: Owner | None = None


def source_sentences(source: str, language: Language) -> list[SourceSentence]:
    records = _records(source)
    if records is None:
        return list(_prose(source, language))
    tokens = _JSON_TOKEN.finditer(source)
    return [sentence for record in records for sentence in _fields(record, tokens, (), "", None, language)]


def _prose(text: str, language: Language) -> Iterator[SourceSentence]:
    """In a transcript, each sentence of a turn keeps its speaker."""
    speaker, last_end, is_transcript = "", 0, len(_TURN.findall(text)) > 1
    for start, end, _ in split_lines(text, language):
        named = _SPEAKER.match(text, start, end) if is_transcript else None
        speaker = "" if named or "\n" in text[last_end:start] else speaker
        yield SourceSentence((start, end), tidy(speaker + text[start:end]))
        speaker, last_end = named[0] if named else speaker, end


class _Object(list[tuple[str, Any]]):
    """Its members in order, even if two have one key."""


def _records(source: str) -> list[Any] | None:
    """Of JSON or JSON Lines."""
    if not source.lstrip().startswith(("{", "[")):
        return None
    for texts in ([source], source.strip().split("\n")):
        try:
            return [json.loads(text, object_pairs_hook=_Object, strict=False) for text in texts if text.strip()]
        except (ValueError, RecursionError):
            continue
    return None


def _fields(
    value: Any,
    tokens: Iterator[re.Match[str]],
    keys: tuple[str, ...],
    name: str,
    start: int | None,
    language: Language,
) -> Iterator[SourceSentence]:
    """Walks the value and its tokens in step. `name` is that of its record, and `start` is where its key stands."""
    token = next(tokens)
    if not isinstance(value, list):
        yield from _field(value, token, keys, name, token.start() if start is None else start, language)
        return
    if isinstance(value, _Object):
        name = _name_of(value, language)
        for key, item in value:
            for sentence in _fields(item, tokens, (*keys, _in_words(key)), name, next(tokens).start(), language):
                is_unowned = name and sentence.field and not sentence.owner
                yield sentence._replace(owner=Owner(keys, name)) if is_unowned else sentence
    else:
        for item in value:
            yield from _fields(item, tokens, keys, name, None, language)
    next(tokens)  # the closing bracket


def _in_words(key: str) -> str:
    return " ".join(_KEY_BREAK.split(key)).lower().strip()


def _name_of(record: _Object, language: Language) -> str:
    members = [(_in_words(key).rpartition(" ")[2], str(item)) for key, item in record if type(item) in (str, int)]
    names = (item for wanted in language.claims.naming_keys for key, item in members if key == wanted)
    return next((name for name in names if name.count(" ") < _VALUE_WORDS), "")


def _field(
    value: Any, token: re.Match[str], keys: tuple[str, ...], name: str, start: int, language: Language
) -> Iterator[SourceSentence]:
    label, key = " ".join(keys[-2:]), keys[-1] if keys else ""
    written = tidy(value) if isinstance(value, str) else token[0]
    span, owner = (start, token.end()), f"{name}, " if name and name != written else ""
    if value is None or not written:
        yield SourceSentence(span, "", Field(key, None))
    elif (is_true := language.claims.truth_words.get(written.lower())) is not None:
        said = language.claims.field_sentence(label, is_true)
        yield SourceSentence(span, tidy(f"{name}: {said}" if name else said), Field(key, is_true))
    elif written.count(" ") < _VALUE_WORDS:
        written = HOURS.sub(padded_hours, written)
        yield SourceSentence(span, tidy(f"{owner}{label}: {written}".lstrip(": ")), Field(key, written))
    else:
        # An escape is several characters of the source, and one of the value.
        places = [found.start() for found in _JSON_CHARACTER.finditer(token.string, token.start() + 1, token.end())]
        for sentence in _prose(value, language):
            yield sentence._replace(span=(places[sentence.span[0]], places[sentence.span[1]]))
