"""A page's phrases in the order in which they are read, with those that stand side by side as rows.

Nearly every program draws a page in that order, column by column and cell by cell, so it is kept where it can be right.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from treesim.common.words import word_count
from treesim.documents.pdf.printed import Box, Page, Phrase, lines_of, share_width
from treesim.workers.watch import checkpoint

_PROSE_WORDS = 4  # in the average line of a column of prose


class Row:
    """Each of its cells is a list of lines."""

    def __init__(self, cells: list[list[Phrase]]) -> None:
        self.cells, self.page = cells, cells[0][0].page

    @property
    def box(self) -> Box:
        return Box.around(line for cell in self.cells for line in cell)


class Spacing(NamedTuple):
    """How a document sets its running text."""

    size: float
    leading: float  # between the baselines of a paragraph, in sizes of its font

    @classmethod
    def of(cls, pages: Sequence[Page]) -> "Spacing":
        sizes, leadings = Counter[float](), Counter[float]()
        for page in pages:
            for phrase in page.phrases:
                sizes[round(phrase.size, 1)] += len(phrase.text)
            for above, below in pairwise(page.phrases):
                leading = (below.baseline - above.baseline) / below.size
                if below.goes_on and share_width(above, below) and 0.8 < leading < 3:
                    leadings[round(leading, 1)] += 1
        return cls(max(sizes, key=sizes.__getitem__, default=0), max(leadings, key=leadings.__getitem__, default=1.3))

    def is_next_line(self, above: Phrase, below: Phrase) -> bool:
        distance = (below.baseline - above.baseline) / below.size
        is_near = above.page == below.page and 0.5 < distance < self.leading + 0.2
        return is_near and share_width(above, below) and abs(above.size - below.size) < 0.15 * below.size


def in_reading_order(page: Page, spacing: Spacing) -> list[Phrase | Row]:
    placed = list[Phrase | Row]()
    for phrase in _top_down(_column_by_column(page.phrases)):
        if not (_joins_row(phrase, placed, spacing) or _opens_row(phrase, placed, spacing)):
            placed.append(phrase)
    return placed


def is_prose(lines: Sequence[Phrase]) -> bool:
    is_wordy = sum(word_count(line.text) + 1 for line in lines) >= _PROSE_WORDS * len(lines)
    has_capitals = any(line.text != line.text.lower() for line in lines)
    wrapped = sum(not a.ends_sentence and (b.goes_on or not has_capitals) for a, b in pairwise(lines))
    return is_wordy and wrapped >= 0.3 * (len(lines) - 1)


def _column_by_column(phrases: list[Phrase]) -> list[Phrase]:
    """Untangles columns of prose that were drawn line by line across the page."""
    lines, phrases = lines_of(phrases), list(phrases)
    starts = Counter(round(phrase.left) for line in lines for phrase in line[1:])
    for gutter in sorted(start - 1 for start, count in starts.items() if count > 1):
        crossed = [any(phrase.left < gutter < phrase.right for phrase in line) for line in lines]
        for is_crossed, band in groupby(zip(crossed, lines), itemgetter(0)):
            within = set() if is_crossed else {phrase for _, line in band for phrase in line}
            places = [place for place, phrase in enumerate(phrases) if phrase in within]
            drawn = [phrases[place] for place in places]
            left, right = [one for one in drawn if one.left < gutter], [one for one in drawn if one.left >= gutter]
            crossings = sum(a.left < gutter <= b.left for a, b in pairwise(drawn))
            is_tangled = crossings > 1 and crossings >= 0.8 * min(len(lines_of(left)), len(lines_of(right)))
            if is_tangled and is_prose(left) and is_prose([line[0] for line in lines_of(right)]):
                for place, phrase in zip(places, left + right):
                    phrases[place] = phrase
    return phrases


def _top_down(phrases: list[Phrase]) -> list[Phrase]:
    """What was drawn later than the text right below it, as an edit to a finished PDF is, goes before that."""
    ordered = list[Phrase]()
    lowest = -float("inf")
    for phrase in phrases:
        checkpoint()
        below = (place for place, one in enumerate(ordered) if one.top > phrase.baseline and share_width(one, phrase))
        place = next(below, len(ordered)) if phrase.baseline < lowest else len(ordered)
        # And before the other cells of that row.
        while 0 < place < len(ordered) and _is_level(ordered[place - 1], ordered[place]):
            place -= 1
        while place and _is_level(ordered[place - 1], phrase) and ordered[place - 1].left > phrase.left:
            place -= 1
        ordered.insert(place, phrase)
        lowest = max(lowest, phrase.top)
    return ordered


def _is_level(a: Phrase, b: Phrase) -> bool:
    return abs(a.baseline - b.baseline) < 1


def _box(item: Phrase | Row) -> Box:
    return item.box if isinstance(item, Row) else Box(item.left, item.top, item.right, item.bottom)


def _is_beside(item: Phrase | Row, phrase: Phrase) -> bool:
    """Whether the phrase is to its right, and starts above its end."""
    box = _box(item)
    return box.right <= phrase.left + 1 and phrase.top < box.bottom - 1


def _joins_row(phrase: Phrase, placed: list[Phrase | Row], spacing: Spacing) -> bool:
    """As its next cell, or as the next line of its last."""
    if not placed or not isinstance(row := placed[-1], Row):
        return False
    if _is_beside(row, phrase):
        if len(placed) > 1 and _is_beside(placed[-2], phrase):  # it is the top of the page's next column
            return False
        row.cells.append([phrase])
        return True
    *_, before, cell = row.cells
    is_below = phrase.top > cell[-1].top + 1 and phrase.left + 1 >= Box.around(before).right
    is_within = phrase.top < row.box.bottom and share_width(Box.around(cell), phrase)
    if is_below and (is_within or spacing.is_next_line(cell[-1], phrase)):
        cell.append(phrase)
        return True
    return False


def _opens_row(phrase: Phrase, placed: list[Phrase | Row], spacing: Spacing) -> bool:
    """As its second cell. The lines beside it turn out to be the first."""
    start = len(placed)
    while start and _is_beside(placed[start - 1], phrase):
        start -= 1
    cell = [item for item in placed[start:] if isinstance(item, Phrase)]
    if not cell or len(cell) < len(placed) - start:
        return False
    # A cell may be taller than one that stands at its middle or its foot.
    while start and isinstance(above := placed[start - 1], Phrase) and above.right <= phrase.left:
        if above.ends_sentence or above.is_bold != cell[0].is_bold or not spacing.is_next_line(above, cell[0]):
            break
        cell, start = [above, *cell], start - 1
    placed[start:] = [Row([cell, [phrase]])]
    return True
