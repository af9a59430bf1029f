"""What changed between two versions of a document. It knows nothing of how it is shown."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from treesim.jobs.diff import review
from treesim.jobs.diff.entries import STATUSES, Change
from treesim.jobs.diff.exact.renames import Rename
from treesim.jobs.diff.matching.versions import Versions
from treesim.jobs.diff.stakes import Topic, topics_of
from treesim.results.verdict import Difference


@dataclass(frozen=True)
class Revision:
    """Users get it as a `Diff`, which describes its attributes."""

    changes: list[Change]
    renames: list[Rename]
    names: tuple[str, str] = ("old", "new")
    link_changes: list[Difference] = field(default_factory=list, repr=False)
    versions: Versions | None = field(default=None, repr=False, compare=False)
    grammar_notes: list[str] = field(default_factory=list, repr=False)
    warnings: list[str] = field(default_factory=list, repr=False)  # of the command that made it, for saved summaries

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
    def topics(self) -> list[Topic]:
        return topics_of(self.changes, self.versions.language if self.versions else None)

    @property
    def ranking(self) -> list[int]:
        return [entry for topic in self.topics for entry in topic.entries]

    def passages(self, topic: Topic) -> list[tuple[int, list[Change]]]:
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
        if self.is_unedited:
            return "No changes"
        return ", ".join(f"{count} {name}" for name, count in self.counts.items() if count) or "Both are empty"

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
        notes = list(review.form_notes(self.changes))
        if numbers := ", ".join(f"{old} → {new}" for old, new in self.renumbering):
            notes.append(f"Renumbered: {numbers}")
        return notes

    @property
    def own_comments(self) -> int:
        return self.versions.new.outline.document.comments if self.versions else 0

    @property
    def own_comments_note(self) -> str:
        if not self.own_comments:
            return ""
        comments = "1 comment" if self.own_comments == 1 else f"{self.own_comments} comments"
        return f"The redline still holds {comments} from {self.names[1]}. Check before you send it to anyone else."

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": 1,
            "counts": self.counts,
            "topics": [topic._asdict() for topic in self.topics],
            "ranking": self.ranking,
            "renames": [rename._asdict() for rename in self.renames],
            "changes": [change.to_dict() for change in self.changes],
            "links": [link._asdict() for link in self.links],
            "renumbering": [{"old": old, "new": new} for old, new in self.renumbering],
            "cautions": self.cautions,
        }
