"""Two versions of a document, and what corresponds in them."""

from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from treesim.documents.document import MARGINS, PDF, Document, Mark
from treesim.documents.outline import Clause, Outline, outline_of
from treesim.documents.splitting import Sentence
from treesim.jobs.diff.matching.alignment import Match, Unit, align
from treesim.jobs.diff.matching.cuts import cut_alike
from treesim.jobs.diff.matching.sections import pair_sections
from treesim.jobs.diff.plain_text import plainly_set
from treesim.languages.language import Language
from treesim.results.verdict import Span


class Side(NamedTuple):
    """One version's part of a match."""

    outline: Outline
    sentences: range
    start: int
    body: int  # where its words start, after any number
    end: int
    marks: list[Mark]  # cut to its span

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def text(self) -> str:
        return self.quote(self.span)

    @property
    def is_heading(self) -> bool:
        return all(map(self.outline.is_heading, self.sentences))

    def marked(self, kind: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.kind == kind]

    def quote(self, span: Span) -> str:
        return self.outline.document.text[span[0] : span[1]]


class Version:
    def __init__(self, document: Document, sentences: list[Sentence], language: Language) -> None:
        self.outline = outline_of(document, language, sentences)
        starts, ends = ([getattr(one, edge) for one in self.outline.sentences] for edge in ("start", "end"))
        self._marks: dict[int, list[Mark]] = {}  # by sentence
        for mark in document.marks:
            for index in range(bisect_right(ends, mark.start), bisect_left(starts, mark.end)):
                self._marks.setdefault(index, []).append(mark)

    def sentence_at(self, offset: int) -> int:
        return bisect_right(self.outline.sentences, offset, key=lambda sentence: sentence.end)

    def side(self, sentences: range) -> Side | None:
        if not sentences:
            return None
        first, end = self.outline.sentences[sentences.start], self.outline.sentences[sentences[-1]].end
        marks = dict.fromkeys(mark for index in sentences for mark in self._marks.get(index, ()))
        inside = [mark._replace(start=max(mark.start, first.start), end=min(mark.end, end)) for mark in marks]
        return Side(self.outline, sentences, first.start, first.body, end, inside)

    def units(self, numbers: dict[Clause, int], is_new: bool) -> list[Unit]:
        """`numbers` are those of the sections that have a partner. Each other gets one that no other has."""
        units = []
        for index, sentence in enumerate(self.outline.sentences):
            section = self.outline.section_of(index)
            number = numbers.get(section, -1 - 2 * section.first - is_new) if section else 0
            text = plainly_set(sentence.key)
            units.append(Unit(text, text.replace(" ", "").replace("|", ""), number, self.outline.is_heading(index)))
        return units


class Versions:
    def __init__(self, old: Document, new: Document, language: Language) -> None:
        ours, theirs = cut_alike(old, new, language)
        self.language, self.old, self.new = language, Version(old, ours, language), Version(new, theirs, language)
        self.sections = pair_sections(self.old.outline, self.new.outline)
        numbers = {section: number for number, pair in enumerate(self.sections.items(), 1) for section in pair}
        matches = align(self.old.units(numbers, False), self.new.units(numbers, True))
        self.matches = [match._replace(moved=match.moved and self._has_place(match)) for match in matches]

    @property
    def has_pdf(self) -> bool:
        return PDF in (self.old.outline.document.format, self.new.outline.document.format)

    def _has_place(self, match: Match) -> bool:
        """A header is read after the text, or in a PDF of one page before it, so its place says nothing."""
        parts = self.old.outline.part_of[match.old.start], self.new.outline.part_of[match.new.start]
        return not (self.has_pdf and any(part in MARGINS for part in parts))

    @cached_property
    def new_of(self) -> dict[int, int]:
        """For each old sentence that survives, the first of those that it became."""
        return {i: match.new.start for match in self.matches if match.new for i in match.old}

    @cached_property
    def old_of(self) -> dict[int, int]:
        return {j: match.old.start for match in self.matches if match.old for j in match.new}

    def share_entry(self, old: int, new: int) -> bool:
        """Of two sentences."""
        return new in self.old_of and self.new_of.get(old) == self.new_of[self.old_of[new]]

    def correspond(self, old: int, new: int) -> bool:
        """Whether these two offsets are in one entry."""
        return self.share_entry(self.old.sentence_at(old), self.new.sentence_at(new))

    @cached_property
    def clauses(self) -> dict[Clause, Clause]:
        """What each old clause became: its section's partner, or else the clause that has most of its sentences."""
        found = dict(self.sections)
        for clause in self.old.outline.clauses:
            if clause not in found:
                places = (self.new_of[i] for i in range(clause.first, clause.end) if i in self.new_of)
                votes = Counter(self.new.outline.clause_of[j] for j in places)
                first = self.new.outline.clause_of[self.new_of[clause.first]] if clause.first in self.new_of else None
                if successor := first or max(votes, key=votes.__getitem__, default=None):
                    found[clause] = successor
        return found
