"""Headers, footers and page numbers, which are printed around the text and are no part of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from treesim.documents.pdf.printed import Page, Phrase, lines_of, share_width, text_of
from treesim.languages.language import Language

PAGE_NUMBER = "\ufffc"  # stands for one in a header or a footer
_EDGE_LINES = 3  # a header or a footer has at most so many
_MARGIN = 0.12  # of the page's height
_APART = 1.7  # the distance between baselines that sets a line apart from the text, in sizes of its font
_FRONT_PAGES = 2  # by which a number among other words may differ from its page's place
_INTEGER = re.compile(r"[0-9]{1,5}")
_ROMAN = re.compile(r"[-–—(\[ ]*x{0,3}(?:i[xv]|v?i{1,3}|[xv])[-–—)\] ]*")


class Running(NamedTuple):
    """A header or a footer."""

    text: str
    page: int  # the first that has it


class _Edge(NamedTuple):
    """A line at the top or the bottom of a page."""

    page: Page
    line: list[Phrase]
    is_top: bool
    is_apart: bool  # in the margin, with room between it and the text

    @property
    def height(self) -> float:
        """From its edge."""
        return self.line[0].baseline - (self.page.top if self.is_top else self.page.bottom)


def take_running_lines(pages: Sequence[Page], body_size: float, language: Language) -> list[Running]:
    """Takes them out of the pages, and gives each once."""
    edges = [list(_edges(page, is_top)) for is_top in (True, False) for page in pages]
    forms = _Forms([edge for of_side in edges for edge in of_side], len(pages), language)
    taken, gone = defaultdict[str, set[int]](set), set[Phrase]()
    for of_side in edges:
        for edge in of_side:
            form = forms.of(edge)
            is_small = max(phrase.size for phrase in edge.line) < 0.95 * body_size
            is_furniture = edge.is_apart and (PAGE_NUMBER in form or (is_small and not _may_be_note(edge)))
            if edge.line[0] in gone or not (is_furniture or forms.is_repeated(edge)):
                break
            gone.update(edge.line)
            taken[form].add(edge.page.number)
    for page in pages:
        page.remove(gone)
    return [Running(form + _lacking(on), min(on)) for form, on in taken.items()]


def _edges(page: Page, is_top: bool) -> Iterator[_Edge]:
    lines = lines_of(page.phrases)[:: 1 if is_top else -1]
    outer = page.top if is_top else page.bottom
    in_margin = [line for line in lines if abs(line[0].baseline - outer) < _MARGIN * (page.bottom - page.top)]
    outermost = list(pairwise([*lines, []]))[: min(len(in_margin), _EDGE_LINES)]
    wide = (count for count, (line, inner) in enumerate(outermost, 1) if _is_apart(line, inner))
    apart = max(wide, default=0)
    return (_Edge(page, line, is_top, place < apart) for place, line in enumerate(lines[:_EDGE_LINES]))


def _is_apart(line: list[Phrase], inner: list[Phrase]) -> bool:
    """The rows of a table may be as far from each other as a header is from the text."""
    if not inner:
        return True
    shared = [sum(share_width(outer, phrase) for outer in line) for phrase in inner]
    are_rows = set(shared) == {1} and len(line) >= len(inner) > 1
    return abs(line[0].baseline - inner[0].baseline) >= (1.5 * _APART if are_rows else _APART) * line[0].size


def _may_be_note(edge: _Edge) -> bool:
    return not edge.is_top and (edge.line[0].text[0].isdigit() or edge.line[0].goes_on) and edge.line[-1].ends_sentence


def _lacking(on: set[int]) -> str:
    """Which pages have a header changes with the layout, but a gap among them does not."""
    step = 1 if len({page % 2 for page in on}) > 1 else 2
    lacking = len(range(min(on), max(on) + 1, step)) - len(on)
    return f" (on all pages but {lacking})" if lacking and len(on) > 2 * lacking else ""


class _Forms:
    """The lines at the pages' edges, without the numbers of their pages."""

    def __init__(self, edges: Sequence[_Edge], pages: int, language: Language) -> None:
        by_itself = rf"(?<![^\s(\[|–—-])(?:{language.documents.page_number})(?![^\s)\]|–—-])"
        self._pages, self._numbering = pages, re.compile(by_itself, re.IGNORECASE)
        lines = {edge.line[0]: edge for edge in edges}.values()  # on a short page, one may be at both edges
        self._series = Counter(key for edge in lines for key in set(self._candidates(edge)))
        self._verbatim = Counter(text_of(edge.line) for edge in lines)
        self._places = defaultdict[str, list[_Edge]](list)
        for edge in edges:
            self._places[self.of(edge)].append(edge)

    def _candidates(self, edge: _Edge) -> Iterator[tuple[str, int, bool]]:
        """Each way to read a number as the page's: the form, how far it is ahead, and whether it looks like one."""
        text = text_of(edge.line)
        for found in reversed(list(self._numbering.finditer(text))):
            before, after = text[: found.start()], text[found.end() :]
            numbers = list(map(int, _INTEGER.findall(found[0])))
            # In "1/15" the second is no count of the pages, unless there are so many.
            is_count = len(numbers) < 2 or abs(numbers[1] - self._pages) <= _FRONT_PAGES
            if numbers and (is_count or "/" not in found[0]):
                is_plain = not found[0].isdecimal() or not re.search(r"\w", before + after)
                form = before + _INTEGER.sub(PAGE_NUMBER, found[0], count=0 if is_count else 1) + after
                yield form, numbers[0] - edge.page.number, is_plain

    def of(self, edge: _Edge) -> str:
        text = text_of(edge.line)
        if edge.is_apart and _ROMAN.fullmatch(text):
            return PAGE_NUMBER
        if self._verbatim[text] >= max(2, self._pages / 2) and self._pages > 1:  # such as "Version 2"
            return text
        for form, ahead, is_plain in self._candidates(edge):
            if text.endswith(".") and not edge.is_apart:  # "The fee is 2 euros." on page 2
                break
            if self._series[form, ahead, is_plain] > 1 and (is_plain or (edge.is_apart and ahead <= _FRONT_PAGES)):
                return form
            if is_plain and edge.is_apart and -_FRONT_PAGES <= ahead <= 0:
                return form
        return text

    def is_repeated(self, edge: _Edge) -> bool:
        form = self.of(edge)
        alike = (one for one in self._places[form] if one.is_top == edge.is_top)
        level = [one for one in alike if abs(one.height - edge.height) < 2 or PAGE_NUMBER in form]
        if edge.is_apart or PAGE_NUMBER in form:
            return len(level) > 1 and (len(level) >= self._pages / 3 or _are_neighbours(level))
        # The header of a table may stand at the top of every page too.
        return len(level) >= max(3, self._pages - 1) and len(edge.line) == 1


def _are_neighbours(edges: list[_Edge]) -> bool:
    return any(b.page.number - a.page.number <= 2 for a, b in pairwise(edges))
