"""Two documents, aligned and judged. Only sentences whose words changed reach a model."""

from dataclasses import dataclass, replace
from functools import partial

from treesim.analysis.toolkit import Toolkit
from treesim.documents.document import MAX_CHARACTERS, MAX_WORDS, Document
from treesim.documents.labels import item_numbers
from treesim.documents.splitting import as_seen
from treesim.errors import InputError
from treesim.jobs.arguments import warn_about
from treesim.jobs.check import check_pairs
from treesim.jobs.diff.changes import Diff
from treesim.jobs.diff.entries import RELINKED, RENAMED, RENUMBERED, RESTYLED, Change
from treesim.jobs.diff.findings import Findings, link_changes, not_prose
from treesim.jobs.diff.references import References
from treesim.jobs.diff.renames import find_renames, renamed
from treesim.jobs.diff.versions import Side, Versions
from treesim.jobs.diff.wording import Replacement, plainly_set, replaced
from treesim.languages.spelling import Respelt, tidy
from treesim.meaning.models import require_verdicts
from treesim.results.verdict import Difference, Span, Verdict


@dataclass
class _Edited:
    """An entry that is in both versions, and not the same in both."""

    old: Side
    new: Side
    findings: list[Difference]  # of the structure
    links: list[Difference]
    is_renumbered: bool
    a: Respelt  # the prose of each side
    b: Respelt
    is_renamed: bool = False
    verdict: Verdict | None = None  # None if the prose is the same

    @property
    def has_other_words(self) -> bool:
        return plainly_set(self.a.text) != plainly_set(self.b.text)


def compare_documents(tools: Toolkit, old: Document, new: Document, names: tuple[str, str] = ("old", "new")) -> Diff:
    require_verdicts(tools.settings, "check")
    for name, document in zip(names, (old, new)):
        if len(document.text) > MAX_CHARACTERS or len(document.text.split(None, MAX_WORDS)) > MAX_WORDS:
            raise InputError(f"{name} is past the limit of {MAX_WORDS:,} words. Compare it chapter by chapter.")
    warn_about([" ".join(document.text[:2000].split()) for document in (old, new)], tools.settings)
    versions = Versions(old, new, tools.language)
    findings, references = Findings(versions), References(versions)
    changes, edited = [], {}
    for index, match in enumerate(versions.matches):
        before, after = versions.old.side(match.old), versions.new.side(match.new)
        changes.append(_entry(before, after, match.moved))
        if before and after and (edit := _edited(before, after, match.moved, findings, references)):
            edited[index] = edit

    reworded = [edit for edit in edited.values() if edit.has_other_words]
    renames = find_renames(
        [(edit.a.text, edit.b.text) for edit in reworded],
        old.text,
        new.text,
        lambda examples: tools.reader.parse(list(map(tidy, examples))),
    )
    for edit in reworded:
        edit.a = renamed(edit.a, renames)
        edit.is_renamed = not edit.has_other_words
    if asked := [edit for edit in reworded if not edit.is_renamed]:
        verdicts = check_pairs(tools, [edit.a.text for edit in asked], [edit.b.text for edit in asked], "diff")
        for edit, verdict in zip(asked, verdicts):
            edit.verdict = verdict
    for index, edit in edited.items():
        changes[index] = _judged(changes[index], edit)
    links = [link for edit in edited.values() for link in edit.links]
    notes = {edit.verdict.note for edit in edited.values() if edit.verdict is not None} - {""}
    return Diff(changes, renames, names, links, versions, sorted(notes))


def _entry(old: Side | None, new: Side | None, moved: bool) -> Change:
    """One that is in both versions stands as unchanged, until it is judged."""
    (a, span_old, where_old), (b, span_new, where_new) = (
        (side.text, side.span, side.outline.document.where(side.start)) if side else ("", None, "")
        for side in (old, new)
    )
    status, latest = "added" if not old else "removed" if not new else "unchanged", new or old
    assert latest
    heading = latest.outline.heading_of(latest.sentences.start)
    return Change(status, moved, a, b, span_old, span_new, where_old, where_new, heading=heading)


def _edited(old: Side, new: Side, moved: bool, findings: Findings, references: References) -> _Edited | None:
    referring = references.compare(old, new)
    found, links = [*referring.findings, *findings.of(old, new, moved)], link_changes(old, new)
    if as_seen(old.text) == as_seen(new.text) and not (found or links):
        return None
    ours, theirs = ([side.quote(span).strip() for span in _numbers(side)] for side in (old, new))
    is_renumbered = ours != theirs or referring.is_rewritten
    a, b = _prose(old, [*referring.old, *not_prose(old)]), _prose(new, [*referring.new, *not_prose(new)])
    edit = _Edited(old, new, found, links, is_renumbered, a, b)
    whole_old, whole_new = (plainly_set(_prose(*side).text) for side in ((old, referring.old), (new, referring.new)))
    if whole_old != whole_new and not (found or links or edit.has_other_words):
        found.append(Difference("other", "a picture, a formula or struck or hidden text stands elsewhere"))
    return edit


def _numbers(side: Side) -> list[Span]:
    """Of its clauses and items."""
    sentences = (side.outline.sentences[index] for index in side.sentences)
    opening = [(sentence.start, sentence.body) for sentence in sentences if sentence.label]
    return [*opening, *item_numbers(side.outline.document.text, side.body, side.end)]


def _prose(side: Side, replacements: list[Replacement]) -> Respelt:
    numbers = [(*span, "") for span in _numbers(side)]
    return replaced(side.outline.document.text, side.body, side.end, [*replacements, *numbers])


def _judged(change: Change, edit: _Edited) -> Change:
    is_same = edit.verdict is None or bool(edit.verdict)
    if edit.findings or not is_same:
        moved = change.moved or any(finding.kind == "heading" for finding in edit.findings)
        return replace(change, status="changed", moved=moved, find_differences=partial(_differences, edit))
    note = ""
    if edit.verdict is None:
        note = (
            RENAMED if edit.is_renamed else RELINKED if edit.links else RENUMBERED if edit.is_renumbered else RESTYLED
        )
    return replace(change, status="reworded", note=note, find_differences=edit.links.copy)


def _differences(edit: _Edited) -> list[Difference]:
    old, new, of_prose = edit.old, edit.new, list[Difference]()
    if edit.verdict is not None and edit.verdict.relation == "other" and old.is_heading and new.is_heading:
        a, b = (side.quote((side.body, side.end)) for side in (old, new))
        message = f"“{as_seen(a).rstrip('.')}” became “{as_seen(b).rstrip('.')}”"
        of_prose = [Difference("heading", message, a, b, (old.body, old.end), (new.body, new.end))]
    elif edit.verdict is not None and not (edit.findings and not (edit.a.text.strip() and edit.b.text.strip())):
        of_prose = [_located(difference, edit) for difference in edit.verdict.differences]
    return [*edit.findings, *of_prose, *edit.links]


def _located(difference: Difference, edit: _Edited) -> Difference:
    """At its place in the documents, and in their words."""
    span_a = _with_bracket(edit.a.origin(*difference.span_a), edit.old) if difference.span_a else None
    span_b = _with_bracket(edit.b.origin(*difference.span_b), edit.new) if difference.span_b else None
    a, b = edit.old.quote(span_a) if span_a else "", edit.new.quote(span_b) if span_b else ""
    message = difference.message
    for judged, written in ((difference.a, a), (difference.b, b)):
        message = message.replace(" ".join(judged.split()), " ".join(written.split()), 1)
    return replace(difference, message=message, a=a, b=b, span_a=span_a, span_b=span_b)


def _with_bracket(span: Span, side: Side) -> Span:
    """The one that closes what it opens."""
    words, (start, end) = side.quote(span), span
    return start, end + (words.count("(") > words.count(")") and side.quote((end, end + 1)) == ")")
