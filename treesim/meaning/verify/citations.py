"""The marks by which an answer cites its sources."""

import re

from treesim.documents.strings import blanked

_SOURCE = r"(?:source|passage|document|doc|context|excerpt)s? ?#?"
_NUMBERS = rf"\d{{1,2}}(?: ?(?:[,;–&-]|,? and) ?(?:{_SOURCE})?\d{{1,2}})*"
_MARK = (
    rf"\[(?:\^|{_SOURCE})?{_NUMBERS}\](?:\([^()\s]*\))?|【{_NUMBERS}[^】\n]{{0,40}}】"
    rf"|\((?:see |from |in |sources?: )?{_SOURCE}{_NUMBERS}\)"
)
_CODE = r"```[^`]*```|`[^`\n]*`"
_MARK_OUTSIDE_CODE = re.compile(rf"{_CODE}|(?P<mark>{_MARK})", re.IGNORECASE)


def without_citations(answer: str) -> str:
    """Of the same length, so that offsets hold."""
    if answer.lstrip().startswith("{"):
        return answer
    return _MARK_OUTSIDE_CODE.sub(lambda found: blanked(found) if found["mark"] else found[0], answer)
