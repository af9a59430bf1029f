"""promptfoo's `__expected` columns. They hold assertions, of which only some give a reference."""

import re
from collections.abc import Sequence
from typing import Any

from treesim.errors import InputError

_ASSERTION = re.compile(r"(?!https?:)([a-z][a-z0-9-]*)(?:\([\d.]+\))?:\s*(.*)|((?:not-)?(?:is|contains)-[a-z-]+)", re.S)
_NEGATED = re.compile(r"not-(?:i?contains(?:-a(?:ny|ll))?|equals|similar|regex|starts-with)(?:\([\d.]+\))?:")
_GIVE_ONE = {"equals", "contains", "icontains", "similar", "starts-with", "factuality", "model-graded-factuality"}
_GIVE_SEVERAL = {"contains-any", "icontains-any"}
_FIX = "Leave it to promptfoo, and name a column of plain references with --reference."


def holds_assertion(column: str, cell: Any) -> bool:
    """A negated one is known in any column, as its value is the one thing that the answer must not say."""
    is_filled = isinstance(cell, str) and bool(cell.strip())
    return is_filled and (column.startswith("__expected") or bool(_NEGATED.match(cell.strip())))


def asserted_references(assertions: Sequence[str], where: str) -> list[str]:
    """Those of one row."""
    references = [_references(assertion.strip(), where) for assertion in assertions]
    if len(references) > 1:
        raise InputError(
            f"{where}: all of promptfoo's assertions must hold, but any one reference passes an answer. "
            "Name one column with --reference."
        )
    return references[0] if references else []


def _references(assertion: str, where: str) -> list[str]:
    if not (found := _ASSERTION.fullmatch(assertion)):
        return [assertion]
    if found[1] in _GIVE_ONE:
        return [found[2]]
    if found[1] in _GIVE_SEVERAL:
        return [value.strip() for value in found[2].split(",")]
    raise InputError(f"{where}: {assertion!r:.60} is an assertion of promptfoo's, and no reference. {_FIX}")
