"""The steps from the old tokens to the new. Words are paired only within the diff's entries."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from treesim.jobs.diff.writers.redline.tokens import Token
from treesim.results.marking import token_edits

_Item = TypeVar("_Item")
Step = tuple[Token | None, Token | None]  # one of the two is None for an insertion or a deletion


def stretches(
    old: Sequence[_Item], new: Sequence[_Item], old_keys: Sequence[Hashable], new_keys: Sequence[Hashable]
) -> Iterator[tuple[bool, Sequence[_Item], Sequence[_Item]]]:
    """Each with whether it is the same in both."""
    i = j = 0
    for removed, added in token_edits(old_keys, new_keys):
        yield True, old[i : removed.start], new[j : added.start]
        i, j = removed.stop, added.stop
        yield False, old[removed.start : i], new[added.start : j]
    yield True, old[i:], new[j:]


def steps_between(old: list[Token], new: list[Token]) -> Iterator[Step]:
    # Word cannot take away the end of the last paragraph.
    keeps_end = all(side and side[-1].block is not None and side[-1].block.tag.endswith("}p") for side in (old, new))
    cuts = [(0, 0), *_shared_starts(old, new), (len(old) - keeps_end, len(new) - keeps_end)]
    removed, added, is_within = list[Token](), list[Token](), False
    for (i, j), (k, m) in pairwise(cuts):
        keys = ([token.key for token in side] for side in (old[i:k], new[j:m]))
        for is_same, ours, theirs in stretches(old[i:k], new[j:m], *keys):
            if not is_same:
                removed += ours
                added += theirs
            elif ours:
                yield from _replacement(removed, added, is_within)
                yield from zip(ours, theirs)
                removed, added, is_within = [], [], ours[-1].block is None
    yield from _replacement(removed, added, is_within)
    if keeps_end:
        yield old[-1], new[-1]


def _shared_starts(old: list[Token], new: list[Token]) -> Iterator[tuple[int, int]]:
    """Where each entry that stayed in its place starts."""
    keys = {token.key for token in old} & {token.key for token in new}
    shared = {token.entry for token in new if token.key in keys and not isinstance(token.key, str)} - {None}
    ours, theirs = ({token.entry: place for place, token in reversed(list(enumerate(side)))} for side in (old, new))
    reached = -1
    for i, j in sorted((ours[entry], theirs[entry]) for entry in shared if entry in ours):
        if j > reached:
            yield i, (reached := j)


def _replacement(removed: list[Token], added: list[Token], is_within_paragraph: bool) -> Iterator[Step]:
    """Whole blocks come first, so that no table stands within a paragraph."""
    i, j = (
        max((place for place, token in enumerate(side, 1) if token.block is not None), default=0)
        for side in (removed, added)
    )
    if is_within_paragraph and not i:  # deleted words stay in the paragraph that they were in
        i = len(removed)
    for ours, theirs in ((removed[:i], added[:j]), (removed[i:], added[j:])):
        yield from ((token, None) for token in ours)
        yield from ((None, token) for token in theirs)
