"""Two documents, aligned and judged. Only sentences whose words changed reach a model."""

from dataclasses import replace
from functools import partial

from treesim.analysis.toolkit import Toolkit
from treesim.documents.document import MAX_CHARACTERS, MAX_WORDS, Document
from treesim.documents.labels import item_numbers
from treesim.errors import InputError
from treesim.jobs.arguments import warn_about
from treesim.jobs.check import check_pairs
from treesim.jobs.diff.entries import RELINKED, RENAMED, RENUMBERED, RESTYLED, Change
from treesim.jobs.diff.exact.links import Links
from treesim.jobs.diff.exact.marks import Findings, not_prose
from treesim.jobs.diff.exact.references import References
from treesim.jobs.diff.exact.renames import Rename, is_of_defined_term, renamed, replaced_throughout
from treesim.jobs.diff.exact.terms import term_changes
from treesim.jobs.diff.matching.equality import has_equal_words, joints
from treesim.jobs.diff.matching.versions import Side, Versions
from treesim.jobs.diff.plain_text import Replacement, plainly_set, replaced
from treesim.jobs.diff.reasons import Edited, reasons_for
from treesim.jobs.diff.result import Diff
from treesim.judge.networks import require_verdicts
from treesim.languages.spelling import Respelt, tidy
from treesim.results.verdict import Difference, Span
from treesim.workers.watch import begin, tracked


def compare_documents(tools: Toolkit, old: Document, new: Document, names: tuple[str, str] = ("old", "new")) -> Diff:
    require_verdicts(tools.settings)
    for name, document in zip(names, (old, new)):
        if len(document.text) > MAX_CHARACTERS or len(document.text.split(None, MAX_WORDS)) > MAX_WORDS:
            raise InputError(f"{name} is past the limit of {MAX_WORDS:,} words. Compare it chapter by chapter.")
        if document.is_file and not document.text.strip():
            raise InputError(f"{name} is empty: it has no text to compare. Check that it was saved or sent whole.")
    warn_about([" ".join(document.text[:2000].split()) for document in (old, new)], tools.settings)
    begin("Matching the two versions")
    versions = Versions(old, new, tools.language)
    exact, changes, edited = _Exact(versions), [], {}
    for index, match in enumerate(tracked(versions.matches, "Finding the edits")):
        before, after = versions.old.side(match.old), versions.new.side(match.new)
        changes.append(_entry(before, after, match.moved))
        if before and after and (edit := _edited(before, after, match.moved, exact)):
            edited[index] = edit

    reworded = [edit for edit in edited.values() if edit.has_other_words]
    renames = _compare_terms(tools, reworded, old, new)
    if asked := [edit for edit in reworded if not edit.is_renamed]:
        verdicts = check_pairs(tools, [edit.a.text for edit in asked], [edit.b.text for edit in asked], "diff")
        for edit, verdict in zip(asked, verdicts):
            edit.verdict = verdict
    for index, edit in edited.items():
        changes[index] = _judged(changes[index], edit)
    links = [link for edit in edited.values() for link in edit.links]
    notes = {edit.verdict.note for edit in edited.values() if edit.verdict is not None} - {""}
    return Diff(changes, renames, names, links, versions, sorted(notes))


def _compare_terms(tools: Toolkit, edits: list[Edited], old: Document, new: Document) -> list[Rename]:
    """Gives the defined terms that were renamed, and puts each edit's old prose in the new terms."""
    pairs = [(edit.a.text, edit.b.text) for edit in edits]
    throughout = replaced_throughout(
        pairs, old.text, new.text, lambda texts: tools.reader.parse(list(map(tidy, texts)))
    )
    renames = [rename for rename in throughout if is_of_defined_term(rename, pairs, old.text, tools.language)]
    others = [rename for rename in throughout if rename not in renames]
    for edit in edits:
        edit.a = renamed(edit.a, renames)
        edit.is_renamed = not edit.has_other_words
        edit.findings += term_changes(edit.a, edit.b, others, edit.old.is_heading or edit.new.is_heading)
    return renames


def _entry(old: Side | None, new: Side | None, moved: bool) -> Change:
    """One that is in both versions stands as unchanged, until it is judged."""
    (a, span_old, where_old), (b, span_new, where_new) = (
        (side.text, side.span, side.outline.document.where(side.start)) if side else ("", None, "")
        for side in (old, new)
    )
    status, latest = "added" if not old else "removed" if not new else "unchanged", new or old
    assert latest
    heading = latest.outline.heading_of(latest.sentences.start)
    clause = latest.outline.clause_of[latest.sentences.start]
    number = clause.number if clause else ""
    return Change(status, moved, a, b, span_old, span_new, where_old, where_new, heading=heading, clause=number)


class _Exact:
    """What needs no model."""

    def __init__(self, versions: Versions) -> None:
        self.findings, self.references, self.links = Findings(versions), References(versions), Links(versions)


def _edited(old: Side, new: Side, moved: bool, exact: _Exact) -> Edited | None:
    referring, is_equal = exact.references.compare(old, new), has_equal_words(old, new)
    found, links = [*referring.findings, *exact.findings.of(old, new, moved)], exact.links.changes(old, new, is_equal)
    if is_equal and not (found or links):
        return None
    ours, theirs = ([side.quote(span).strip() for span in _numbers(side)] for side in (old, new))
    is_renumbered = ours != theirs or referring.is_rewritten
    a, b = _prose(old, [*referring.old, *not_prose(old)]), _prose(new, [*referring.new, *not_prose(new)])
    edit = Edited(old, new, found, links, is_renumbered, a, b, is_equal)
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
    return replaced(side.outline.document.text, side.body, side.end, [*replacements, *numbers, *joints(side)])


def _judged(change: Change, edit: Edited) -> Change:
    is_same = edit.verdict is None or bool(edit.verdict)
    if edit.findings or not is_same:
        moved = change.moved or any(finding.kind == "heading" for finding in edit.findings)
        return replace(change, status="changed", moved=moved, find_differences=partial(reasons_for, edit))
    note = ""
    if edit.verdict is None:
        note = (
            RENAMED if edit.is_renamed else RELINKED if edit.links else RENUMBERED if edit.is_renumbered else RESTYLED
        )
    return replace(change, status="reworded", note=note, find_differences=edit.links.copy)
