"""An answer in JSON, compared with its reference field by field."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from treesim.results.verdict import Difference

_OPENING = re.compile(r'\{\s*["}]|\[')
_FENCE = re.compile(r"^```\w*|```$")
_BROKEN = (ValueError, RecursionError)


class TextField(NamedTuple):
    """One whose two texts differ, and may still say the same."""

    name: str
    wanted: str
    given: str

    @property
    def difference(self) -> Difference:
        return _changed(self.name, self.wanted, self.given)


class Fields(NamedTuple):
    wrong: list[Difference]
    reworded: list[TextField]


def compare_fields(reference: str, answer: str) -> Fields | None:
    """None if the reference is not JSON. A flat list may also be given in words, or be an interval."""
    try:
        wanted = json.loads(_FENCE.sub("", reference))
    except _BROKEN:
        return None
    if not isinstance(wanted, dict | list):
        return None
    found = list(_values_in(answer))
    alike = [value for value in found if isinstance(value, type(wanted))]
    if not alike and isinstance(wanted, list) and not any(isinstance(item, dict) for item in wanted):
        return None
    if not alike:
        shape = "object" if isinstance(wanted, dict) else "list"
        return Fields([Difference("omitted", f"the answer has no valid JSON {shape}")], [])
    # An earlier object is a draft, and a short list may be a citation.
    given = alike[-1] if isinstance(wanted, dict) else max(reversed(alike), key=lambda value: len(str(value)))
    compared = list(_compared("", wanted, given))
    return Fields([x for x in compared if isinstance(x, Difference)], [x for x in compared if isinstance(x, TextField)])


def _values_in(text: str) -> Iterator[Any]:
    """The outermost objects and lists. What lies within a broken one does not count."""
    place = 0
    while opening := _OPENING.search(text, place):
        try:
            value, place = json.JSONDecoder().raw_decode(text, opening.start())
        except _BROKEN as error:
            place = max(getattr(error, "pos", len(text)), opening.end())
        else:
            yield value


def _compared(name: str, wanted: Any, given: Any) -> Iterator[Difference | TextField]:
    """An answer may have more keys, but not more items."""
    if isinstance(wanted, dict) and isinstance(given, dict):
        for key, value in wanted.items():
            field = f"{name}.{key}" if name else key
            if key in given:
                yield from _compared(field, value, given[key])
            else:
                yield Difference("omitted", f"the field {field} is missing", _shown(value))
    elif isinstance(wanted, list) and isinstance(given, list) and len(wanted) == len(given):
        for place, items in enumerate(zip(wanted, given)):
            yield from _compared(f"{name}[{place}]", *items)
    elif isinstance(wanted, str) and isinstance(given, str):
        yield from _compared_texts(name, wanted, given)
    elif wanted != given or isinstance(wanted, bool) != isinstance(given, bool):
        yield _changed(name, wanted, given)


def _compared_texts(name: str, wanted: str, given: str) -> Iterator[Difference | TextField]:
    """Single words are names, codes and labels, which no other word stands for."""
    x, y = wanted.casefold().split(), given.casefold().split()
    if x != y:
        is_prose = x and y and max(len(x), len(y)) > 1
        yield TextField(name, wanted, given) if is_prose else _changed(name, wanted, given)


def _changed(name: str, wanted: Any, given: Any) -> Difference:
    is_number = {type(wanted), type(given)} <= {int, float}
    where = f"in the field {name}, " if name else ""
    old, new = _shown(wanted), _shown(given)
    return Difference("quantity" if is_number else "other", f"{where}{old} became {new}", old, new)


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
