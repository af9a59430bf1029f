"""Which sentences of two versions correspond: within corresponding sections first, and then anywhere."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein

from treesim.common.words import word_count
from treesim.jobs.diff.matching.likeness import Likeness

# These were chosen on argrewrite-dev.
# How alike two sentences must be: anywhere; in one section or between the same neighbours; alone in their place.
_MOVED, _NEARBY, _IN_PLACE = 0.7, 0.52, 0.3
_NEARBY_BONUS = 0.1
_GAIN_FROM_JOINING, _SHARE_TO_JOIN = 0.05, 0.3
_WORDS_TO_MOVE = 4  # a table's "Yes" that stands elsewhere is no moved sentence
_CANDIDATES, _MOST_JOINED = 4, 5


class Unit(NamedTuple):
    """A sentence, as it is aligned."""

    text: str
    words: str  # the same wherever its lines and cells end
    section: int = 0  # the same number in both versions for corresponding sections; below 0 for one without a partner
    is_heading: bool = False


class Match(NamedTuple):
    """Sentences of the old version and of the new. One side is empty for a removal or an addition."""

    old: range
    new: range
    moved: bool = False


def align(old: Sequence[Unit], new: Sequence[Unit]) -> list[Match]:
    """Every sentence is in exactly one match. They come in the order of the new version."""
    aligner = _Aligner(old, new)
    aligner.match_identical()
    settled = len(aligner.matches)
    aligner.match_similar(_MOVED, _MOVED)
    aligner.join_neighbours(settled)
    aligner.match_similar(_MOVED, _NEARBY)
    aligner.join_neighbours(settled)
    aligner.match_leftovers()
    aligner.join_neighbours(settled)
    return _in_order(aligner.matches, len(old), len(new))


def _is_short(unit: Unit) -> bool:
    return word_count(unit.text) < _WORDS_TO_MOVE


def _may_move(unit: Unit) -> bool:
    is_sentence = word_count(unit.text) > 1 and unit.text.endswith(tuple(".?!。？！")) and not unit.is_heading
    return is_sentence or not _is_short(unit)


class _Aligner:
    def __init__(self, old: Sequence[Unit], new: Sequence[Unit]) -> None:
        self.old, self.new, self.matches = old, new, list[Match]()
        self.open_old, self.open_new = set(range(len(old))), set(range(len(new)))  # those without a match

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(unit.text for unit in [*self.old, *self.new])

    def _match(self, i: int, j: int) -> None:
        self.matches.append(Match(range(i, i + 1), range(j, j + 1)))
        self.open_old.remove(i)
        self.open_new.remove(j)

    def _gaps(self) -> tuple[dict[int, int], dict[int, int]]:
        """For each sentence without a match, the stretch between matches that it lies in."""
        matches = sorted(self.matches, key=lambda match: match.new.start)
        steady = [matches[place] for place in sorted(_longest_rising([match.old.start for match in matches]))]
        old_starts, new_starts = [match.old.start for match in steady], [match.new.start for match in steady]
        return (
            {i: bisect_left(old_starts, i) for i in sorted(self.open_old)},
            {j: bisect_left(new_starts, j) for j in sorted(self.open_new)},
        )

    def match_identical(self) -> None:
        numbers: dict[Hashable, int] = {}
        coded = (
            [numbers.setdefault((unit.words, max(unit.section, -1)), len(numbers)) for unit in side]
            for side in (self.old, self.new)
        )
        # Unlike a longest common subsequence, this keeps an edited sentence in its place among equal ones.
        for step, i, k, j, m in Levenshtein.opcodes(*coded).as_list():
            if step == "equal":
                for x, y in zip(range(i, k), range(j, m)):
                    self._match(x, y)
        self._match_by(lambda unit, gap: unit.section if unit.is_heading and unit.section > 0 else None)
        self._match_by(lambda unit, gap: (unit.words, unit.section) if unit.section > 0 else None)
        self._match_by(lambda unit, gap: (unit.words, gap))
        in_place = len(self.matches)
        self._match_by(lambda unit, gap: unit.words if _may_move(unit) else None)
        # What is short moves with the text below it.
        for match in self.matches[in_place:]:
            i, j = match.old.start - 1, match.new.start - 1
            if i in self.open_old and j in self.open_new and self.old[i].words == self.new[j].words:
                self._match(i, j)

    def _match_by(self, key: Callable[[Unit, int], Hashable]) -> None:
        """In order, those with the same key. It is given a sentence and its gap, and None matches nothing."""
        if not (self.open_old and self.open_new):
            return
        gaps_old, gaps_new = self._gaps()
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for j, gap in gaps_new.items():
            waiting[key(self.new[j], gap)].append(j)
        waiting.pop(None, None)
        for i, gap in gaps_old.items():
            if partners := waiting.get(key(self.old[i], gap)):
                self._match(i, partners.popleft())

    def match_similar(self, anywhere: float, nearby: float) -> None:
        """The most alike first, down to these bars."""
        for _, i, j in sorted(self._candidates(anywhere, nearby), key=lambda candidate: -candidate[0]):
            if i in self.open_old and j in self.open_new:
                self._match(i, j)

    def _candidates(self, anywhere: float, nearby: float) -> Iterator[tuple[float, int, int]]:
        if not (self.open_old and self.open_new):
            return
        gaps_old, gaps_new = self._gaps()
        columns, gaps = np.array(list(gaps_new)), np.array(list(gaps_new.values()))
        sections = np.array([self.new[j].section for j in columns])
        ours = self.likeness.vectors([self.old[i].text for i in gaps_old])
        theirs = self.likeness.vectors([self.new[j].text for j in columns])
        shifts = self._shifts()
        for (i, gap), vector in zip(gaps_old.items(), ours):
            unit = self.old[i]
            in_section = (sections == unit.section) & (unit.section > 0)
            closeness = (gaps == gap) * _NEARBY_BONUS + in_section * _NEARBY_BONUS
            bonus = closeness - 1e-6 * np.abs(columns - i - shifts[i])  # which decides between equals
            promise = theirs @ vector + 2 * bonus
            for k in np.argpartition(-promise, min(_CANDIDATES, len(columns) - 1))[:_CANDIDATES]:
                other = self.new[columns[k]]
                likeness = self.likeness(unit.text, other.text)
                if unit.is_heading or other.is_heading:  # those of corresponding sections are matched already
                    is_fit = closeness[k] and likeness >= anywhere
                elif closeness[k]:
                    is_fit = likeness >= nearby
                else:
                    is_fit = likeness >= anywhere and not (_is_short(unit) or _is_short(other))
                if is_fit:
                    yield likeness + bonus[k], i, int(columns[k])

    def _shifts(self) -> list[int]:
        """For each old sentence, how far the last match before it has shifted."""
        known, shifts = {match.old[-1]: match.new[-1] - match.old[-1] for match in self.matches}, [0]
        for i in range(len(self.old)):
            shifts.append(known.get(i, shifts[-1]))
        return shifts

    def join_neighbours(self, first: int) -> None:
        """Splits and merges: a match takes in a neighbour that makes its two sides more alike."""
        for index in range(first, len(self.matches)):
            while options := [(gain, wider) for gain, wider in self._widened(self.matches[index]) if gain >= 0]:
                _, best = max(options, key=lambda option: option[0])
                self.matches[index] = best
                self.open_old.difference_update(best.old)
                self.open_new.difference_update(best.new)

    def _widened(self, match: Match) -> Iterator[tuple[float, Match]]:
        """Each with its gain, beyond what is needed."""
        if len(match.old) + len(match.new) >= _MOST_JOINED:
            return
        a, b = self._texts(match)
        sides = (("old", match.old, self.open_old, self.old, a, b), ("new", match.new, self.open_new, self.new, b, a))
        for side, sentences, still_open, units, here, there in sides:
            for added in still_open & {sentences.start - 1, sentences.stop}:
                grown = range(min(added, sentences.start), max(added + 1, sentences.stop))
                wider = Match(grown, match.new) if side == "old" else Match(match.old, grown)
                is_one_list = units[min(added, sentences[-1])].text.endswith((":", ";"))
                needed = _SHARE_TO_JOIN / 2 if is_one_list else _SHARE_TO_JOIN
                if any(units[k].is_heading for k in grown):  # it stays apart, unless the other version runs it in
                    needed = 1
                if self.likeness.share_within(units[added].text, there, here) >= needed:
                    gain = self.likeness(*self._texts(wider)) - self.likeness(a, b) - _GAIN_FROM_JOINING
                    yield max(gain, 0) if is_one_list else gain, wider

    def _texts(self, match: Match) -> tuple[str, str]:
        return " ".join(self.old[i].text for i in match.old), " ".join(self.new[j].text for j in match.new)

    def match_leftovers(self) -> None:
        """Next to a match, one sentence has replaced the other: a cell however unlike, but never a heading."""
        after = [(0, 0), *((match.old.stop, match.new.stop) for match in self.matches)]
        before = [(len(self.old) - 1, len(self.new) - 1), *((m.old.start - 1, m.new.start - 1) for m in self.matches)]
        for step, starts in ((1, after), (-1, before)):
            for i, j in sorted(starts):
                while i in self.open_old and j in self.open_new and self._replaces(self.old[i], self.new[j]):
                    self._match(i, j)
                    i, j = i + step, j + step

    def _replaces(self, old: Unit, new: Unit) -> bool:
        if old.is_heading or new.is_heading or (old.section != new.section and max(old.section, new.section) > 0):
            return False
        bar = _IN_PLACE if old.section == new.section else _NEARBY
        return (_is_short(old) and _is_short(new)) or self.likeness(old.text, new.text) >= bar


def _in_order(matches: list[Match], old_count: int, new_count: int) -> list[Match]:
    matches = sorted(matches, key=lambda match: match.new.start)
    steady = _longest_rising([match.old.start for match in matches])
    placed = [((match.new.start, 1), match._replace(moved=index not in steady)) for index, match in enumerate(matches)]
    taken_old, taken_new = {i for match in matches for i in match.old}, {j for match in matches for j in match.new}
    placed += [((j, 1), Match(range(0), range(j, j + 1))) for j in range(new_count) if j not in taken_new]
    # A removal comes after what came before it.
    resumes, place = {matches[index].old.start: matches[index].new.stop for index in steady}, 0
    for i in range(old_count):
        place = resumes.get(i, place)
        if i not in taken_old:
            placed.append(((place, 0), Match(range(i, i + 1), range(0))))
    return [match for _, match in sorted(placed, key=lambda item: item[0])]


def _longest_rising(values: Sequence[int]) -> set[int]:
    """The places of a longest increasing subsequence of distinct values."""
    blocks = Indel.opcodes(list(values), sorted(values)).as_list()
    return {place for step, start, end, _, _ in blocks if step == "equal" for place in range(start, end)}
