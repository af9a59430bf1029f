"""A `Document` put together from what a reader finds. How words are set is written into the text, so that it shows."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any, NamedTuple

from treesim.documents.document import (
    CELL_BORDER,
    CODE_LINE,
    HEADING,
    HIDDEN,
    LABEL,
    LINK,
    LOWERED,
    OBJECT,
    PART,
    RAISED,
    STRUCK,
    Document,
    Mark,
)
from treesim.languages.language import Language

_NOTATION = {STRUCK: ("~~", "~~"), HIDDEN: ("[hidden: ", "]"), RAISED: ("^(", ")"), LOWERED: ("_(", ")")}
_SMALL = "0123456789+-=()"
_SMALL_FORMS = {RAISED: str.maketrans(_SMALL, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾"), LOWERED: str.maketrans(_SMALL, "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎")}
TICKED, UNTICKED = "☒", "☐"


class Look(NamedTuple):
    """How some words are set."""

    kinds: frozenset[str] = frozenset()  # of mark
    link: str = ""
    value: str = ""  # of its marks

    def plus(self, *kinds: str) -> "Look":
        return self._replace(kinds=self.kinds.union(kinds))


PLAIN = Look()


class _Run(NamedTuple):
    text: str
    look: Look
    place: int
    source: Any


def short_digest(*contents: bytes | str) -> str:
    parts = (content.encode(errors="replace") if isinstance(content, str) else content for content in contents)
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


class Builder:
    """Blocks, such as paragraphs and table rows, end with a blank line."""

    def __init__(self, language: Language, unit: str = "line") -> None:
        self.language, self.unit = language, unit
        self.place = 1  # the line, page or paragraph of what is added next
        self.heading_level = 0  # of the same
        self.sources: dict[Any, int] = {}  # where the text of each element of the file starts
        self._texts, self._starts, self._places, self._marks = list[str](), [0], [1], list[Mark]()
        self._length, self._runs, self._part, self._label = 0, list[_Run](), "", ""
        self._label_look = PLAIN
        self._block_marks: dict[str, str] = {}
        self._has_ended = self._is_at_cell_start = False

    def add(self, text: str, look: Look = PLAIN, source: Any = None) -> None:
        if not text.strip():
            if text and self._runs and not (self._has_ended or self._is_at_cell_start):
                self._runs.append(_Run(text, look, self.place, source))
            return
        if self._has_ended:
            self._write_block()
        if not self._runs:
            self._block_marks = {HEADING: str(self.heading_level or ""), PART: self._part}
        if self._label:
            self._runs += [_Run(self._label, self._label_look, self.place, None), _Run(" ", PLAIN, self.place, None)]
        self._runs.append(_Run(text, look, self.place, source))
        self._label, self._is_at_cell_start = "", False

    def add_label(self, label: str, depth: int = 0) -> None:
        """An item's number, which waits for the item's first words."""
        self._label, self._label_look = label, Look(frozenset([LABEL]), value=str(depth or ""))

    def add_object(self, name: str, *contents: bytes | str, look: Look = PLAIN, source: Any = None) -> None:
        """What cannot be read as text is compared by its digest."""
        self.add(f"[{name} {short_digest(*contents)}]", look.plus(OBJECT), source)

    def add_code(self, code: str, look: Look = PLAIN) -> None:
        """Each line is a block, and its indentation counts."""
        for offset, line in enumerate(code.split("\n")):
            self.place += offset > 0
            self.end_block(force=True)
            self.add(line.strip(), look.plus(CODE_LINE)._replace(value=line.rstrip()))
        self.end_block()

    def end_block(self, force: bool = False) -> None:
        """Editors wrap a cell's words in a paragraph, so only `force` ends a block at the start of a cell."""
        if force or not self._is_at_cell_start:
            self._has_ended, self._is_at_cell_start = True, False

    def start_cell(self, is_first: bool) -> None:
        if is_first:
            self._write_block()
        else:
            self._runs.append(_Run(CELL_BORDER, PLAIN, self.place, None))
        self._has_ended, self._is_at_cell_start = False, True

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        """For what stands outside the running text."""
        outer = self._part, self.heading_level
        self._part, self.heading_level = name, 0
        self.end_block(force=True)
        yield
        self.end_block(force=True)
        self._part, self.heading_level = outer

    def document(self) -> Document:
        self._write_block()
        return Document("".join(self._texts), self._starts, self._places, self.unit, sorted(self._marks))

    def _write_block(self) -> None:
        start, runs = self._length, self._runs
        self._runs, self._has_ended = [], False
        if not any(run.text.strip() and run.text != CELL_BORDER for run in runs):
            return
        for link, linked in groupby(runs, lambda run: run.look.link):
            link_start = self._length
            for look, alike in groupby(linked, lambda run: run.look):
                self._write_runs(list(alike), look)
            if link:
                self._marks.append(Mark(link_start, self._length, LINK, link))
        self._marks += [Mark(start, self._length, kind, value) for kind, value in self._block_marks.items() if value]
        self._write("\n\n")

    def _write_runs(self, runs: list[_Run], look: Look) -> None:
        text = "".join(run.text for run in runs)
        words, kinds = text.strip(), sorted(look.kinds)
        if words in self.language.documents.ordinal_suffixes and RAISED in kinds:  # Word raises these unasked
            kinds.remove(RAISED)
        notations = [kind for kind in kinds if kind in _NOTATION]
        offset = self._length
        for run in runs:
            if run.place != self._places[-1]:
                self._starts.append(offset)
                self._places.append(run.place)
            if run.source is not None:
                self.sources[run.source] = offset
            offset += len(run.text)
        if not words:
            return self._write(text)
        before, _, after = text.partition(words)
        for kind in reversed(notations):
            has_small_forms = kind in _SMALL_FORMS and not words.strip(_SMALL)
            words = words.translate(_SMALL_FORMS[kind]) if has_small_forms else words.join(_NOTATION[kind])
        start = self._length + len(before)
        self._marks += [Mark(start, start + len(words), kind, look.value) for kind in kinds]
        return self._write(before + words + after)

    def _write(self, text: str) -> None:
        self._texts.append(text)
        self._length += len(text)
