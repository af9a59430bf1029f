"""`diff` on whole essays that their writers revised, against people's alignment and labels (ArgRewrite)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, product

import treesim
from benchmarks.harness import files_of, report
from treesim.datasets.revision_sets import DraftSentence, Revision, aligned_revisions, read_drafts
from treesim.jobs.diff.entries import Change
from treesim.results.verdict import Span

_FLAGGED = {"changed", "added", "removed"}


class Essay:
    """A draft as running text, so that `diff` must find the sentences itself."""

    def __init__(self, sentences: Sequence[DraftSentence]) -> None:
        self.sentences, self.texts = sentences, [" ".join(sentence.text.split()) for sentence in sentences]
        self.text = " ".join(self.texts)
        self._starts = list(accumulate((len(text) + 1 for text in self.texts), initial=0))

    def within(self, span: Span | None) -> list[int]:
        """People's sentences that have any character in it."""
        start, end = span or (0, 0)
        return [i for i, text in enumerate(self.texts) if start < self._starts[i] + len(text) and self._starts[i] < end]

    def quote(self, sentences: Sequence[int]) -> str:
        return " ".join(self.texts[i] for i in sentences)


def _revisions(old: Essay, new: Essay) -> Iterator[Revision]:
    """With the sentences that are in one draft alone."""
    aligned = list(aligned_revisions(old.sentences, new.sentences))
    yield from aligned
    before, after = {i for one in aligned for i in one.old}, {j for one in aligned for j in one.new}
    yield from (Revision([i], [], one.purposes) for i, one in enumerate(old.sentences) if i not in before)
    yield from (Revision([], [j], one.purposes) for j, one in enumerate(new.sentences) if j not in after)


def tally(old: Essay, new: Essay, changes: Sequence[Change]) -> Counter[str]:
    entries = [(old.within(change.span_old), new.within(change.span_new), change.status) for change in changes]
    revisions, counts = list(_revisions(old, new)), Counter[str]()
    ours = {pair for before, after, _ in entries for pair in product(before, after)}
    theirs = {pair for revision in revisions for pair in product(revision.old, revision.new)}
    for kind, pairs in (("ours", ours), ("theirs", theirs), ("both", ours & theirs)):
        counts[kind] = len(pairs)
        counts[f"{kind}, edited"] = sum(old.texts[i] != new.texts[j] for i, j in pairs)
    for revision in revisions:
        if revision.is_content is None or old.quote(revision.old) == new.quote(revision.new):
            continue
        called = {
            status for before, after, status in entries if {*before} & {*revision.old} or {*after} & {*revision.new}
        }
        kind = "content" if revision.is_content else "surface"
        for name in (kind, f"{kind} in place") if revision.old and revision.new else (kind,):
            counts[name] += 1
            counts[f"{name}, flagged"] += bool(called & _FLAGGED)
    return counts


def print_figures(counts: Counter[str]) -> None:
    for which, name, target in (("", "all sentences", ">= 0.95"), (", edited", "edited sentences alone", "")):
        found = counts[f"ours{which}"] + counts[f"theirs{which}"]
        report(f"F1 of the alignment, {name}", 2 * counts[f"both{which}"], found, target, "")
    for kind, target in (("content", ">= 0.95"), ("content in place", ""), ("surface in place", "")):
        report(f"revisions of {kind} that are flagged", counts[f"{kind}, flagged"], counts[kind], target, "")


def main(dataset: str = "argrewrite-test") -> None:
    model, counts = treesim.load(), Counter[str]()
    for path in files_of(dataset):
        old, new = map(Essay, read_drafts(path))
        counts += tally(old, new, model.diff(old.text, new.text).changes)
    print_figures(counts)
