"""An item that moves under another item has changed its scope, and one in a list that was turned round its rank."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from treesim.documents.document import INDENT, PLAIN_TEXT
from treesim.documents.outline import Outline
from treesim.jobs.diff.entries import ITEM
from treesim.jobs.diff.excerpts import opening
from treesim.jobs.diff.matching.versions import Side, Versions
from treesim.results.verdict import Difference

_DEEPER = 6  # points by which an item must be indented to stand under another
_SPACE = 3  # points
_LONGEST_NAME = 8  # words
_Parents = dict[int, int | None]  # for the sentence that opens each item, the one that opens the item above it


class Scopes:
    def __init__(self, versions: Versions) -> None:
        self._versions = versions

    @cached_property
    def _parents(self) -> tuple[_Parents, _Parents]:
        return _parents(self._versions.old.outline), _parents(self._versions.new.outline)

    @cached_property
    def _counting_down(self) -> tuple[set[int], set[int]]:
        return _counting_down(self._versions.old.outline), _counting_down(self._versions.new.outline)

    def changes(self, old: Side, new: Side, moved: bool) -> list[Difference]:
        return [*self._other_parent(old, new, moved), *self._other_direction(old, new)]

    def _other_direction(self, old: Side, new: Side) -> Iterator[Difference]:
        """The numbers of a list that counts down are ranks, so other ones are no mere renumbering."""
        i, j = old.sentences.start, new.sentences.start
        a, b = ".".join(_number(old.outline, i)), ".".join(_number(new.outline, j))
        was_down, is_down = i in self._counting_down[0], j in self._counting_down[1]
        if a and b and a != b and was_down != is_down:
            yield Difference(ITEM, f"number {a} became {b}, as the list now counts {'down' if is_down else 'up'}", a, b)

    def _other_parent(self, old: Side, new: Side, moved: bool) -> Iterator[Difference]:
        i, j, versions = old.sentences.start, new.sentences.start, self._versions
        if i not in self._parents[0] or j not in self._parents[1]:
            return
        before, after = self._parents[0][i], self._parents[1][j]
        # An item above that came or went has its own entry.
        if not (before is None or before in versions.new_of) or not (after is None or after in versions.old_of):
            return
        if before is not None and after is not None and versions.share_entry(before, after):
            return
        if not (moved or _shows_depth(old, new, before, after)):
            return
        a, b = _name(old.outline, before), _name(new.outline, after)
        if a and b:
            message = f"it moved from under “{a}” to under “{b}”"
        else:
            message = f"it no longer stands under “{a}”" if a else f"it now stands under “{b}”"
        if a != b:
            yield Difference(ITEM, message, a, b)


def _shows_depth(old: Side, new: Side, before: int | None, after: int | None) -> bool:
    """Whether an item that kept its place in the order shows that its depth is another."""
    i, j = old.sentences.start, new.sentences.start
    if _number(old.outline, i) or _number(new.outline, j):
        return _number(old.outline, i) != _number(new.outline, j)
    # Formats differ in how far they indent a bullet below a numbered clause.
    is_of_clause = any(_number(side.outline, parent) for side, parent in ((old, before), (new, after)))
    return not is_of_clause or old.outline.document.format == new.outline.document.format


def _number(outline: Outline, sentence: int | None) -> tuple[str, ...]:
    label = None if sentence is None else outline.sentences[sentence].label
    return label.number if label else ()


def _name(outline: Outline, sentence: int | None) -> str:
    return "" if sentence is None else opening(outline.sentences[sentence].key, _LONGEST_NAME).rstrip(".:;")


def _counting_down(outline: Outline) -> set[int]:
    """The sentences that open the items of such lists. After 1 and 2, another 1 opens another list."""
    lists = defaultdict[object, list[tuple[int, int]]](list)
    for clause in outline.clauses:
        if clause.style and clause.address[-1].isdecimal():
            lists[clause.parent, clause.style].append((clause.first, int(clause.address[-1])))
    found = set[int]()
    for items in lists.values():
        steps = [0, *(b - a for (_, a), (_, b) in pairwise(items)), 0]
        for place, (a, b) in enumerate(pairwise(items), 1):
            if steps[place] == -1 and 1 not in (steps[place - 1], steps[place + 1]):
                found |= {a[0], b[0]}
    return found


def _parents(outline: Outline) -> _Parents:
    """By its number, or for a bullet by its indent."""
    indents, parents, above = _indents(outline), _Parents(), list[tuple[int, int]]()
    for index, sentence in enumerate(outline.sentences):
        clause, indent = outline.clause_of[index], indents.get(sentence.start)
        opens_clause = clause is not None and clause.first == index
        if clause and opens_clause and clause.level:
            above = []
            continue
        if indent is not None and not outline.part_of[index]:
            above = [item for item in above if item[1] <= indent - _DEEPER]
            parents[index] = above[-1][0] if above else None
            above.append((index, indent))
        if clause and opens_clause:
            parents[index] = clause.parent.first if clause.parent and not clause.parent.level else None
    return parents


def _indents(outline: Outline) -> dict[int, int]:
    """By where each item starts."""
    document = outline.document
    if document.format != PLAIN_TEXT:
        return {mark.start: int(mark.value) for mark in document.marks if mark.kind == INDENT}
    margins = {found.end(): found[0] for found in re.finditer(r"(?m)^[ \t]*+", document.text)}
    starts = (sentence.start for sentence in outline.sentences if sentence.label and sentence.start in margins)
    return {start: _SPACE * len(margins[start].expandtabs(4)) for start in starts}
