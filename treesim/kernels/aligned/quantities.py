"""Which quantities of two texts agree, and which conflict."""

from typing import Any

from treesim.kernels.aligned.alignment import Records
from treesim.kernels.compiling import compiled
from treesim.languages.quantity import LOOSE

# Between systems of units, people round: a mile is 1.6 km, and a year 365 days. But 61 minutes is no hour.
_ROUNDING = 0.015


@compiled()
def _is_close(x: float, y: float) -> bool:
    return abs(x - y) < _ROUNDING * max(abs(x), abs(y))


@compiled()
def _same_amount(x: Any, y: Any) -> bool:
    if x.value == y.value:
        return True
    # What can be read in two ways agrees with either reading, but not with its own mirror image.
    if (x.other_value == y.value and not y.other_value) or (y.other_value == x.value and not x.other_value):
        return True
    if not (x.dimension and y.dimension):  # the unit is left out
        return bool(x.written != 0 and x.written == y.written)
    is_close = (
        _is_close(x.magnitude, y.magnitude)
        or _is_close(x.other_magnitude, y.magnitude)
        or _is_close(x.magnitude, y.other_magnitude)
    )
    return bool(x.dimension == y.dimension and x.system != y.system and is_close)


@compiled()
def _same_bound(x: int, y: int) -> bool:
    return x == y or (x * y >= 0 and min(abs(x), abs(y)) <= LOOSE)


@compiled()
def _counts(quantities: Records, word: int) -> bool:
    for index in range(len(quantities)):  # noqa: SIM110  (numba compiles no generator)
        if word != 0 and quantities[index].counted == word:
            return True
    return False


@compiled()
def counterpart(ours: Records, index: int, others: Records) -> int:
    """The quantity of the other text that agrees with one of this text's, or -1."""
    x = ours[index]
    for other in range(len(others)):
        y = others[other]
        # In "2 desks and 9 lamps", the 2 cannot answer for lamps if both texts count both.
        agrees = _same_amount(x, y) and _same_bound(x.bound, y.bound)
        if agrees and not (x.counted != y.counted and _counts(others, x.counted) and _counts(ours, y.counted)):
            return other
    return -1
