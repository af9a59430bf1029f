"""Two documents, aligned and judged. Only sentences whose words changed reach a model."""

from dataclasses import replace
from functools import partial

from treesim.analysis.toolkit import Toolkit
from treesim.documents.document import MAX_CHARACTERS, MAX_WORDS, Document
from treesim.documents.splitting import Sentence, as_seen, split_document
from treesim.errors import InputError
from treesim.jobs.arguments import warn_about
from treesim.jobs.check import check_pairs
from treesim.jobs.diff.alignment import Match, align
from treesim.jobs.diff.changes import Change, Diff
from treesim.jobs.diff.renames import find_renames, renamed
from treesim.languages.spelling import Respelt, tidy
from treesim.meaning.models import require_verdicts
from treesim.results.verdict import Difference, Verdict


def compare_documents(tools: Toolkit, old: Document, new: Document, names: tuple[str, str] = ("old", "new")) -> Diff:
    require_verdicts(tools.settings, "check")
    for name, document in zip(names, (old, new)):
        if len(document.text) > MAX_CHARACTERS or len(document.text.split(None, MAX_WORDS)) > MAX_WORDS:
            raise InputError(f"{name} is past the limit of {MAX_WORDS:,} words. Compare it chapter by chapter.")
    warn_about([" ".join(document.text[:2000].split()) for document in (old, new)], tools.settings)
    before, after = split_document(old.text, tools.language), split_document(new.text, tools.language)
    matches = align([sentence.key for sentence in before], [sentence.key for sentence in after])
    changes = [_entry(match, old, before, new, after) for match in matches]
    # What is judged leaves out a clause's number.
    bodies = {
        index: (before[match.old.start].body, after[match.new.start].body)
        for index, match in enumerate(matches)
        if changes[index].status == "changed"
    }
    texts = {index: _bodies(changes[index], *starts) for index, starts in bodies.items()}
    renames = find_renames(
        list(texts.values()), old.text, new.text, lambda examples: tools.reader.parse(list(map(tidy, examples)))
    )
    asked = {}
    for index, (a, b) in texts.items():
        in_new_terms = renamed(a, renames)
        if as_seen(in_new_terms.text) == as_seen(b):
            note = "renumbered" if as_seen(a) == as_seen(b) else "renamed"
            changes[index] = replace(changes[index], status="reworded", note=note)
        else:
            asked[index] = in_new_terms
    olds, news = [judged.text for judged in asked.values()], [texts[index][1] for index in asked]
    for (index, judged), verdict in zip(asked.items(), check_pairs(tools, olds, news, "diff") if asked else []):
        located = partial(_located, verdict, texts[index][0], judged, *bodies[index])
        change = changes[index]
        changes[index] = replace(change, status="reworded") if verdict else replace(change, find_differences=located)
    return Diff(changes, renames, names)


def _entry(match: Match, old: Document, before: list[Sentence], new: Document, after: list[Sentence]) -> Change:
    """`changed` stands for any edit, until it is judged."""
    span_old = (before[match.old.start].start, before[match.old[-1]].end) if match.old else None
    span_new = (after[match.new.start].start, after[match.new[-1]].end) if match.new else None
    a, where_old = (old.text[slice(*span_old)], old.where(span_old[0])) if span_old else ("", "")
    b, where_new = (new.text[slice(*span_new)], new.where(span_new[0])) if span_new else ("", "")
    status = "added" if not a else "removed" if not b else "unchanged" if as_seen(a) == as_seen(b) else "changed"
    return Change(status, match.moved, a, b, span_old, span_new, where_old, where_new)


def _bodies(change: Change, start_old: int, start_new: int) -> tuple[str, str]:
    assert change.span_old and change.span_new
    return change.old[start_old - change.span_old[0] :], change.new[start_new - change.span_new[0] :]


def _located(verdict: Verdict, old: str, in_new_terms: Respelt, start_old: int, start_new: int) -> list[Difference]:
    """The verdict's differences, at their places in the documents."""
    found = []
    for difference in verdict.find_differences():
        if difference.span_a:
            start, end = in_new_terms.origin(*difference.span_a)
            judged, written = (" ".join(words.split()) for words in (difference.a, old[start:end]))
            message = difference.message.replace(judged, written, 1)
            difference = replace(difference, message=message, a=old[start:end], span_a=(start, end))
        found.append(difference.shifted(start_old, start_new))
    return found
