"""Files that are parsed already: CoNLL-U, bracketed trees and SVM-Light-TK pairs."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from treesim.datasets.table import Row, Table, is_blank
from treesim.errors import InputError
from treesim.parsing.brackets import read_trees
from treesim.parsing.conllu import read_conllu
from treesim.parsing.parse import Parse
from treesim.storage.decoding import format_suffix, split_lines

_TREE_START = re.compile(r"\s*\(\s*(?:[A-Z][A-Z$-]*\s*)?\([A-Z]")
_CONLLU_WORD = re.compile(r"^1\t(?:[^\t\n]*\t){5}\d+\t[^\t\n]+\t[^\t\n]*\t[^\t\n]*$", re.MULTILINE)
_PAIR_COLUMNS = ["text_a", "text_b", "gold"]


def read_treebank(text: str, name: str, in_pairs: bool) -> Table | None:
    """The table of a parsed file, or None if the file is not one. Consecutive trees make a pair."""
    suffix, lines = format_suffix(PurePath(name)), split_lines(text)
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    if "|BT|" in first:
        return Table(name, list(_svm_light(lines, name)), _PAIR_COLUMNS, is_whole_file=False)
    if suffix in (".conllu", ".conll") or (suffix not in (".tsv", ".csv") and _CONLLU_WORD.match(first)):
        found = read_conllu(lines, name)
    elif suffix in (".mrg", ".ptb") or (_TREE_START.match(text) and suffix != ".csv" and "\t" not in first.strip()):
        found = [(line, parse, None) for line, parse in read_trees("\n".join(lines), name)]
    else:
        return None
    if not in_pairs:
        return Table(name, [(line, [parse]) for line, parse, _ in found], ["text"])
    if len(found) % 2:
        raise InputError(f"{name}, line {found[-1][0]}: the last tree has no partner. Give two trees for each pair.")
    rows = [(a[0], [a[1], b[1], a[2] or b[2]]) for a, b in zip(found[::2], found[1::2])]
    return Table(name, rows, _PAIR_COLUMNS, is_whole_file=False)


def _svm_light(lines: list[str], name: str) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith("#"):
            continue
        body, end, _ = line.partition("|ET|")
        label, *parts = body.split("|BT|")
        trees = [[parse for _, parse in read_trees(part, name, number, weighted=True)] for part in parts]
        if not end or list(map(len, trees)) != [1, 1]:
            raise InputError(f"{name}, line {number}: expected `[score] |BT| tree |BT| tree |ET|`.")
        yield number, [trees[0][0], trees[1][0], label.strip() or None]


def parse_tree_cells(table: Table, column: int) -> list[tuple[int, Any]]:
    """A column's cells with their lines, read as trees if every one of them is a bracketed tree."""
    cells = [(line, row[column]) for line, row in table.rows]
    if not all(is_blank(cell) or (isinstance(cell, str) and _TREE_START.match(cell)) for _, cell in cells):
        return cells
    return [(line, cell if is_blank(cell) else _one_tree(cell, table.name, line)) for line, cell in cells]


def _one_tree(cell: str, name: str, line: int) -> Parse:
    trees = read_trees(cell, name, line)
    if len(trees) != 1:
        raise InputError(f"{name}, line {line}: expected one tree in a cell. Put several under one (ROOT …).")
    return trees[0][1]
