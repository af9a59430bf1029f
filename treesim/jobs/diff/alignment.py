"""Which sentences of two versions correspond. No parser or neural model is needed."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from treesim.vectors.static import text_vectors

# How alike two sentences must be: between the same neighbours, and anywhere.
_IN_PLACE, _MOVED = 0.45, 0.65
_GAIN_FROM_JOINING = 0.02
_WORDS_TO_MOVE = 4  # a table's "Yes" that stands elsewhere is no moved sentence
_CANDIDATES, _ROWS_PER_BLOCK, _MOST_JOINED = 4, 512, 5
_WORD = re.compile(r"\w+")


class Match(NamedTuple):
    """Sentences of the old version and of the new. One side is empty for a removal or an addition."""

    old: range
    new: range
    moved: bool = False


def align(old: Sequence[str], new: Sequence[str]) -> list[Match]:
    """Every sentence is in exactly one match. They come in the order of the new version."""
    aligner = _Aligner(old, new)
    aligner.match_identical_elsewhere()
    aligner.match_similar()
    aligner.join_neighbours()
    aligner.match_leftovers()
    return _in_order(aligner.matches, len(old), len(new))


def likeness(a: str, b: str, cosine: float | None = None) -> float:
    """The mean of a cosine, which sees rewording, and of the share of words in common, which sees what is missing."""
    if cosine is None:
        cosine = float(np.dot(*text_vectors([a, b])))
    x, y = (Counter(_WORD.findall(text.lower())) for text in (a, b))
    return (cosine + 2 * (x & y).total() / max(1, x.total() + y.total())) / 2


class _Aligner:
    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self.old, self.new, self.matches = old, new, list[Match]()
        # Each sentence without a match, and the stretch between identical sentences that it lies in.
        self.open_old, self.open_new = dict[int, int](), dict[int, int]()
        numbers: dict[str, int] = {}
        coded = ([numbers.setdefault(key, len(numbers)) for key in side] for side in (old, new))
        gap = 0
        for step, i, k, j, m in Indel.opcodes(*coded).as_list():
            if step == "equal":
                self.matches += [Match(range(x, x + 1), range(y, y + 1)) for x, y in zip(range(i, k), range(j, m))]
                gap += 1
            else:
                self.open_old.update(dict.fromkeys(range(i, k), gap))
                self.open_new.update(dict.fromkeys(range(j, m), gap))
        self.identical = len(self.matches)

    def _match(self, i: int, j: int) -> None:
        self.matches.append(Match(range(i, i + 1), range(j, j + 1)))
        del self.open_old[i], self.open_new[j]

    def match_identical_elsewhere(self) -> None:
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for j in self.open_new:
            waiting[self.new[j]].append(j)
        for i in list(self.open_old):
            if waiting[self.old[i]] and self.old[i].count(" ") + 1 >= _WORDS_TO_MOVE:
                self._match(i, waiting[self.old[i]].popleft())
        # A heading moves with the text below it.
        for match in self.matches[self.identical :]:
            i, j = match.old.start - 1, match.new.start - 1
            if i in self.open_old and j in self.open_new and self.old[i] == self.new[j]:
                self._match(i, j)
        self.identical = len(self.matches)

    def match_similar(self) -> None:
        for _, i, j in sorted(self._candidates(), key=lambda candidate: -candidate[0]):
            if i in self.open_old and j in self.open_new:
                self._match(i, j)

    def _candidates(self) -> Iterator[tuple[float, int, int]]:
        if not (self.open_old and self.open_new):
            return
        rows, columns, gaps = list(self.open_old), list(self.open_new), np.array(list(self.open_new.values()))
        ours, theirs = text_vectors([self.old[i] for i in rows]), text_vectors([self.new[j] for j in columns])
        for start in range(0, len(rows), _ROWS_PER_BLOCK):
            for i, cosines in zip(rows[start:], ours[start : start + _ROWS_PER_BLOCK] @ theirs.T):
                bonus = (gaps == self.open_old[i]) * (_MOVED - _IN_PLACE)
                for k in np.argpartition(-cosines - bonus, min(_CANDIDATES, len(columns) - 1))[:_CANDIDATES]:
                    merit = likeness(self.old[i], self.new[columns[k]], float(cosines[k])) + bonus[k] / 2
                    may_move = min(self.old[i].count(" "), self.new[columns[k]].count(" ")) + 1 >= _WORDS_TO_MOVE
                    if merit + bonus[k] / 2 >= _MOVED and (bonus[k] or may_move):
                        yield merit, i, columns[k]

    def join_neighbours(self) -> None:
        """Splits and merges: a match takes in a neighbour that makes its two sides more alike."""
        for index in range(self.identical, len(self.matches)):
            match = self.matches[index]
            while wider := [
                option for option in self._widened(match) if len(option.old) + len(option.new) <= _MOST_JOINED
            ]:
                best = max(wider, key=self._likeness)
                if self._likeness(best) < self._likeness(match) + _GAIN_FROM_JOINING:
                    break
                match = self.matches[index] = best
                for sentences, still_open in ((best.old, self.open_old), (best.new, self.open_new)):
                    for sentence in sentences:
                        still_open.pop(sentence, None)

    def _widened(self, match: Match) -> Iterator[Match]:
        for side, sentences, still_open in (("old", match.old, self.open_old), ("new", match.new, self.open_new)):
            for added, wider in (
                (sentences.start - 1, range(sentences.start - 1, sentences.stop)),
                (sentences.stop, range(sentences.start, sentences.stop + 1)),
            ):
                if added in still_open:
                    yield Match(wider, match.new) if side == "old" else Match(match.old, wider)

    def _likeness(self, match: Match) -> float:
        return likeness(" ".join(self.old[i] for i in match.old), " ".join(self.new[j] for j in match.new))

    def match_leftovers(self) -> None:
        """Between two matches, one cell or heading has replaced the other, however unlike they are."""
        ends = {(-1, -1), *((match.old[-1], match.new[-1]) for match in self.matches)}
        for i, j in sorted(ends):
            i, j = i + 1, j + 1
            while i in self.open_old and j in self.open_new:
                is_short = max(self.old[i].count(" "), self.new[j].count(" ")) + 1 < _WORDS_TO_MOVE
                if not is_short and likeness(self.old[i], self.new[j]) < _IN_PLACE - 0.1:
                    break
                self._match(i, j)
                i, j = i + 1, j + 1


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
