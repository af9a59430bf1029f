"""A document as its reader sees it, and where each part of it stands in the file."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

CELL_BORDER = " | "  # a row is read as one line, so that a cell keeps its label
MAX_WORDS = 1_000_000
MAX_CHARACTERS = 20 * MAX_WORDS


class Document(NamedTuple):
    text: str
    starts: list[int]  # where in `text` each of `places` begins
    places: list[int]
    unit: str = "line"  # or page, or paragraph

    @classmethod
    def of_text(cls, text: str) -> "Document":
        starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
        return cls(text, starts, list(range(1, len(starts) + 1)))

    @classmethod
    def of_pieces(cls, pieces: Iterable[tuple[int, str]], unit: str = "line") -> "Document":
        """From pieces of text, each with its place."""
        texts, starts, places, length = [], [0], [1], 0
        for place, text in pieces:
            texts.append(text)
            starts.append(length)
            places.append(place)
            length += len(text)
        return cls("".join(texts), starts, places, unit)

    def where(self, offset: int) -> str:
        return f"{self.unit} {self.places[bisect_right(self.starts, offset) - 1]}"
