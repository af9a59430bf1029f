"""Edits as a reader would quote them: whole words, with a few on either side."""

import re
from collections.abc import Sequence
from itertools import accumulate

from treesim.common.words import UNSPACED
from treesim.jobs.diff.plain_text import with_plain_quotes
from treesim.results.marking import token_edits
from treesim.results.verdict import Span

Edit = tuple[Span, Span]  # in the old text and in the new; one of them may be empty
_LETTERS = rf"[^\W{UNSPACED}]+"
# "non-exclusive", "Lender's", "$1,500" and "1.5%" are one each.
_JOINT = r"-[ \t\r]*\n\s*|[-‐‑'’]|(?<=\d)[.,:/](?=\d)"
WHOLE_WORD = re.compile(rf"[$£€¥]?{_LETTERS}(?:(?:{_JOINT}){_LETTERS})*(?:%|(?<=s)['’](?!\w))?")
_TOKEN = re.compile(rf"{WHOLE_WORD.pattern}|\s+|.")
_CONTEXT_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+")
_CONTEXT, _MOST_QUOTED, _LONGEST = 3, 3, 30  # words on either side of an edit; edits; words of a quotation


def whole_word_edits(a: str, b: str) -> list[Edit]:
    x, y = _TOKEN.findall(a), _TOKEN.findall(b)
    starts_a, starts_b = (list(accumulate(map(len, tokens), initial=0)) for tokens in (x, y))
    edits = token_edits(*(["".join(token.split()) or " " for token in tokens] for tokens in (x, y)))
    return [((starts_a[i.start], starts_a[i.stop]), (starts_b[j.start], starts_b[j.stop])) for i, j in edits]


def trimmed(text: str, span: Span) -> Span | None:
    """Without white space. None if nothing is left."""
    words = text[slice(*span)]
    return (span[1] - len(words.lstrip()), span[0] + len(words.rstrip())) if words.strip() else None


def touches(span: Span | None, other: Span | None) -> bool:
    return span is not None and other is not None and span[0] <= other[1] and other[0] <= span[1]


def opening(text: str, longest: int = _LONGEST) -> str:
    words = text.split()
    shown = " ".join(words[:longest])
    return f"{shown} …" if len(words) > longest else shown


def edits_in_context(a: str, b: str, marks_a: Sequence[Span | None], marks_b: Sequence[Span | None]) -> list[str]:
    """Of many edits, those that the first marks fall on."""
    edits = joined(whole_word_edits(with_plain_quotes(a), with_plain_quotes(b)), a, _CONTEXT)

    def first_mark(edit: Edit) -> int:
        marks = enumerate(zip(marks_a, marks_b))
        return next((rank for rank, spans in marks if any(map(touches, spans, edit))), len(marks_a))

    quoted = sorted(sorted(edits, key=first_mark)[:_MOST_QUOTED])
    lines = [f"“{_in_context(a, ours)}” became “{_in_context(b, theirs)}”" for ours, theirs in quoted]
    others = len(edits) - len(quoted)
    return [*lines, f"and {others} more edit{'s' if others > 1 else ''}"] if others else lines


def joined(edits: list[Edit], a: str, most_between: int) -> list[Edit]:
    """Those that have no more than so many words between them, as one."""
    found = list[Edit]()
    for ours, theirs in edits:
        if found and len(_CONTEXT_WORD.findall(a, found[-1][0][1], ours[0])) <= most_between:
            (start_a, _), (start_b, _) = found.pop()
            ours, theirs = (start_a, ours[1]), (start_b, theirs[1])
        found.append((ours, theirs))
    return found


def shortened(text: str) -> str:
    """In its middle."""
    words, half = text.split(), _LONGEST // 2
    return " ".join(words if len(words) <= _LONGEST else [*words[:half], "…", *words[-half:]])


def _in_context(text: str, span: Span) -> str:
    before = [word.start() for word in _CONTEXT_WORD.finditer(text) if word.start() < span[0]]
    after = [word.end() for word in _CONTEXT_WORD.finditer(text) if word.end() > span[1]]
    # A few more words are better than a quotation that breaks off just short of its sentence's end.
    before = before if len(before) <= 2 * _CONTEXT else before[-_CONTEXT:]
    after = after if len(after) <= 2 * _CONTEXT else after[:_CONTEXT]
    return shortened(text[min(before, default=span[0]) : max(after, default=span[1])])
