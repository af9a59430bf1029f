"""The models do not know that a cell's column matters."""

from collections.abc import Iterator
from itertools import zip_longest

from treesim.documents.document import CELL_BORDER
from treesim.meaning.comparison import Comparison, Edit


def several_cells(pair: Comparison) -> Iterator[Edit]:
    cells = zip_longest(pair.a.text.split("|"), pair.b.text.split("|"))
    if CELL_BORDER in pair.a.text + pair.b.text and sum(x != y for x, y in cells) > 1:
        yield pair.whole
