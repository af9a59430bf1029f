"""Readers for the catalogue's sets of people's revisions. A change of surface counts as the same meaning."""

import json
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from treesim.datasets.meaning_sets import Grouped

_SURFACE_PURPOSES = ("Word-Usage", "Conventions", "Organization")
_UNCLEAR_PURPOSE = "Precision"
_SURFACE_INTENTS = ("fluency", "clarity", "coherence", "style")


class DraftSentence(NamedTuple):
    text: str
    aligned: frozenset[int]  # sentences of the other draft, from 0
    purposes: frozenset[str]


class Revision(NamedTuple):
    """Sentences of two drafts that people aligned with each other."""

    old: list[int]
    new: list[int]
    purposes: frozenset[str]

    @property
    def is_content(self) -> bool | None:
        """None if it has no purpose, or one that may be either."""
        if not self.purposes or _UNCLEAR_PURPOSE in self.purposes:
            return None
        return not all(purpose.startswith(_SURFACE_PURPOSES) for purpose in self.purposes)


def writer_of(path: Path) -> int:
    return int(re.findall(r"argrewrite_(\d+)", path.name)[0])


def read_drafts(path: Path) -> tuple[list[DraftSentence], list[DraftSentence]]:
    """One of ArgRewrite's workbooks."""
    import openpyxl

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(file)
    drafts = []
    for sheet in ("Old Draft", "New Draft"):
        header, *rows = book[sheet].iter_rows(values_only=True)
        purposes = [column for column, name in enumerate(header) if str(name).startswith("Revision Purpose")]
        drafts.append([
            DraftSentence(
                str(row[1] or ""),
                frozenset(int(float(index)) - 1 for index in re.findall(r"\d[\d.]*", str(row[2]))),
                frozenset(str(row[column]) for column in purposes if row[column]),
            )
            for row in rows
            if row[0] is not None
        ])  # fmt: skip
    return drafts[0], drafts[1]


def aligned_revisions(old: Sequence[DraftSentence], new: Sequence[DraftSentence]) -> Iterator[Revision]:
    """A split or a merge is one. Sentences that are in one draft alone are in none."""
    groups: list[tuple[set[int], set[int]]] = []
    for index, sentence in enumerate(old):
        before, after = {index}, {place for place in sentence.aligned if 0 <= place < len(new)}
        for group in [group for group in groups if group[1] & after]:
            groups.remove(group)
            before, after = before | group[0], after | group[1]
        if after:
            groups.append((before, after))
    for before, after in groups:
        purposes = frozenset[str]().union(*(old[i].purposes for i in before), *(new[j].purposes for j in after))
        yield Revision(sorted(before), sorted(after), purposes)


def _argrewrite(files: Sequence[Path]) -> Iterator[Grouped]:
    for path in files:
        old, new = read_drafts(path)
        for revision in aligned_revisions(old, new):
            a, b = " ".join(old[i].text for i in revision.old), " ".join(new[j].text for j in revision.new)
            if revision.is_content is not None and a.split() != b.split():
                yield Grouped(writer_of(path), a, b, not revision.is_content)


def _iterater(files: Sequence[Path]) -> Iterator[Grouped]:
    with zipfile.ZipFile(files[0]) as archive:
        splits = [archive.read(f"human_sent_level/{split}.json") for split in ("train", "dev", "test")]
    for record in (json.loads(line) for split in splits for line in split.splitlines()):
        a, b, intent = record["before_sent"], record["after_sent"], record["labels"]
        if intent in (*_SURFACE_INTENTS, "meaning-changed") and a.split() and b.split() and a.split() != b.split():
            yield Grouped(str(record["doc_id"]), a, b, intent in _SURFACE_INTENTS)


FILE_READERS: dict[str, Callable[[Sequence[Path]], Iterable[Grouped]]] = {
    "argrewrite": _argrewrite,
    "iterater": _iterater,
}
