"""A user's file as rows of cells, and the usual names of its columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

Row = tuple[int, list[Any]]  # its line in the file, and its cells

_STEMS = "sentence sent text question s q string phrase utterance doc document passage input".split()
TEXT_COLUMNS = [
    *((stem + a, stem + b) for stem in [*_STEMS, "sentences", "texts"] for a, b in ("12", "ab")),
    *((f"first{stem}", f"second{stem}") for stem in ("sentence", "text", "")),
    *(
        (f"{a}{stem}", f"{b}{stem}")
        for stem in ("", "text", "sentence")
        for a, b in (("left", "right"), ("source", "target"))
    ),
    ("1string", "2string"),
    ("premise", "hypothesis"),
    ("reference", "candidate"),
    ("reference", "hypothesis"),
    ("reference", "prediction"),
    ("original", "paraphrase"),
    ("query", "document"),
    ("query", "passage"),
    ("a", "b"),
]
# In order of preference; a file with two from one group is ambiguous.
GOLD_COLUMNS = [
    ("gold", "goldscore", "gs", "goldlabel", "humanscore"),
    ("score", "label", "labels", "relatedness", "relatednessscore", "similarityscore", "rating", "isduplicate",
     "isparaphrase", "duplicate", "quality"),
    ("similarity", "sim"),
]  # fmt: skip
SINGLE_TEXT_COLUMNS = ("text", "sentence", "document", "question", "query", "content", "body", "title")


@dataclass
class Table:
    name: str
    rows: list[Row]
    columns: list[str] | None = None  # where the format names them itself
    unit: str = "line"
    delimiter: str = ""  # of CSV and TSV
    is_quoted: bool = True
    header_width: int = 0  # the cells of its header's row, empty ones too
    has_records: bool = False  # each row is a JSON object on a line of its own
    is_whole_file: bool = True  # no title, other sheet, formula or tree was left behind
    skipped: set[int] = field(default_factory=set)  # the lines of rows that are past the limits
    totals: list[Row] = field(default_factory=list)  # set apart from `rows`
    # For each nested field that was named, its column and its path there. Its cells follow a row's own.
    nested: dict[str, tuple[int, list[str]]] = field(default_factory=dict)

    @property
    def comma_separated(self) -> bool:
        return self.delimiter == ","

    def where(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}"


def plain_name(cell: Any) -> str:
    """A column name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", str(cell).lower())


def names_column(header: Sequence[Any], name: str) -> bool:
    """Whether `name` is one of a header's cells, or a field within one."""
    return not {plain_name(name), plain_name(name.partition(".")[0])}.isdisjoint(map(plain_name, header))


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip()) or (isinstance(cell, float) and cell != cell)


def known_text_columns(cells: list[Any]) -> tuple[int, int] | None:
    names = [plain_name(cell) for cell in cells]
    return next(((names.index(a), names.index(b)) for a, b in TEXT_COLUMNS if a in names and b in names), None)


def filled_width(cells: Sequence[Any]) -> int:
    return next((index + 1 for index in reversed(range(len(cells))) if not is_blank(cells[index])), 0)
