"""What a reviewer is told once: passages that came or went together, links, and what is only form."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from treesim.documents.outline import Clause
from treesim.jobs.diff.entries import RELINKED, RENAMED, RENUMBERED, RESTYLED, Change
from treesim.jobs.diff.matching.versions import Versions
from treesim.results.verdict import Difference

_NOTES = {
    RENUMBERED: "in their numbers, or in references that follow their clauses",
    RESTYLED: "in their quotes or dashes",
    RELINKED: "in their links",
    RENAMED: "in a renamed term",
}


class Link(NamedTuple):
    old: str  # the address; empty for a link that is new
    new: str
    times: int


def passages(changes: Sequence[Change], entries: Sequence[int]) -> list[list[int]]:
    """Neighbours under one heading that came, went or moved together are shown as one."""

    def passage(item: tuple[int, int]) -> object:
        place, entry = item
        change = changes[entry]
        is_alone = change.status == "changed" or change.differences or (change.status == "reworded" and not change.note)
        return entry if is_alone else (entry - place, change.label, change.heading)

    return [[entry for _, entry in run] for _, run in groupby(enumerate(entries), passage)]


def grouped_links(links: Sequence[Difference]) -> list[Link]:
    return [Link(old, new, times) for (old, new), times in Counter((link.a, link.b) for link in links).items()]


def form_notes(changes: Sequence[Change]) -> Iterator[str]:
    """How many entries differ only in form."""
    counts = Counter(change.note for change in changes)
    for note, wording in _NOTES.items():
        if counts[note]:
            yield f"{counts[note]} {'entry differs' if counts[note] == 1 else 'entries differ'} only {wording}."


def renumbering(versions: Versions) -> list[tuple[str, str]]:
    """Such as ("4–10", "3–9"). A clause that only follows the one above it is left out."""

    def follows_parent(old: Clause, new: Clause) -> bool:
        above = old.parent and versions.clauses.get(old.parent)
        return bool(above and above.address) and above is new.parent and old.address[-1] == new.address[-1]

    moves = [
        (old, new)
        for old in versions.old.outline.clauses
        if old.style and (new := versions.clauses.get(old)) and new.style
        if versions.new_of.get(old.first) == new.first
        if old.address != new.address and not follows_parent(old, new)
    ]

    def series(item: tuple[int, tuple[Clause, Clause]]) -> object:
        """The same for neighbours that shifted alike."""
        place, (old, new) = item
        lasts = (old.address[-1], new.address[-1])
        if not all(map(str.isdecimal, lasts)):
            return place
        return old.address[:-1], new.address[:-1], int(lasts[0]) - place, int(lasts[1]) - place

    found = []
    moves.sort(key=lambda move: len(move[0].address))
    for _, run in groupby(enumerate(moves), series):
        old_numbers, new_numbers = zip(*(move for _, move in run))
        found.append((old_numbers[0].first, _range(old_numbers), _range(new_numbers)))
    return [(old, new) for _, old, new in sorted(found)]


def _range(clauses: Sequence[Clause]) -> str:
    return "–".join(dict.fromkeys([clauses[0].number, clauses[-1].number]))
