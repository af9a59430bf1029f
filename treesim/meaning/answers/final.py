"""The letter or the figure that an answer settles on."""

from typing import NamedTuple


class Final(NamedTuple):
    start: int  # its characters in the answer
    end: int
    is_right: bool
