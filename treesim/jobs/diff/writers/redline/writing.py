"""The redline: the new version with tracked changes, a comment on each change, and a summary at its top."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from treesim.documents.word.file import Element, WordFile, new_element, value_of, w
from treesim.jobs.diff.entries import Change, summary_of
from treesim.jobs.diff.matching.versions import Versions
from treesim.jobs.diff.review import passages
from treesim.jobs.diff.revision import Revision
from treesim.jobs.diff.writers.redline.drafts import Draft, writable
from treesim.jobs.diff.writers.redline.tracking import AUTHOR, DELETED, INSERTED, Tracker
from treesim.jobs.diff.writers.redline.validity import make_valid


def redline(diff: Revision, versions: Versions, comments: bool) -> bytes:
    old = Draft(versions.old.outline, diff.changes, False, versions.language)
    new = Draft(versions.new.outline, diff.changes, True, versions.language)
    tracker = Tracker(old, new)
    tracker.track()
    if comments:
        _add_comments(diff, new, tracker)
    make_valid(new.file.roots, old.file.roots)
    return new.file.to_bytes()


def _add_comments(diff: Revision, new: Draft, tracker: Tracker) -> None:
    body = new.file.body
    remarks, unplaced = [], []
    remarked = [entry for entry, change in enumerate(diff.changes) if any(_remark(change))]
    for entries in passages(diff.changes, remarked):
        change = diff.changes[entries[0]]
        runs = [run for entry in entries for run in tracker.places[entry, not change.new]]
        # Word allows no comment in a header.
        if runs := [run for run in runs if body in run.iterancestors()]:
            remarks.append((_child_of_paragraph(runs[0]), _child_of_paragraph(runs[-1]), list(_remark(change))))
        else:
            unplaced += [diff.changes[entry] for entry in entries]
    if (first := next(body.iter(w("p")), None)) is not None and not diff.is_unedited:
        first.insert(len(first.findall(w("pPr"))), start := new_element("r"))
        remarks.insert(0, (start, start, [*_summary(diff), *_elsewhere(unplaced)]))
    for remark in remarks:
        _add_comment(new.file, *remark)


def _remark(change: Change) -> Iterator[str]:
    if change.status in ("added", "removed"):
        yield f"{change.status.capitalize()}: only the {'new' if change.new else 'old'} version has this."
    if change.status == "reworded" and not change.note:
        yield "Reworded: it seems to mean the same."
    if change.moved:
        yield f"Moved here from {change.where_old} of the old version."
    yield from dict.fromkeys(f"{found.kind.capitalize()}: {found.message}" for found in change.differences)


def _summary(diff: Revision) -> Iterator[str]:
    yield f"{diff.names[0]} → {diff.names[1]}: {diff.headline}."
    yield from diff.cautions
    yield from diff.warnings
    for topic in diff.topics:
        yield f"{topic.name} ({len(topic.entries)})"
        yield from (f"• {passage[0].place}: {summary_of(passage)}" for _, passage in diff.passages(topic))
    if diff.links:
        yield f"Links ({len(diff.links)})"
    yield from diff.form_notes


def _elsewhere(changes: Sequence[Change]) -> Iterator[str]:
    """Those in headers, comments, text boxes and included files."""
    for change in changes:
        texts = " → ".join(f"“{text}”" for text in (change.old, change.new) if text)
        yield " ".join([f"{change.label.capitalize()} ({change.heading or change.where}): {texts}", *_remark(change)])


def _add_comment(file: WordFile, first: Element, last: Element, lines: Sequence[str]) -> None:
    text = "\n".join(writable(" ".join(line.split())) for line in lines)
    number = str(file.document.comments.add_comment(text, AUTHOR, AUTHOR[0]).comment_id)
    first.addprevious(new_element("commentRangeStart", id=number))
    end = [new_element("commentRangeEnd", id=number), new_element("r", new_element("commentReference", id=number))]
    paragraph, place = _end_of_comment(last)
    paragraph[place:place] = end


def _end_of_comment(last: Element) -> tuple[Element, int]:
    """Not in a paragraph that came or went, which the comment would keep from going."""
    paragraph = last.getparent()
    if _has_tracked_end(paragraph) and paragraph.find(f"{w('r')}/{w('t')}") is None:
        for following in takewhile(lambda block: block.tag == w("p"), paragraph.itersiblings(w("p"), w("tbl"))):
            if not _has_tracked_end(following):
                return following, len(following.findall(w("pPr")))
    return paragraph, paragraph.index(last) + 1


def _has_tracked_end(paragraph: Element) -> bool:
    return any(value_of(paragraph, "pPr", "rPr", fate) for fate in (INSERTED, DELETED))


def _child_of_paragraph(element: Element) -> Element:
    """Outside any tracked change, so that the comment outlasts it."""
    return next(one for one in (element, *element.iterancestors()) if one.getparent().tag == w("p"))
