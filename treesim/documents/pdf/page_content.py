"""Each page as phrases, pictures and lines."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import pypdfium2

from treesim.documents.document import LOWERED, RAISED
from treesim.documents.pdf.drawings import shapes_of
from treesim.documents.pdf.glyphs import Glyphs, Link, turned
from treesim.documents.pdf.printed import Box, Page, Phrase, Word, text_of
from treesim.workers.watch import tracked

# Gaps between words, in sizes of their font: one that is always wide, one that may be, and one that a cell may have.
_WIDE, _MAY_BE_WIDE, _NARROW = 2.5, 0.8, 0.2
_MOST_EVEN_CELLS = 4  # more gaps of one width between words are those of a justified line
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})


def read_pages(content: bytes, links: Sequence[Sequence[Link]]) -> list[Page]:
    """`links` has those of each page."""
    with pypdfium2.PdfDocument(content) as file:
        if len(file) != len(links):
            raise ValueError("its list of pages is damaged")
        return [_read_page(file[index], index + 1, links[index]) for index in tracked(range(len(file)))]


def _read_page(page: Any, number: int, links: Sequence[Link]) -> Page:
    shapes = shapes_of(page)
    words = Glyphs(page.get_textpage(), links, shapes.levels).words_by_direction()
    degrees = max(words, key=lambda direction: sum(len(word.text) for word in words[direction]), default=0)
    _, top, _, bottom = turned(page.get_bbox(), degrees)
    page.close()
    phrases = {direction: list(_phrases(of_direction, number)) for direction, of_direction in words.items()}
    body, uprights = phrases.pop(degrees, []), shapes.levels if degrees % 180 else shapes.uprights
    slanted, boxes = list(map(text_of, phrases.values())), [Box(*turned(line, degrees)) for line in uprights]
    return Page(number, top, bottom, body, slanted, shapes.pictures, boxes, bool(shapes.drawn))


def _phrases(words: list[Word], page: int) -> Iterator[Phrase]:
    prints_spaces = 2 * sum(word.ends_in_space for word in words) > sum(word.is_spaced for word in words)
    for word in words:
        if not word.text.isascii():
            word.text = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_LIGATURES)
    for line in _cut(words, [not _is_level(a, b) for a, b in pairwise(words)]):
        for of_phrase in _cut(line, _wide_gaps(line, prints_spaces)):
            phrase = Phrase(of_phrase, page)
            _mark_raised_and_lowered(phrase)
            yield phrase


def _cut(words: list[Word], is_cut: list[bool]) -> Iterator[list[Word]]:
    cuts = [place for place, cut in enumerate(is_cut, 1) if cut]
    return (words[start:end] for start, end in pairwise([0, *cuts, len(words)]))


def _is_level(a: Word, b: Word) -> bool:
    """One of the two may be raised or lowered, if it is smaller."""
    smaller, larger = sorted((a.size, b.size))
    return abs(a.baseline - b.baseline) < larger * (0.6 if smaller < 0.9 * larger else 0.25)


def _wide_gaps(line: list[Word], prints_spaces: bool) -> list[bool]:
    """The gaps of a justified line are wide too, but all alike."""
    gaps = [max(b.left - a.right, a.left - b.right) / max(a.size, b.size) for a, b in pairwise(line)]
    spaces = sorted(gap for gap, word in zip(gaps, line[1:]) if word.is_spaced)
    usual = spaces[len(spaces) // 4] if spaces else 0
    is_even = sum(abs(gap - usual) < 0.2 * usual for gap in spaces) > _MOST_EVEN_CELLS
    is_justified = is_even and 2 * sum(any(map(str.isalpha, word.text)) for word in line) > len(line)

    def is_wide(gap: float, before: Word) -> bool:
        if gap > _WIDE or (gap > _MAY_BE_WIDE and gap > 1.8 * usual):
            return True
        if before.ends_in_space or (is_justified and abs(gap - usual) < 0.2 * usual):
            return False
        return gap > _NARROW if prints_spaces else min(gap, usual) > _MAY_BE_WIDE

    return [after.is_spaced and is_wide(gap, before) for gap, (before, after) in zip(gaps, pairwise(line))]


def _mark_raised_and_lowered(phrase: Phrase) -> None:
    largest = max(phrase.words, key=lambda word: word.size)
    for word in phrase.words:
        rise = (largest.baseline - word.baseline) / largest.size
        if word.size < 0.9 * largest.size and abs(rise) > 0.07:
            word.look = word.look.plus(RAISED if rise > 0 else LOWERED)
