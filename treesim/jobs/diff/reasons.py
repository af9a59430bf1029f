"""The reasons for an edited entry, at their places in the documents and in the documents' own words."""

from collections import Counter
from dataclasses import dataclass, replace

from treesim.documents.splitting import as_seen
from treesim.jobs.diff.exact.cells import place_in_table
from treesim.jobs.diff.excerpts import WHOLE_WORD, Edit, joined, touches, trimmed, whole_word_edits
from treesim.jobs.diff.matching.versions import Side
from treesim.jobs.diff.plain_text import plainly_set, with_plain_quotes
from treesim.languages.spelling import Respelt
from treesim.results.verdict import Difference, Span, Verdict

_OF_WORDING = ("other", "added", "omitted")  # the kinds of difference that say no more than their words do
_AROUND_CELL = " |"
_MOST_BETWEEN = 1  # equal words within a passage that was rewritten


@dataclass
class Edited:
    """An entry that is in both versions, and not the same in both."""

    old: Side
    new: Side
    findings: list[Difference]  # which are exact
    links: list[Difference]
    is_renumbered: bool
    a: Respelt  # the prose of each side
    b: Respelt
    has_equal_words: bool
    is_renamed: bool = False
    verdict: Verdict | None = None  # None if the prose is the same

    @property
    def has_other_words(self) -> bool:
        return not self.has_equal_words and plainly_set(self.a.text) != plainly_set(self.b.text)


def reasons_for(edit: Edited) -> list[Difference]:
    of_prose = [
        found
        for found in _of_prose(edit)
        if not any(exact.span_a == found.span_a and exact.span_b == found.span_b for exact in edit.findings)
    ]
    return [*edit.findings, *of_prose, *edit.links]


def _of_prose(edit: Edited) -> list[Difference]:
    old, new = edit.old, edit.new
    if edit.verdict is None or (edit.findings and not (edit.a.text.strip() and edit.b.text.strip())):
        return []
    if edit.verdict.relation == "other" and old.is_heading and new.is_heading:
        a, b = (side.quote((side.body, side.end)) for side in (old, new))
        message = f"“{as_seen(a).rstrip('.')}” became “{as_seen(b).rstrip('.')}”"
        return [Difference("heading", message, a, b, (old.body, old.end), (new.body, new.end))]
    edits = whole_word_edits(with_plain_quotes(edit.a.text), with_plain_quotes(edit.b.text))
    found = [difference for difference in edit.verdict.differences if _happened(difference, edits)]
    if not (found or edit.findings):
        found = [_plain(edit, *spans) for spans in edits] or edit.verdict.differences
    found = _as_rewritten(found, joined(edits, edit.a.text, _MOST_BETWEEN), edit)
    return list(dict.fromkeys(_located(difference, edit) for difference in found))


def _happened(difference: Difference, edits: list[Edit]) -> bool:
    """A parse can differ where the words do not, and then it blames words that nobody touched."""
    spans = [(side, span) for side, span in enumerate((difference.span_a, difference.span_b)) if span]
    return not spans or any(touches(span, edit[side]) for edit in edits for side, span in spans)


def _as_rewritten(found: list[Difference], passages: list[Edit], edit: Edited) -> list[Difference]:
    """A parse pairs single words of a passage that was rewritten. The whole passage reads better than its pieces."""

    def places(difference: Difference) -> list[Edit]:
        spans = difference.span_a, difference.span_b
        return [one for one in passages if any(map(touches, spans, one))] if difference.kind in _OF_WORDING else []

    pieces = Counter(place for difference in found for place in places(difference))
    rewritten = list[Difference]()
    for difference in found:
        its = places(difference)
        is_piece = len(its) > 1 or any(pieces[place] > 1 for place in its)
        rewritten += [_plain(edit, *place) for place in its] if is_piece else [difference]
    return rewritten


def _plain(edit: Edited, ours: Span, theirs: Span) -> Difference:
    span_a, span_b = trimmed(edit.a.text, ours), trimmed(edit.b.text, theirs)
    a, b = as_seen(edit.a.text[slice(*ours)]), as_seen(edit.b.text[slice(*theirs)])
    if a and b:
        return Difference("other", f"{a} became {b}", a, b, span_a, span_b)
    if a:
        return Difference("omitted", f"{a} was left out", a, b, span_a, None)
    return Difference("added", f"{b or 'a space'} was added", a, b, None, span_b)


def _located(difference: Difference, edit: Edited) -> Difference:
    span_a = _whole(edit.a.origin(*difference.span_a), edit.old) if difference.span_a else None
    span_b = _whole(edit.b.origin(*difference.span_b), edit.new) if difference.span_b else None
    a, b = edit.old.quote(span_a) if span_a else "", edit.new.quote(span_b) if span_b else ""
    judged_a, judged_b, written_a, written_b = (" ".join(text.split()) for text in (difference.a, difference.b, a, b))
    # The old words come first in a message, and may stand within the new ones.
    before, quoted, after = difference.message.partition(judged_a) if judged_a else ("", "", difference.message)
    message = before + (written_a if quoted else "") + after.replace(judged_b, written_b, 1)
    if difference.kind != "role" and span_a and span_b and message == f"{written_a} became {written_b}":
        span_a, span_b = _with_shared_end(span_a, span_b, edit)
        a, b = edit.old.quote(span_a), edit.new.quote(span_b)
        message = f"{as_seen(a)} became {as_seen(b)}"
    side, span = (edit.new, span_b) if span_b else (edit.old, span_a)
    if span and (place := place_in_table(side, span)):
        message = f"{message} ({place})"
    return replace(difference, message=message, a=a, b=b, span_a=span_a, span_b=span_b)


def _whole(span: Span, side: Side) -> Span:
    """With the rest of each word that it cuts, and with the bracket that closes what it opens."""
    start, end = span
    for word in WHOLE_WORD.finditer(side.outline.document.text, side.body, side.end):
        if word.start() < span[1] and span[0] < word.end():
            start, end = min(start, word.start()), max(end, word.end())
    words = side.quote((start, end))
    if words.strip(_AROUND_CELL):
        start, end = end - len(words.lstrip(_AROUND_CELL)), start + len(words.rstrip(_AROUND_CELL))
    return start, end + (words.count("(") > words.count(")") and side.quote((end, end + 1)) == ")")


def _with_shared_end(ours: Span, theirs: Span, edit: Edited) -> tuple[Span, Span]:
    """Where one side grew from "a non" to "a non-exclusive", the other grows from "an" to "an exclusive"."""

    def grown(span: Span, side: Side, other_words: str) -> Span:
        _, hyphen, last = other_words.rpartition("-")
        following = side.quote((span[1], side.end))
        is_next = hyphen and WHOLE_WORD.findall(following)[:1] == [last] and not side.quote(span).endswith(last)
        return (span[0], span[1] + following.index(last) + len(last)) if is_next else span

    return grown(ours, edit.old, edit.new.quote(theirs)), grown(theirs, edit.new, edit.old.quote(ours))
