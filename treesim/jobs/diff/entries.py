"""One entry of a diff."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from treesim.jobs.diff.excerpts import edits_in_context, opening, trimmed, whole_word_edits
from treesim.jobs.diff.plain_text import with_plain_quotes
from treesim.results.verdict import Difference, Span

STATUSES = ("changed", "added", "removed", "reworded", "unchanged")
RENUMBERED, RESTYLED, RELINKED, RENAMED = "renumbered", "restyled", "relinked", "renamed"
CELL, ITEM, TERM = "cell", "item", "term"  # kinds of difference that only documents have
_NUMBER = re.compile(r"^(?:\d{1,3}\.|\d{1,3}(?:\.\d{1,3})+\.?|\(?\w{1,4}\)|[A-Za-z]\.)(?=\s)")
_OF_STRUCTURE = ("heading", "reference", CELL, ITEM)  # which a quotation of the words does not show


@dataclass(frozen=True)
class Change:
    """A sentence, or a few that were split or merged, in the two versions.

    Attributes:
        status: `unchanged`, `reworded`, `changed`, `added` or `removed`.
        moved: whether it is out of order.
        old: its text in the old version.
        new: its text in the new one.
        span_old: its offsets in the old version. For a file, they count its text as it was read.
        span_new: the same in the new one.
        where_old: such as `line 12` or `page 3`.
        where_new: the same in the new version.
        note: `renumbered`, `restyled` (quotes or dashes), `relinked` or `renamed`, if that is all that happened.
        heading: the number and title of the section that it stands in.
        clause: the number of its own clause, such as `4.2(a)`.
        place: its clause and heading, or else its line, page or paragraph.
        summary: its edits in a line, as whole words in their context.
        differences: of a `changed` entry, and any changed links, with offsets into the whole versions.
    """

    status: str
    moved: bool
    old: str
    new: str
    span_old: Span | None
    span_new: Span | None
    where_old: str
    where_new: str
    note: str = ""
    find_differences: Callable[[], list[Difference]] = field(default=list, repr=False, compare=False)
    heading: str = ""
    clause: str = ""

    @cached_property
    def differences(self) -> list[Difference]:
        """Their spans count from the start of each document."""
        return self.find_differences()

    @property
    def label(self) -> str:
        """Such as "changed, moved"."""
        label = self.note or self.status
        return f"{label}, moved" if self.moved else label

    @property
    def where(self) -> str:
        return " → ".join(filter(None, [self.where_old, self.where_new]))

    @property
    def place(self) -> str:
        number, _, title = self.heading.partition(" ")
        if self.clause and self.clause.startswith(number):  # 4.2 says that it stands under 4
            return f"{self.clause} {title}".strip()
        return ", ".join(filter(None, [self.heading, self.clause])) or self.where_new or self.where_old

    @property
    def summary(self) -> str:
        if self.status not in ("changed", "reworded"):
            return summary_of([self])
        old, new = self.unnumbered(self.old), self.unnumbered(self.new)
        quoted = (found for found in self.differences if not (found.kind == "heading" and found.span_a))
        of_structure = [found.message for found in quoted if found.kind in _OF_STRUCTURE]
        lines = [*of_structure, *edits_in_context(old, new, *self.marks())]
        return "; ".join(dict.fromkeys(lines or [found.message for found in self.differences])) or opening(new)

    def unnumbered(self, text: str) -> str:
        """`place` has the number. Spaces keep the offsets."""
        return _NUMBER.sub(lambda number: " " * len(number[0]), text) if self.clause else text

    def edits(self) -> tuple[list[Span | None], list[Span | None]]:
        """Every word of `old` and of `new` that is not in both."""
        edits = whole_word_edits(*self.compared_texts()) if self.status in ("changed", "reworded") else []
        ours, theirs = ([trimmed(text, edit[side]) for edit in edits] for side, text in enumerate((self.old, self.new)))
        return [span for span in ours if span], [span for span in theirs if span]

    def compared_texts(self) -> tuple[str, str]:
        """For a word diff, in which the style of quotes shows only if nothing else changed."""
        plain = with_plain_quotes(self.old), with_plain_quotes(self.new)
        return (self.old, self.new) if self.note == RESTYLED else plain

    def marks(self) -> tuple[list[Span | None], list[Span | None]]:
        """What to highlight in `old` and in `new`: the differences, or else every word that is not in both."""
        if self.status == "reworded":
            return self.edits()
        if self.status != "changed" or not (self.span_old and self.span_new):
            return [], []
        inside = [difference.shifted(-self.span_old[0], -self.span_new[0]) for difference in self.differences]
        return [difference.span_a for difference in inside], [difference.span_b for difference in inside]

    def to_dict(self) -> dict[str, Any]:
        names = ("status", "moved", "old", "new", "span_old", "span_new", "where_old", "where_new", "note", "heading")
        return {
            **{name: getattr(self, name) for name in names},
            "clause": self.clause,
            "summary": self.summary,
            "differences": [difference.to_dict() for difference in self.differences],
        }


def summary_of(passage: Sequence[Change]) -> str:
    """One line for an edited entry, or for neighbours that came, went or moved together."""
    first = passage[0]
    if first.status in ("changed", "reworded") and not first.note:
        return first.summary
    words = " ".join(change.unnumbered(change.new or change.old) for change in passage)
    return f"{'moved' if first.moved else first.status} “{opening(words)}”"
