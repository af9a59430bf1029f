"""Lists and records within a cell, and the fields of those by a path such as `output.choices.0.text`."""

import ast
import io
import json
import re
import tokenize
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

_WRITTEN = re.compile(r"""\[\s*(?:(?:["'{]|np\.str_\().*)?\]|\{\s*["'].*\}""", re.DOTALL)
_ARRAY = re.compile(r"array\((\[.*\])(?:,\s*dtype=[^,]+)?\)", re.DOTALL)
_AROUND_STRINGS = {"[", "]", ",", "np", ".", "str_", "(", ")", ""}


def unpacked(cell: Any) -> Any:
    """A list or record stays one in a spreadsheet's cell, written as JSON, or as Python or NumPy print it."""
    if not isinstance(cell, str):
        return cell
    text = array[1] if (array := _ARRAY.fullmatch(cell.strip())) else cell.strip()
    if _WRITTEN.fullmatch(text):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError, tokenize.TokenError):
            return _printed(text)
    return cell


def items_of(cell: Any) -> list[Any]:
    """Those of a list, or else the cell itself."""
    return found if isinstance(found := unpacked(cell), list) else [cell]


def _printed(text: str) -> Any:
    """NumPy puts no commas between strings, which Python would then run together."""
    tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
    if all(token.type == tokenize.STRING or token.string.strip() in _AROUND_STRINGS for token in tokens):
        return [ast.literal_eval(token.string) for token in tokens if token.type == tokenize.STRING]
    return ast.literal_eval(text)


def field_of(cell: Any, path: Sequence[str]) -> Any:
    """None where there is none. A number picks an item of a list, and a name picks that field of every item."""
    if not path:
        return cell
    value, key = unpacked(cell), path[0]
    if isinstance(value, dict):
        return field_of(value.get(key), path[1:])
    if not isinstance(value, list):
        return None
    if re.fullmatch(r"-?[0-9]{1,9}", key):
        return field_of(value[int(key)], path[1:]) if -len(value) <= int(key) < len(value) else None
    found = [field for item in value if (field := field_of(item, path)) is not None]
    return [item for field in found for item in (field if isinstance(field, list) else [field])] or None
