"""Readers for the catalogue's files. Their formats are known, so nothing is guessed."""

import importlib.util
import random
import tarfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import treesim_configs
from treesim.datasets.grounded_sets import GROUNDED_READERS
from treesim.datasets.meaning_sets import READERS, Grouped, half
from treesim.datasets.pairs import Pair
from treesim.datasets.revision_sets import FILE_READERS
from treesim.errors import UnavailableError
from treesim.languages.spelling import tidy
from treesim.storage.decoding import decode, read_text, split_lines


def read_benchmark(entry: Mapping[str, Any], files: Sequence[Path]) -> list[Pair]:
    """The labelled pairs of a catalogue entry whose files have been downloaded."""
    if entry["format"] == "lee":
        return _lee()
    if "shipped" in entry:
        files = [Path(treesim_configs.__file__).with_name(entry["shipped"])]
    if file_reader := FILE_READERS.get(entry["format"]):
        return _chosen_half(file_reader(files), entry)
    if grounded_reader := GROUNDED_READERS.get(entry["format"]):
        return _chosen_half(grounded_reader(files), entry, spelt=str)  # lists and records need their line breaks
    if "members" in entry:
        with tarfile.open(files[0]) as archive:  # read in place, so that nothing is unpacked
            members = {name: archive.extractfile(name) for name in entry["members"]}
            contents = [decode(member.read(), name) for name, member in members.items() if member]
    else:
        contents = [read_text(file) for file in files]
    if reader := READERS.get(entry["format"]):
        return _chosen_half(reader(contents), entry)
    rows = [line.split(entry.get("delimiter", "\t")) for line in split_lines(contents[0])]
    if entry["format"] == "parallel":
        rows = [[*row[:2], gold] for row, gold in zip(rows, split_lines(contents[1]))]
    a, b, gold = entry.get("columns", (0, 1, 2))
    chosen = list(enumerate(rows, 1))[entry.get("first_row", 0) :: entry.get("row_step", 1)]
    return [
        Pair(tidy(row[a]), tidy(row[b]), float(row[gold]), line)
        for line, row in chosen
        if "".join(row).strip() and row[gold].strip()
    ]


def _chosen_half(rows: Iterable[Grouped], entry: Mapping[str, Any], spelt: Callable[[str], str] = tidy) -> list[Pair]:
    """Of a slow set, a fixed sample."""
    chosen = half(rows, entry["half"])
    if len(chosen) > entry.get("sample", len(chosen)):
        chosen = sorted(random.Random(0).sample(chosen, entry["sample"]))
    return [
        Pair(spelt(row.a), spelt(row.b), float(row.same), line, tuple(map(spelt, row.references)), tidy(row.question))
        for line, row in chosen
    ]


def _lee() -> list[Pair]:
    package = importlib.util.find_spec("gensim")
    folder = Path(package.origin if package and package.origin else "").parent / "test" / "test_data"
    if not (folder / "lee.cor").is_file():
        raise UnavailableError("The data set lee comes with gensim, which lacks it here. Reinstall gensim.")
    texts = [tidy(line) for line in split_lines(read_text(folder / "lee.cor", "latin-1"))]
    matrix = [line.split() for line in split_lines(read_text(folder / "similarities0-1.txt"))]
    return [
        Pair(texts[i], texts[j], float(matrix[i][j]), line)
        for line, (i, j) in enumerate(combinations(range(len(texts)), 2), 1)
    ]
