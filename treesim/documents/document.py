"""A document as its reader sees it, and where each part of it stands in the file."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from treesim.documents.tables import Cell

CELL_BORDER = " | "  # a row is read as one line, so that a cell keeps its label
NOTE_SIGN = "†"  # for a footnote's number, which changes whenever another note is added
MAX_WORDS = 1_000_000
MAX_CHARACTERS = 20 * MAX_WORDS

# Kinds of mark. These give the document its structure:
HEADING, LABEL, CODE_LINE = "heading", "label", "code line"
PART = "part"  # a footnote, header, comment or the like, which is outside the running text
CELL, BORDER = "cell", "border"  # the value of the first is a place in `Document.cells`
INDENT = "indent"  # of an item of a list, in points
WRAP = "wrap"  # on words that were joined across lines; its value is how they were printed
CAPITALS = "capitals"  # on words that are shown in capitals, however they were typed
# And these are compared:
LINK, NOTE, FIELD = "link", "note", "field"
STRUCK, HIDDEN, RAISED, LOWERED = "struck text", "hidden text", "superscript", "subscript"
CODE, EQUATION, SYMBOL, VALUE, OBJECT = "code", "equation", "symbol", "form value", "object"

PDF, PLAIN_TEXT = "pdf", "text"  # the formats whose structure has to be guessed
MARGINS = ("header", "footer", "header or footer")  # among the parts


class Mark(NamedTuple):
    """What a stretch of the text is, besides its words."""

    start: int
    end: int
    kind: str
    value: str = ""  # such as a link's address or a heading's level


class Document(NamedTuple):
    text: str
    starts: list[int]  # where in `text` each of `places` begins
    places: list[int]
    unit: str = "line"  # or page, or paragraph
    marks: Sequence[Mark] = ()  # in order of their starts; none crosses a blank line
    unread: str = ""  # a digest of a page's scripts and style sheets
    word_file: bytes = b""  # the docx that it was read from, whose formatting a redline keeps
    comments: int = 0  # how many that file has
    cells: Sequence[Cell] = ()
    format: str = PLAIN_TEXT
    is_file: bool = False

    @classmethod
    def of_text(cls, text: str) -> "Document":
        starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
        return cls(text, starts, list(range(1, len(starts) + 1)))

    @property
    def has_marked_structure(self) -> bool:
        return self.format not in (PDF, PLAIN_TEXT)

    def where(self, offset: int) -> str:
        return f"{self.unit} {self.places[bisect_right(self.starts, offset) - 1]}"
