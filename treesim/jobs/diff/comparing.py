"""Two documents, aligned and judged. Only sentences whose words changed reach a model."""

from dataclasses import replace
from functools import partial
from itertools import zip_longest

from treesim.analysis.toolkit import Analyser
from treesim.documents.document import CELL_BORDER, MAX_CHARACTERS, MAX_WORDS, Document
from treesim.documents.splitting import Sentence, as_seen, split_document
from treesim.errors import InputError
from treesim.jobs.arguments import warn_about
from treesim.jobs.check import check_pairs
from treesim.jobs.diff.alignment import Match, align
from treesim.jobs.diff.changes import Change, Diff
from treesim.jobs.diff.renames import find_renames, renamed
from treesim.languages.english.spelling import Respelt, tidy
from treesim.meaning.models import require_roles
from treesim.results.verdict import SAME, Difference, Verdict
from treesim.settings import Settings

_SHORT_WORDS = 12


def compare_documents(
    analyser: Analyser, old: Document, new: Document, names: tuple[str, str] = ("old", "new")
) -> Diff:
    require_roles(analyser.settings)
    for name, document in zip(names, (old, new)):
        if len(document.text) > MAX_CHARACTERS or len(document.text.split(None, MAX_WORDS)) > MAX_WORDS:
            raise InputError(f"{name} is past the limit of {MAX_WORDS:,} words. Compare it chapter by chapter.")
    warn_about([" ".join(document.text[:2000].split()) for document in (old, new)], analyser.settings)
    before, after = split_document(old.text), split_document(new.text)
    matches = align([sentence.key for sentence in before], [sentence.key for sentence in after])
    changes = [_entry(match, old, before, new, after) for match in matches]
    # What is judged leaves out a clause's number.
    bodies = {
        index: (before[match.old.start].body, after[match.new.start].body)
        for index, match in enumerate(matches)
        if changes[index].status == "changed"
    }
    texts = {index: _bodies(changes[index], *starts) for index, starts in bodies.items()}
    renames = find_renames(list(texts.values()), old.text, new.text, lambda own: analyser.parse(list(map(tidy, own))))
    asked = {}
    for index, (a, b) in texts.items():
        in_new_terms = renamed(a, renames)
        if as_seen(in_new_terms.text) == as_seen(b):
            note = "renumbered" if as_seen(a) == as_seen(b) else "renamed"
            changes[index] = replace(changes[index], status="reworded", note=note)
        else:
            asked[index] = in_new_terms
    olds, news = [own.text for own in asked.values()], [texts[index][1] for index in asked]
    for (index, own), verdict in zip(asked.items(), check_pairs(analyser, olds, news) if asked else []):
        located = partial(_located, verdict, texts[index][0], own, *bodies[index])
        change = changes[index]
        is_reworded = _is_reworded(verdict, analyser.settings)
        changes[index] = (
            replace(change, status="reworded") if is_reworded else replace(change, find_differences=located)
        )
    return Diff(changes, renames, names)


def _is_reworded(verdict: Verdict, settings: Settings) -> bool:
    """In a long sentence, one changed word hides among the reworded ones, so the bar is higher."""
    cells_a, cells_b = (as_seen(text).split("|") for text in (verdict.a, verdict.b))
    if CELL_BORDER in verdict.a + verdict.b and sum(x != y for x, y in zip_longest(cells_a, cells_b)) > 1:
        return False  # the models do not know that a cell's column matters
    is_long = min(len(verdict.a.split()), len(verdict.b.split())) > _SHORT_WORDS
    return verdict.label == SAME and (not is_long or verdict.probability >= settings.reworded_from)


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
