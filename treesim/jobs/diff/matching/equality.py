"""Whether two entries have equal words, wherever their lines and cells end."""

import re
from itertools import product

from treesim.common.words import UNSPACED
from treesim.documents.document import BORDER, CAPITALS, PDF, WRAP
from treesim.documents.splitting import as_seen
from treesim.jobs.diff.matching.versions import Side
from treesim.jobs.diff.plain_text import Replacement, replaced

_BREAK = r"[^\S\r\n]*+[\r\n]\s*+"
_WIDE = rf"[{UNSPACED}\u3000-\u303f\uff00-\uffef]"
_HYPHENATED = re.compile(rf"(?<=[^\W\d])-{_BREAK}(?=[^\W\d])|\u00ad{_BREAK}")
_NEEDS_NO_SPACE = re.compile(rf"(?<=\S[-/–—]){_BREAK}|(?<={_WIDE}){_BREAK}|(?<=\S){_BREAK}(?={_WIDE}|[–—]\S)")
# What a line's end may stand for in the other version. These two characters are never in a text.
_HYPHEN_OR_NONE, _SPACE_OR_NONE = "\ufdd0", "\ufdd1"
_STANDS_FOR = {_HYPHEN_OR_NONE: re.compile(f"-?[ {_SPACE_OR_NONE}]?"), _SPACE_OR_NONE: re.compile(" ?")}
_AS_PRINTED = str.maketrans({"‐": "-", "‑": "-", "\u00ad": "", "\u200b": "", "\u2060": "", "\ufeff": ""})


def has_equal_words(old: Side, new: Side) -> bool:
    if as_seen(old.text) == as_seen(new.text):
        return True
    has_pdf = PDF in (old.outline.document.format, new.outline.document.format)
    return any(_are_equal(a, b) for a, b in product(_readings(old, has_pdf), _readings(new, has_pdf)))


def joints(side: Side) -> list[Replacement]:
    """The line breaks of a plain text that stand within a word."""
    return [(*found.span(), "") for found in _NEEDS_NO_SPACE.finditer(side.outline.document.text, *side.span)]


def _readings(side: Side, has_pdf: bool) -> set[str]:
    """As it was typed, and as a PDF would show it."""
    layout = [(mark.start, mark.end, " ") for mark in side.marked(BORDER)]
    layout += [(mark.start, mark.end, mark.value) for mark in side.marked(WRAP)]
    capitals = [(mark.start, mark.end, side.quote(mark[:2]).upper()) for mark in side.marked(CAPITALS) if has_pdf]
    readings = set()
    for replacements in (layout, layout + capitals):
        text = replaced(side.outline.document.text, *side.span, replacements).text
        text = _NEEDS_NO_SPACE.sub(_SPACE_OR_NONE, _HYPHENATED.sub(_HYPHEN_OR_NONE, text))
        readings.add(as_seen(text.translate(_AS_PRINTED) if has_pdf else text))
    return readings


def _are_equal(a: str, b: str) -> bool:
    i = j = 0
    while i < len(a) and j < len(b):
        if a[i] == b[j]:
            i, j = i + 1, j + 1
        elif a[i] in _STANDS_FOR and (found := _STANDS_FOR[a[i]].match(b, j)):
            i, j = i + 1, found.end()
        elif b[j] in _STANDS_FOR and (found := _STANDS_FOR[b[j]].match(a, i)):
            i, j = found.end(), j + 1
        else:
            return False
    return (i, j) == (len(a), len(b))
