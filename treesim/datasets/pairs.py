"""What reading a data set gives."""

import math
from typing import NamedTuple

from treesim.config import environment
from treesim.parsing.parse import Text

# Pairs are analysed and scored this many at a time, which bounds memory.
SHARD_PAIRS = environment.shard_pairs()


class Pair(NamedTuple):
    a: Text
    b: Text
    gold: float = math.nan
    line: int = 0
    # If `b` is an answer, `a` is the first of these; or `a` is empty, and these are its sources.
    references: tuple[str, ...] = ()
    question: str = ""
