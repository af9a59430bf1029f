"""A PDF: its running text and tables, and after them its headers, form fields, annotations and pictures."""

import re
import threading
import warnings
from collections.abc import Iterator, Sequence

from treesim.documents.builder import PLAIN, Builder
from treesim.documents.document import LINK, PDF, VALUE, Document
from treesim.documents.pdf import furniture
from treesim.documents.pdf.columns import Column, covered
from treesim.documents.pdf.extras import Extra, Extras, read_extras
from treesim.documents.pdf.footnotes import take_footnotes
from treesim.documents.pdf.grids import Block, Grid, with_tables
from treesim.documents.pdf.items import indents_of, join_items
from treesim.documents.pdf.layout_numbers import remove_line_numbers, remove_pages_of_contents
from treesim.documents.pdf.ordering import Row, Spacing, in_reading_order
from treesim.documents.pdf.page_content import read_pages
from treesim.documents.pdf.printed import Box, Page, Phrase
from treesim.documents.pdf.prose import LineWriter, heading_size, paragraphs
from treesim.documents.tables import Table
from treesim.errors import InputError
from treesim.languages.language import Language
from treesim.workers.watch import tracked

_STAMP_WORDS = 25  # a page with a picture and no more words than these may be a scan
_SCAN_PIXELS = 250_000
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe in threads


def read_pdf(content: bytes, name: str, language: Language) -> Document:
    try:
        with _ONE_AT_A_TIME:
            extras = read_extras(content)
            pages = read_pages(content, extras.links)
    except Exception as error:  # a damaged or locked file surfaces as almost any type
        raise InputError(f"{name} is not a readable PDF ({error}). Remove its password, or export it again.") from error
    _check_for_scans(pages, extras, name)
    outside = list(_outside_text(pages, extras))
    spacing, builder = Spacing.of(pages), Builder(language, PDF, "page")
    running = furniture.take_running_lines(pages, spacing.size, language)
    _Body(builder, pages, spacing).write()
    for text, builder.place in running:
        _add_running(builder, text)
    for builder.place, extra in outside:
        with builder.part(extra.part):
            builder.add(extra.text, PLAIN._replace(link=extra.text) if extra.part == LINK else PLAIN)
            builder.add(extra.value, PLAIN.plus(VALUE))
            if extra.digest:
                builder.add_object(extra.part, extra.digest)
    return builder.document()


def _check_for_scans(pages: Sequence[Page], extras: Extras, name: str) -> None:
    if not any(page.phrases for page in pages) and not any(extra.text for _, extra in extras.found):
        advice = "Ask for the Word file, or have its text recognised (OCR), as with `ocrmypdf`."
        raise InputError(f"{name} has no text, so it is probably scanned, or blank. {advice}")
    if scanned := [str(page.number) for page in pages if _may_be_scanned(page)]:
        caution = f"{name} has little or no text on page {', '.join(scanned)}. A scan is compared as a picture."
        warnings.warn(caution, stacklevel=3)


def _may_be_scanned(page: Page) -> bool:
    if not page.phrases:
        return bool(page.pictures or page.has_drawing)
    has_few_words = sum(len(phrase.words) for phrase in page.phrases) <= _STAMP_WORDS
    return has_few_words and any(picture.pixels >= _SCAN_PIXELS for picture in page.pictures)


def _outside_text(pages: Sequence[Page], extras: Extras) -> Iterator[tuple[int, Extra]]:
    """Each with its page. What may stand on every page, such as a logo or a watermark, comes once."""
    once: dict[Extra, int] = {}
    for page, links in zip(pages, extras.links):
        found = [Extra("slanted text", text) for text in page.slanted]
        found += [Extra("picture", digest=picture.digest) for picture in page.pictures]
        if page.has_drawing and not page.phrases:  # letters may be drawn as shapes
            found.append(Extra("picture", digest=extras.digests[page.number - 1]))
        on_words = {word.look.link for phrase in page.phrases for word in phrase.words}
        found += [Extra(LINK, link.address) for link in links if link.address not in on_words]
        for extra in found:
            once.setdefault(extra, page.number)
    yield from ((number, extra) for extra, number in once.items())
    yield from extras.found


def _add_running(builder: Builder, text: str) -> None:
    with builder.part("header or footer"):
        for piece in re.split(f"({furniture.PAGE_NUMBER})", text):
            if piece == furniture.PAGE_NUMBER:
                builder.add_page_number()
            else:
                builder.add(piece)


class _Body:
    def __init__(self, builder: Builder, pages: Sequence[Page], spacing: Spacing) -> None:
        self._builder, self._pages, self._spacing = builder, pages, spacing
        text = " ".join(phrase.text for page in pages for phrase in page.phrases).casefold()
        self._writer = LineWriter(builder, set(re.findall(r"\w+(?:-\w+)?", text)))
        self._tables: dict[Grid, tuple[Table, list[Column]]] = {}

    def write(self) -> None:
        parts = list(self._paragraphs_and_rows())
        indents = indents_of(self._pages)
        sizes = {heading_size(part, self._spacing) for part in parts if isinstance(part, list)} - {0}
        levels = {size: level for level, size in enumerate(sorted(sizes, reverse=True), 1)}
        for part in tracked(parts):
            if isinstance(part, list):
                self._builder.indent = indents.get(part[0])
                self._write_paragraph(part, levels.get(heading_size(part, self._spacing), 0))
            else:
                self._write_row(*part)
            self._writer.write_notes()

    def _paragraphs_and_rows(self) -> Iterator[list[Phrase] | tuple[Grid, Row]]:
        lines = list[Phrase]()
        for block in self._blocks():
            if isinstance(block, Phrase):
                lines.append(block)
            else:
                yield from paragraphs(lines, self._spacing, self._builder.language)
                yield block
                lines = []
        yield from paragraphs(lines, self._spacing, self._builder.language)

    def _blocks(self) -> list[Block]:
        remove_line_numbers(self._pages)
        remove_pages_of_contents(self._pages)
        take_footnotes(self._pages, self._spacing.size)
        join_items(self._pages, self._builder.language)
        items = [item for page in tracked(self._pages) for item in in_reading_order(page, self._spacing)]
        return with_tables(items, self._spacing, {page.number: page.uprights for page in self._pages})

    def _write_paragraph(self, lines: list[Phrase], level: int) -> None:
        self._builder.heading_level = level
        self._writer.write(lines)
        self._builder.end_block()
        self._builder.heading_level = 0

    def _write_row(self, grid: Grid, row: Row) -> None:
        if grid not in self._tables:
            self._tables[grid] = Table(), grid.columns()
        (table, columns), builder, reached = self._tables[grid], self._builder, 0
        builder.start_table(table)
        builder.start_row()
        for cell in row.cells:
            places = covered(Box.around(cell), columns)
            for _ in range(reached, places.start):
                builder.start_cell()
            if places.start >= reached:
                builder.start_cell(len(places))
            builder.add(" ")
            self._writer.write(cell)
            reached = max(reached, places.stop)
        for _ in range(reached, len(columns)):
            builder.start_cell()
        builder.end_table()
