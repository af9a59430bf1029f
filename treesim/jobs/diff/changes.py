"""What changed between two versions of a document."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from treesim.errors import InputError
from treesim.jobs.diff import review
from treesim.jobs.diff.entries import STATUSES, Change
from treesim.jobs.diff.markdown import markdown_summary
from treesim.jobs.diff.renames import Rename
from treesim.jobs.diff.terminal import terminal_lines
from treesim.jobs.diff.versions import Versions
from treesim.results.marking import layered
from treesim.results.pages import render
from treesim.results.verdict import Difference
from treesim.storage.atomic import write_bytes

__all__ = ["STATUSES", "Change", "Diff"]


@dataclass(frozen=True)
class Diff:
    """What changed between two versions of a document.

    Attributes:
        changes: each `Change`, in the order of the new version. Every word of both is in exactly one.
        counts: how many have each status, and how many moved.
        topics: (`name`, `entries`) for each group of changes, weightiest first; the entries are places in `changes`.
        renames: (`old`, `new`, `times`) for each term that was replaced throughout.
        links: (`old`, `new`, `times`) for each address that changed.
        renumbering: (old, new) for each run of clauses that has other numbers.
        cautions: what to know before the entries, such as that the scripts of two pages differ.
        is_same: whether all is unchanged or reworded, and no term or link was replaced.
        is_unedited: whether all is unchanged and in its place, and there is no caution.
        to_json: gives JSON.
        to_html: gives a page.
        to_markdown: gives a summary for a pull request.
        to_docx: writes a Word file with tracked changes to the given path.
    """

    changes: list[Change]
    renames: list[Rename]
    names: tuple[str, str] = ("old", "new")
    link_changes: list[Difference] = field(default_factory=list, repr=False)
    versions: Versions | None = field(default=None, repr=False, compare=False)
    grammar_notes: list[str] = field(default_factory=list, repr=False)

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(change.status for change in self.changes)
        return {**{status: found[status] for status in STATUSES}, "moved": sum(change.moved for change in self.changes)}

    @property
    def is_same(self) -> bool:
        """A new name may stand for a new party, and a new address for other terms, so both count against it."""
        is_replaced = bool(self.renames or self.link_changes)
        return not is_replaced and all(change.status in ("unchanged", "reworded") for change in self.changes)

    @property
    def is_unedited(self) -> bool:
        return not self.cautions and all(change.status == "unchanged" and not change.moved for change in self.changes)

    @cached_property
    def topics(self) -> list[review.Topic]:
        binding_words = self.versions.language.documents.binding_words if self.versions else frozenset()
        return review.topics_of(self.changes, binding_words)

    def passages(self, topic: review.Topic) -> list[tuple[int, list[Change]]]:
        """A topic's entries as they are shown, each group with the place of its first."""
        groups = review.passages(self.changes, topic.entries)
        return [(group[0], [self.changes[entry] for entry in group]) for group in groups]

    @property
    def links(self) -> list[review.Link]:
        return review.grouped_links(self.link_changes)

    @cached_property
    def renumbering(self) -> list[tuple[str, str]]:
        return review.renumbering(self.versions) if self.versions else []

    @property
    def headline(self) -> str:
        return ", ".join(f"{count} {name}" for name, count in self.counts.items() if count) or "Both are empty."

    @property
    def cautions(self) -> list[str]:
        """What a reviewer must know before the entries."""
        found = [f"Renamed throughout: {old} → {new} ({times} times)" for old, new, times in self.renames]
        if self.versions and self.versions.old.outline.document.unread != self.versions.new.outline.document.unread:
            found.append("The scripts or style sheets differ. What they do to the page is not compared.")
        return found + self.grammar_notes

    @property
    def form_notes(self) -> list[str]:
        """What changed in form alone."""
        numbers = ", ".join(f"{old} → {new}" for old, new in self.renumbering)
        return [*review.form_notes(self.changes), *[f"Renumbered: {numbers}"] * bool(numbers)]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": 1,
            "counts": self.counts,
            "topics": [topic._asdict() for topic in self.topics],
            "renames": [rename._asdict() for rename in self.renames],
            "changes": [change.to_dict() for change in self.changes],
            "links": [link._asdict() for link in self.links],
            "renumbering": [{"old": old, "new": new} for old, new in self.renumbering],
            "cautions": self.cautions,
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=1)

    def to_html(self) -> str:
        return render("diff.html", diff=self, layered=layered)

    def to_markdown(self) -> str:
        return markdown_summary(self)

    def to_docx(self, path: str | Path) -> None:
        from treesim.jobs.diff.redline.writing import redline

        if not self.versions:
            raise InputError("A redline needs the two documents. Get the diff from `model.diff`.")
        write_bytes(Path(path).expanduser(), redline(self, self.versions))

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self, colour: bool = False) -> Iterator[str]:
        """The summary, the entries by topic, and last what changed in form alone."""
        return terminal_lines(self, colour)
