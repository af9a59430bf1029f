"""What changed between two versions of a document."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from treesim.jobs.diff.renames import Rename
from treesim.messages import printable
from treesim.results.marking import marked, unshared_words
from treesim.results.pages import render
from treesim.results.verdict import Difference, Span, reasons

STATUSES = ("changed", "added", "removed", "reworded", "unchanged")
_COLOURS = {"changed": "33", "added": "32", "removed": "31", "reworded": "2", "unchanged": "2"}
_MARKS = {True: {0xE000: "\x1b[7m", 0xE001: "\x1b[27m"}, False: {0xE000: "[", 0xE001: "]"}}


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
        note: `renumbered` or `renamed`, if that is all that happened.
        differences: of a `changed` entry, with offsets into the whole versions.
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

    @cached_property
    def differences(self) -> list[Difference]:
        """Of a `changed` entry. Their spans count from the start of each document."""
        return self.find_differences()

    def marks(self) -> tuple[list[Span | None], list[Span | None]]:
        """What to highlight in `old` and in `new`: the differences, or else every word that is not in both."""
        if self.status == "reworded":
            return unshared_words(self.old, self.new)
        if self.status != "changed" or not (self.span_old and self.span_new):
            return [], []
        inside = [difference.shifted(-self.span_old[0], -self.span_new[0]) for difference in self.differences]
        return [difference.span_a for difference in inside], [difference.span_b for difference in inside]

    def to_dict(self) -> dict[str, Any]:
        names = ("status", "moved", "old", "new", "span_old", "span_new", "where_old", "where_new", "note")
        return {
            **{name: getattr(self, name) for name in names},
            "differences": [difference.to_dict() for difference in self.differences],
        }


@dataclass(frozen=True)
class Diff:
    """What changed between two versions of a document.

    Attributes:
        changes: each `Change`, in the order of the new version. Every word of both is in exactly one.
        counts: how many have each status, and how many moved.
        renames: (`old`, `new`, `times`) for each term that was replaced throughout.
        is_same: whether all is unchanged or reworded, and nothing was renamed.
        to_json: gives JSON.
        to_html: gives a page.
    """

    changes: list[Change]
    renames: list[Rename]
    names: tuple[str, str] = ("old", "new")

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(change.status for change in self.changes)
        return {**{status: found[status] for status in STATUSES}, "moved": sum(change.moved for change in self.changes)}

    @property
    def is_same(self) -> bool:
        """A new name may stand for a new party, so a rename counts against it."""
        return not self.renames and all(change.status in ("unchanged", "reworded") for change in self.changes)

    def to_dict(self) -> dict[str, Any]:
        changes, renames = [change.to_dict() for change in self.changes], [rename._asdict() for rename in self.renames]
        return {"format_version": 1, "counts": self.counts, "renames": renames, "changes": changes}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=1)

    def to_html(self) -> str:
        return render("diff.html", diff=self)

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self, colour: bool = False) -> Iterator[str]:
        """The summary, and then every entry but those that are unchanged and in place."""

        def painted(text: str, code: str) -> str:
            return f"\x1b[{code}m{text}\x1b[0m" if colour else text

        yield painted(
            ", ".join(f"{count} {name}" for name, count in self.counts.items() if count) or "Both are empty.", "1"
        )
        yield from (printable(f"Renamed throughout: {old} → {new} ({times} times)") for old, new, times in self.renames)
        for change in self.changes:
            if change.status == "unchanged" and not change.moved:
                continue
            what = ", ".join(filter(None, [change.note or change.status, "moved" * change.moved]))
            heading = f"{what}: {' → '.join(filter(None, [change.where_old, change.where_new]))}"
            if change.note:  # the summary has said what happened to these
                yield painted(heading, "2")
                continue
            yield "\n" + painted(heading, f"1;{_COLOURS[change.status]}")
            sides = [] if change.status == "unchanged" else [("-", change.old, "31"), ("+", change.new, "32")]
            for (sign, text, code), spans in zip(sides or [(" ", change.new, "2")], change.marks()):
                # Private-use characters hold the marks' places while the text is made safe.
                line = printable(" ".join(marked(text, spans, "\ue000", "\ue001").split()))
                line = line.translate(_MARKS[colour])
                if text:
                    yield painted(f"{sign} {line}", "2" if change.status == "reworded" else code)
            yield from reasons(change.differences)
