"""Frozen records as JSON, so that they can be Luigi parameters and cross process boundaries."""

import json
from dataclasses import is_dataclass
from functools import cache, lru_cache
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import luigi

T = TypeVar("T")
_hints = cache(get_type_hints)


@lru_cache(maxsize=1024)
def dumps(record: Any) -> str:
    return json.dumps(record, default=vars)


def loads(kind: type[T], text: str) -> T:
    record: T = _build(kind, json.loads(text))
    return record


def _build(kind: Any, value: Any) -> Any:
    if get_origin(kind) is UnionType:
        kind = next((option for option in get_args(kind) if is_dataclass(option)), Any)
    if isinstance(value, dict):
        return kind(**{name: _build(_hints(kind)[name], item) for name, item in value.items()})
    if isinstance(value, list):
        return tuple(_build((get_args(kind) or [Any])[0], item) for item in value)
    return value


class _RecordParameter(luigi.Parameter[Any]):
    def __init__(self, kind: Any, **options: Any) -> None:
        super().__init__(significant=False, **options)
        self._kind = kind

    def serialize(self, x: Any) -> str:
        return dumps(x)

    def parse(self, x: str) -> Any:
        return loads(self._kind, x)


def record(kind: Any, **options: Any) -> Any:
    """A parameter that holds a frozen record. A stage's identity is its key, so it is not significant."""
    return _RecordParameter(kind, **options)
