"""A text's quantities, as the kernels read them."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from treesim.languages.quantity import Quantity
from treesim.parsing.parse import Parse
from treesim.trees.forest import QUANTITY, symbol


def describe_quantities(
    quantities: Sequence[Quantity], parse: Parse, kept: Sequence[int], syntax: dict[str, list[int]]
) -> list[tuple[Any, ...]]:
    """A `QUANTITY` record for each. Its words get its value in `syntax`, so that they match any spelling of it."""
    syntax["value"] = [0] * len(kept)
    records = []
    for quantity in quantities:
        first = bisect_left(kept, quantity.start + 1, key=parse.ends.__getitem__)
        end = bisect_left(kept, quantity.end, key=parse.starts.__getitem__)
        records.append(quantity_record(quantity, first, end))
        for leaf in range(first, end):
            syntax["value"][leaf] = _hashed(quantity.values[0])
            # How the parts of a date or an amount are ordered is a matter of spelling.
            if quantity.kind == "date" or leaf < end - 1:
                syntax["content"][leaf] = False
    return records


def quantity_record(quantity: Quantity, first: int = 0, end: int = 0) -> tuple[Any, ...]:
    fields = {
        "value": _hashed(quantity.values[0]),
        "other_value": _hashed("".join(quantity.values[1:])),
        **{name: _hashed(getattr(quantity, name)) for name in ("dimension", "written", "system", "counted")},
        "magnitude": quantity.magnitude,
        "other_magnitude": quantity.other_magnitude,
        "first": first,
        "end": end,
        "bound": quantity.bound,
    }
    return tuple(fields[name] for name in QUANTITY.names or ())


def _hashed(string: str) -> int:
    return symbol(string) if string else 0
