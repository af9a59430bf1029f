"""How a setting is declared, and how its values are checked."""

import math
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec

from treesim.errors import InputError, unknown

_PLUGIN = re.compile(r"(.+\.py|[A-Za-z_][\w.]+):[A-Za-z_]\w*")


def is_plugin(value: str) -> bool:
    """Whether a value reads `module:function` or `file.py:function`."""
    return bool(_PLUGIN.fullmatch(value))


@dataclass(frozen=True)
class Option:
    default: Any  # whose type is the setting's
    stage: str  # the first that it affects
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = math.inf
    when: Callable[[Any], bool] = lambda settings: True  # whether it makes a difference, given the other settings
    takes_plugin: bool = False
    takes_words: bool = False

    def validated(self, name: str, value: Any) -> Any:
        """The value in its one canonical form, so that 1 and 1.0 make the same cache key."""
        if self.takes_words and isinstance(value, list | tuple | set | frozenset):
            return tuple(sorted({str(word).lower() for word in value}))
        kind = type(self.default)
        if kind is tuple:
            return self._names(name, value)
        schema, expected = self._schema(kind)
        try:
            checked = kind(msgspec.convert(msgspec.to_builtins(value, enc_hook=_builtin), schema))
        except (msgspec.ValidationError, TypeError) as error:
            raise InputError(f"{name} must be {expected}, not {value!r:.40}.") from error
        if self.choices and checked not in self.choices and not (self.takes_plugin and is_plugin(checked)):
            raise unknown(f"value of {name}", checked, self.choices)
        return checked + 0 if kind is float else checked  # adding 0 turns -0.0 into 0.0

    def _names(self, name: str, value: Any) -> tuple[str, ...]:
        """Some of the choices, from a list or from a text with commas."""
        given = value if isinstance(value, list | tuple | set | frozenset) else str(value).replace(",", " ").split()
        for choice in given:
            if choice not in self.choices:
                raise unknown(f"value of {name}", choice, self.choices)
        return tuple(sorted(set(given)))

    def _schema(self, kind: type) -> tuple[Any, str]:
        if kind in (bool, str):
            return kind, "true or false" if kind is bool else "a name in quotes"
        high = min(self.high, 1e6)
        limits = msgspec.Meta(ge=self.low, le=high, multiple_of=1 if kind is int else None)
        return Annotated[float, limits], f"a {'whole ' if kind is int else ''}number from {self.low:g} to {high:,.10g}"


def _builtin(value: Any) -> Any:
    """Paths and NumPy's numbers."""
    return os.fspath(value) if isinstance(value, os.PathLike) else float(value)
