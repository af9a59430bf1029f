"""Each version as a Word file, with the way from its elements back to the diff's entries."""

import io
from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence

import docx
from docx.shared import Cm, Pt

from treesim.datasets.writing import NOT_IN_XML
from treesim.documents.builder import Builder
from treesim.documents.document import CODE_LINE
from treesim.documents.outline import Clause, Outline
from treesim.documents.word.file import Element, WordFile, w
from treesim.documents.word.reader import WordReader
from treesim.documents.word.styles import Styles
from treesim.jobs.diff.entries import Change
from treesim.languages.language import Language

_DEEPEST_INDENT, _LOWEST_HEADING = 4, 4


def writable(text: str) -> str:
    return NOT_IN_XML.sub("\ufffd", text)


class Draft:
    def __init__(self, outline: Outline, changes: Sequence[Change], is_new: bool, language: Language) -> None:
        content = outline.document.word_file
        self.file, self.offsets = _reread(content, language) if content else _typeset(outline)
        self.styles = Styles(self.file)
        self._changes, self._is_new = changes, is_new
        spans = (change.span_new if is_new else change.span_old for change in changes)
        self._starts = sorted((span[0], entry) for entry, span in enumerate(spans) if span)

    def entry_at(self, offset: int | None) -> int | None:
        if offset is None or not self._starts:
            return None
        return self._starts[max(0, bisect_right(self._starts, offset, key=lambda start: start[0]) - 1)][1]

    def is_steady(self, entry: int | None) -> bool:
        """Whether it is in both versions, and in its place."""
        change = None if entry is None else self._changes[entry]
        return change is not None and bool(change.old and change.new) and not change.moved

    def bond(self, entry: int | None) -> Hashable:
        """The same in both drafts only for words that may be paired with each other."""
        return entry if entry is None or self.is_steady(entry) else (self._is_new, entry)

    def entries_in(self, element: Element) -> Iterator[int]:
        for inner in element.iter():
            if (start := self.offsets.get(inner)) is not None:
                first, last = self.entry_at(start), self.entry_at(start + max(0, len(inner.text or "") - 1))
                yield from (entry for entry in (first, last) if entry is not None)

    def first_steady_entry(self, element: Element) -> int | None:
        return next(filter(self.is_steady, self.entries_in(element)), None)


def _reread(content: bytes, language: Language) -> tuple[WordFile, dict[Element, int]]:
    file, builder = WordFile(content), Builder(language, "docx")
    WordReader(file, builder).read()
    builder.document()
    return file, builder.sources


def _typeset(outline: Outline) -> tuple[WordFile, dict[Element, int]]:
    """A version in another format, as it was read: a paragraph for each block, and a run for each sentence."""
    docx.Document().save(blank := io.BytesIO())
    file, offsets = WordFile(blank.getvalue()), dict[Element, int]()
    properties = file.document.core_properties
    properties.author = properties.comments = ""
    code = {mark.start: mark.value for mark in outline.document.marks if mark.kind == CODE_LINE}
    end = paragraph = file.document.add_paragraph()  # python-docx takes ever longer to append, but not to insert
    for index, sentence in enumerate(outline.sentences):
        if sentence.opens_block:
            paragraph, clause = end.insert_paragraph_before(), outline.clause_of[index]
            if clause and clause.level and clause.first == index:
                paragraph._p.style = f"Heading{min(clause.level, _LOWEST_HEADING)}"
            elif depth := _depth(clause):
                paragraph.paragraph_format.left_indent = Cm(0.6 * min(depth, _DEEPEST_INDENT))
        else:
            paragraph.add_run(" ")
        words = code.get(sentence.start) or " ".join(outline.document.text[sentence.start : sentence.end].split())
        run = paragraph.add_run(writable(words))
        if sentence.start in code:
            run.font.name, paragraph.paragraph_format.space_after = "Courier New", Pt(0)
        elif outline.is_heading(index) and not paragraph._p.style:
            run.bold = True
        offsets |= dict.fromkeys(run.element.iter(w("t")), sentence.start)
    if outline.sentences:
        file.body.remove(end._p)
    return file, offsets


def _depth(clause: Clause | None) -> int:
    """How many items lie between it and its heading."""
    depth = 0
    while clause and clause.parent and not clause.level:
        depth, clause = depth + 1, clause.parent
    return depth
