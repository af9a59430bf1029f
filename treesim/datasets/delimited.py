"""CSV and TSV text to rows: finding the delimiter, and whether quotation marks quote."""

import csv
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from treesim.config.dataset import ReadOptions
from treesim.datasets.table import SINGLE_TEXT_COLUMNS, Row, Table, known_text_columns, plain_name
from treesim.errors import InputError
from treesim.parsing.parse import MAX_CELL, TooLongError
from treesim.storage.decoding import format_suffix, split_lines

_DELIMITERS = "\t,;|"
_SAMPLE_LINES = 200
_NAMED_DELIMITERS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}


class UnclosedQuoteError(InputError):
    """The lines end within a quoted cell."""


def read_delimited(text: str, name: str, options: ReadOptions) -> Table:
    lines = split_lines(text)
    if number := next((number for number, line in enumerate(lines, 1) if len(line) > MAX_CELL), 0):
        raise too_long(name, number)
    delimiter, skipped = find_dialect(lines, name, options)
    lines[:skipped] = [""] * skipped
    if delimiter == "\t" and not options.quoting:
        rows, is_quoted = _tab_separated(lines, name)
    else:
        is_quoted = options.quoting != "none"
        rows = split_rows(lines, delimiter, is_quoted, name)
    return Table(name, rows, delimiter=delimiter, is_quoted=is_quoted)


def too_long(name: str, line: int) -> InputError:
    return TooLongError(f"{name}, line {line}: over {MAX_CELL:,} characters in one line or cell. Shorten or remove it.")


def find_dialect(lines: Sequence[str], name: str, options: ReadOptions) -> tuple[str, int]:
    """The delimiter, and the number of lines to pass over: Excel may write one that names it."""
    # The module's own limit would refuse a long cell before we can say which one it is.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    delimiter = _NAMED_DELIMITERS.get(options.delimiter.lower(), options.delimiter)
    if len(delimiter) > 1 or delimiter in ('"', "\n", "\r"):
        raise InputError(f"--delimiter must be one character or 'tab', not {options.delimiter!r}.")
    if options.quoting not in ("", "none"):
        raise InputError(f"--quoting can only be 'none', not {options.quoting!r}.")
    if lines and (hint := re.fullmatch(r'"?sep=([^"])"?[,;\t]*', lines[0])):
        return delimiter or hint[1], 1
    return delimiter or _find_delimiter(lines, name, options), 0


def _find_delimiter(lines: Sequence[str], name: str, options: ReadOptions) -> str:
    """Prose is full of commas, which mislead the libraries' sniffers.

    Of 1,000 files of 2 to 20 pairs without a header, `csv.Sniffer` misread 9 and CleverCSV 51. This misread none, and
    asked for --delimiter in 6.
    """
    sample = [line[: MAX_CELL // _SAMPLE_LINES - 1] for line in lines[:_SAMPLE_LINES] if line.strip()]
    split = {d: [row for row in csv.reader(sample, **_dialect(d, strict=False)) if row] for d in _DELIMITERS}
    split["\t"] = [line.split("\t") for line in sample]
    wanted = {plain_name(column) for column in (options.text_a, options.text_b) if column and not column.isdigit()}
    for delimiter, rows in split.items():
        for cells in rows[:30]:
            if len(cells) > 1 and (known_text_columns(cells) or (wanted and wanted <= set(map(plain_name, cells)))):
                return delimiter
    # Without a known header: a delimiter splits most rows alike.
    regularity = {}
    for delimiter, rows in split.items():
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if widths and widths.total() * 2 >= len(rows):
            regularity[delimiter] = max(widths.values()) / len(rows)
    if "\t" in regularity or format_suffix(PurePath(name)) in (".tsv", ".tab"):
        return "\t"
    if sample and plain_name(sample[0]) in SINGLE_TEXT_COLUMNS:
        return ","
    best = [delimiter for delimiter, share in regularity.items() if share == max(regularity.values())]
    if best == [",", ";"] and all(re.search(r";\s*-?\d+,\d+\s*(;|$)", line) for line in sample[1:] or sample):
        return ";"  # those commas are decimal commas
    if len(best) > 1:
        raise InputError(f"{name}: both {best[0]!r} and {best[1]!r} could separate its columns. Give --delimiter.")
    return best[0] if best else ","


def _dialect(delimiter: str, strict: bool) -> dict[str, Any]:
    return {"delimiter": delimiter, "strict": strict, "skipinitialspace": delimiter not in " \t"}


def split_rows(
    lines: Sequence[str], delimiter: str, quoted: bool, name: str, first: int = 1, more_follows: bool = False
) -> list[Row]:
    """`first` is the number of the first line."""
    if not quoted:
        return [(number, line.split(delimiter)) for number, line in enumerate(lines, first)]
    rows, done = list[Row](), 0
    while done < len(lines):
        try:
            for cells in csv.reader(
                (lines[n] + "\n" for n in range(done, len(lines))), **_dialect(delimiter, strict=True)
            ):
                rows.append((first + done, cells))
                done += height(cells)
            break
        except csv.Error as error:
            if "field limit" in str(error):
                raise too_long(name, first + done) from error
            is_cut_off = more_follows and "end of data" in str(error)
            repaired = None if delimiter == "\t" or is_cut_off else _typed_by_hand(lines[done], delimiter)
            if repaired is None:
                raise (UnclosedQuoteError if is_cut_off else InputError)(
                    f'{name}, line {first + done}: a field opens with " but is not closed properly. Double the " '
                    "inside a quoted field, or give --quoting none if quotation marks are ordinary characters here."
                ) from error
            rows.append((first + done, repaired))
            done += 1
    return rows


def height(cells: Sequence[str]) -> int:
    return 1 + sum(cell.count("\n") for cell in cells)


def _typed_by_hand(line: str, delimiter: str) -> list[str] | None:
    """Read a line that has spaces after a closing quotation mark, or a text that begins with a quotation."""
    field = re.compile(rf' *"((?:[^"]|"")*)" *(?={re.escape(delimiter)}|$)|([^{re.escape(delimiter)}]*)')
    cells, position = [], 0
    while position <= len(line) and (match := field.match(line, position)):
        if match[1] is None and match[2].lstrip().startswith('"') and match[2].count('"') % 2:
            return None
        cells.append(match[2] if match[1] is None else match[1].replace('""', '"'))
        position = match.end() + 1
    return cells


def _tab_separated(lines: Sequence[str], name: str) -> tuple[list[Row], bool]:
    """The rows, and whether quotation marks quote."""
    with suppress(InputError):
        if quotes_in_tsv(lines, rows := split_rows(lines, "\t", True, name)):
            return rows, True
    return split_rows(lines, "\t", False, name), False


def quotes_in_tsv(lines: Sequence[str], rows: Sequence[Row], first: int = 1) -> bool:
    """Spreadsheets quote fields in TSV; most other tools do not. Quoting is assumed only if it holds
    throughout and joins no lines that are whole rows themselves."""
    widths = [line.count("\t") + 1 for line in lines]
    usual = statistics.mode([width for width in widths if width > 1] or [2])
    for number, cells in rows:
        joined = widths[number - first : number - first + height(cells)]
        if len(joined) > 1 and (any("\n" in cell and "\t" in cell for cell in cells) or min(joined) >= usual):
            return False
    return True
