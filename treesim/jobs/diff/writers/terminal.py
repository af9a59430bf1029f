"""A diff as lines of text."""

from collections.abc import Callable, Iterator

from treesim.common.notices import printable
from treesim.jobs.diff.entries import Change
from treesim.jobs.diff.revision import Revision
from treesim.results.marking import marked
from treesim.results.verdict import reasons

_COLOURS = {"changed": "33", "added": "32", "removed": "31", "reworded": "2", "unchanged": "2"}
_MARKS = {True: {0xE000: "\x1b[7m", 0xE001: "\x1b[27m"}, False: {0xE000: "[", 0xE001: "]"}}


def terminal_lines(diff: Revision, colour: bool) -> Iterator[str]:
    def painted(text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour else text

    yield painted(diff.headline, "1")
    yield from map(printable, diff.cautions)
    for topic in diff.topics:
        yield "\n" + painted(f"== {topic.name} ({len(topic.entries)})", "1")
        for _, passage in diff.passages(topic):
            first = passage[0]
            place = f" ({first.place})" if first.clause or first.heading else ""
            title = printable(f"{first.label}: {first.where}{place}")
            yield "\n" + painted(title, f"1;{_COLOURS[first.status]}")
            for change in passage:
                yield from _entry_lines(change, painted, colour)
    if diff.links:
        yield "\n" + painted(f"== Links ({len(diff.links)})", "1") + "\n"
        for old, new, times in diff.links:
            how_often = f" ({times} times)" if times > 1 else ""
            yield printable(f"{old or '(none)'} → {new or '(none)'}{how_often}")
    if diff.form_notes:
        yield ""
        yield from (painted(printable(note), "2") for note in diff.form_notes)


def _entry_lines(change: Change, painted: Callable[[str, str], str], colour: bool) -> Iterator[str]:
    is_alike = change.status == "unchanged" or change.note
    sides = [(" ", change.new, "2")] if is_alike else [("-", change.old, "31"), ("+", change.new, "32")]
    for (sign, text, code), marks, edits in zip(sides, change.marks(), change.edits()):
        spans = [] if is_alike else [*marks, *edits]
        # Private-use characters hold the marks' places while the text is made safe.
        line = printable(" ".join(marked(text, spans, "\ue000", "\ue001").split())).translate(_MARKS[colour])
        if text:
            yield painted(f"{sign} {line}", "2" if change.status == "reworded" else code)
    yield from reasons([difference for difference in change.differences if difference.kind != "link"])
