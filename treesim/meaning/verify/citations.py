"""The marks by which an answer cites its sources."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from treesim.documents.strings import blanked
from treesim.languages.spelling import Span

_SOURCE = r"(?:source|passage|document|doc|context|excerpt)s? ?#?"
_NUMBERS = rf"\d{{1,2}}(?: ?(?:[,;–&-]|,? and) ?(?:{_SOURCE})?\d{{1,2}})*"
_MARK = (
    rf"\[(?:\^|{_SOURCE})?{_NUMBERS}\](?:\([^()\s]*\))?|【{_NUMBERS}[^】\n]{{0,40}}】"
    rf"|\((?:see |from |in |sources?: )?{_SOURCE}{_NUMBERS}\)"
)
CODE = r"```[^`]*```|`[^`\n]*`"
_MARK_OUTSIDE_CODE = re.compile(rf"{CODE}|(?P<mark>{_MARK})", re.IGNORECASE)
CITATION = re.compile(rf"{CODE}|(?P<mark>{_MARK}|\b{_SOURCE}{_NUMBERS}\b)", re.IGNORECASE)
_NUMBER_OR_RANGE = re.compile(r"(\d+)(?: ?[–-] ?(\d+))?")


class Citation(NamedTuple):
    span: Span  # in the answer
    sources: list[int]  # their positions, from 0; there may be no such source


def without_citations(answer: str) -> str:
    """Of the same length, so that offsets hold."""
    if answer.lstrip().startswith("{"):
        return answer
    return _MARK_OUTSIDE_CODE.sub(lambda found: blanked(found) if found["mark"] else found[0], answer)


def citations_of(answer: str, statements: Sequence[Span], sources: Sequence[str]) -> list[list[Citation]]:
    """Those of each statement. None if the sources have numbers of their own, which are not their positions."""
    found: list[list[Citation]] = [[] for _ in statements]
    marks = list(_marks(answer)) if statements and not answer.lstrip().startswith("{") else []
    cited = {number for _, numbers in marks for number in numbers}
    first = 0 if 0 in cited else 1
    if not marks or _have_own_numbers(sources, cited, first):
        return found
    starts = [start for start, _ in statements]
    for (start, end), numbers in marks:
        place = bisect_right(starts, start) - 1
        opens_line = place < 0 or "\n" in answer[statements[place][1] : start]
        if opens_line and (place + 1 == len(starts) or "\n" in answer[end : starts[place + 1]]):
            continue  # it stands alone, as in a list of references
        found[place + opens_line].append(Citation((start, end), [number - first for number in numbers]))
    return found


def _marks(text: str) -> Iterator[tuple[Span, list[int]]]:
    for found in CITATION.finditer(text):
        if found["mark"]:
            ranges = _NUMBER_OR_RANGE.findall(re.split(r"[]:†]", found["mark"].replace(": ", " "))[0])
            yield found.span(), [n for low, high in ranges for n in range(int(low), int(high or low) + 1)]


def _have_own_numbers(sources: Sequence[str], cited: set[int], first: int) -> bool:
    """As several passages in one text have, which each open with theirs."""
    for position, source in enumerate(sources, first):
        for (start, _), numbers in _marks(source):
            opens_line = not source[source.rfind("\n", 0, start) + 1 : start].strip("#*- ")
            if (opens_line or len(sources) == 1) and cited.intersection(numbers) - {position}:
                return True
    return False
