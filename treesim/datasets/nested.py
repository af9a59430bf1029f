"""Lists and records within a cell, and the fields of those by a path such as `output.choices.0.text`."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

_WRITTEN = re.compile(r"""\[\s*(?:(?:["'{]|np\.str_\(|array\().*)?\]|\{\s*["'].*\}|array\(\[.*\)""", re.DOTALL)
_STRING = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
# NumPy puts no commas between items, so that Python would run its strings together. And it names its types.
_OF_NUMPY = re.compile(
    rf"""(?P<item>(?:{_STRING}|[])}}])(?=\s+(?:["'{{\[]|array\()))|(?P<string>{_STRING})"""
    r"|,\s*dtype=[^,)]+|\b(?:array|np\.\w+)(?=\()"
)


def unpacked(cell: Any) -> Any:
    """A list or record stays one in a spreadsheet's cell, written as JSON, or as Python or NumPy print it."""
    if not isinstance(cell, str):
        return cell
    if _WRITTEN.fullmatch(text := cell.strip()):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return ast.literal_eval(_OF_NUMPY.sub(_as_python, text))
    return cell


def items_of(cell: Any) -> list[Any]:
    """Those of a list, or else the cell itself."""
    return found if isinstance(found := unpacked(cell), list) else [cell]


def _as_python(found: re.Match[str]) -> str:
    return f"{found['item']}," if found["item"] else found["string"] or ""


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
