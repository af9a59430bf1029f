"""A revision as users get it, with a method for each form in which it is shown."""

import json
import warnings
from collections.abc import Iterator
from pathlib import Path

from treesim.errors import InputError
from treesim.jobs.diff.entries import summary_of
from treesim.jobs.diff.revision import Revision
from treesim.jobs.diff.writers.markdown import markdown_summary
from treesim.jobs.diff.writers.terminal import terminal_lines
from treesim.results.marking import layered
from treesim.results.pages import render
from treesim.storage.outputs import write_document


class Diff(Revision):
    """What changed between two versions of a document.

    Attributes:
        changes: each `Change`, in the order of the new version. Every word of both is in exactly one.
        counts: how many have each status, and how many moved.
        topics: (`name`, `entries`) for each group of changes, weightiest first; the entries are places in `changes`.
        ranking: the entries of all topics, weightiest first and rewordings last.
        renames: (`old`, `new`, `times`) for each defined term that was replaced throughout.
        links: (`old`, `new`, `times`) for each address that changed.
        renumbering: (old, new) for each run of clauses that has other numbers.
        cautions: what to know before the entries, such as that the scripts of two pages differ.
        is_same: whether all is unchanged or reworded, and no term or link was replaced.
        is_unedited: whether all is unchanged and in its place, and there is no caution.
        to_json: gives JSON.
        to_html: gives a page.
        to_markdown: gives a summary for a pull request.
        redline: gives a Word file with tracked changes, as bytes; with `comments=False`, without treesim's comments.
        to_docx: writes the same to the given path. It replaces only an unedited redline, unless given `force=True`.
        own_comments: how many comments the new Word file has. They stay in its redline, with a warning.
    """

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=1)

    def to_html(self) -> str:
        return render("diff.html", diff=self, layered=layered, summary_of=summary_of)

    def to_markdown(self) -> str:
        return markdown_summary(self)

    def redline(self, comments: bool = True) -> bytes:
        from treesim.jobs.diff.writers.redline.writing import redline

        if not self.versions:
            raise InputError("A redline needs the two documents. Get the diff from `model.diff`.")
        if self.own_comments:
            warnings.warn(self.own_comments_note, stacklevel=2)
        return redline(self, self.versions, comments)

    def to_docx(self, path: str | Path, comments: bool = True, force: bool = False) -> None:
        write_document(Path(path).expanduser(), self.redline(comments), force)

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self, colour: bool = False) -> Iterator[str]:
        """The summary, the entries by topic, and last what changed in form alone."""
        return terminal_lines(self, colour)
