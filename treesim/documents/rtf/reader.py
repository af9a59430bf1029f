"""All that an RTF file shows: its body with each note after its paragraph, then headers, footers and comments."""

import re
from collections.abc import Sequence
from itertools import groupby

from treesim.documents.builder import Builder
from treesim.documents.document import Document
from treesim.documents.formats import RTF
from treesim.documents.rtf.groups import Group, parse
from treesim.documents.rtf.stories import Edge, Paragraph, Row, Stories, Story
from treesim.errors import InputError
from treesim.languages.language import Language

_TWIPS = 20  # in a point
_BODY_TEXT = 9  # as a level of the outline


def read_rtf(content: bytes, name: str, language: Language) -> Document:
    try:
        root = parse(content)
        stories = Stories(root)
    except (ValueError, LookupError) as error:
        raise InputError(f"{name} is not a readable RTF file ({error}). Save it again, or as .docx.") from error
    writer = _Writer(Builder(language, RTF, "paragraph"), root)
    writer.write(stories.body)
    for part, story in {(part, story.text): (part, story) for part, story in stories.outside}.values():
        writer.write_part(part, story)
    return writer.builder.document()


class _Writer:
    def __init__(self, builder: Builder, root: Group) -> None:
        self.builder, self._paragraphs, self._in_parts = builder, 0, 0
        sheets = (item for item in root.content if isinstance(item, Group) and item.destination == "stylesheet")
        self._levels = {style.number("s"): _level_of(style) for sheet in sheets for style in sheet.groups()}

    def write(self, story: Story) -> None:
        for _, alike in groupby(story.blocks, type):
            blocks = list(alike)
            if rows := [block for block in blocks if isinstance(block, Row)]:
                self._write_table(rows)
            for paragraph in (block for block in blocks if isinstance(block, Paragraph)):
                self._write_paragraph(paragraph)
                self._write_parts([paragraph])

    def write_part(self, name: str, story: Story) -> None:
        self._in_parts += 1
        with self.builder.part(name):
            self.write(story)
        self._in_parts -= 1

    def _write_parts(self, paragraphs: Sequence[Paragraph]) -> None:
        for paragraph in paragraphs:
            for name, story in paragraph.parts:
                self.write_part(name, story)

    def _write_paragraph(self, paragraph: Paragraph, is_in_cell: bool = False) -> None:
        builder, settings = self.builder, paragraph.settings
        self._paragraphs += not self._in_parts
        builder.place = max(1, self._paragraphs)
        level = settings.get("outlinelevel", self._levels.get(settings.get("s", 0)))
        builder.heading_level = 0 if level is None or level >= _BODY_TEXT or is_in_cell else level + 1
        builder.indent = None if paragraph.label is None else (settings.get("li", 0) + settings.get("fi", 0)) // _TWIPS
        builder.add_label(paragraph.label or "", settings.get("ilvl", 0))
        for look, runs in groupby(paragraph.runs, lambda run: run[1]):
            if look is None:
                builder.add_page_number()
            else:  # a character may come as two halves
                halves = "".join(text for text, _ in runs).encode("utf-16", "surrogatepass")
                builder.add(halves.decode("utf-16", "replace"), look)
        builder.add_label("")
        builder.end_block()

    def _write_table(self, rows: Sequence[Row]) -> None:
        grid = sorted({edge.right for row in rows for edge in row.edges})
        self.builder.start_table()
        for row in rows:
            self.builder.start_row()
            reached = 0
            for paragraphs, edge in _merged(row):
                end = grid.index(edge.right) + 1 if edge else reached + 1
                self.builder.start_cell(end - reached, continues=bool(edge and edge.joins_above))
                reached = end
                for paragraph in paragraphs:
                    self._write_paragraph(paragraph, is_in_cell=True)
            self.builder.end_block(force=True)
            self._write_parts([paragraph for cell in row.cells for paragraph in cell])
        self.builder.end_table()


def _level_of(style: Group) -> int | None:
    """In the outline, from 0. LibreOffice gives it only in the style's name."""
    named = re.search(rb"heading ([1-9]);", style.data, re.IGNORECASE)
    return int(named[1]) - 1 if named else style.number("outlinelevel")


def _merged(row: Row) -> list[tuple[list[Paragraph], Edge | None]]:
    cells = list[tuple[list[Paragraph], Edge | None]]()
    for place, paragraphs in enumerate(row.cells):
        edge = row.edges[place] if place < len(row.edges) else None
        before = cells.pop()[0] if cells and edge and edge.joins_left else []
        cells.append((before + paragraphs, edge))
    return cells
