"""What a page draws besides letters: pictures, and the thin lines that strike words out or part columns."""

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from treesim.documents.builder import short_digest
from treesim.documents.pdf.printed import Picture

Rectangle = tuple[float, float, float, float]  # left, bottom, right, top, as the file measures them
_THIN = 2.5  # points
_PLAIN_SEGMENTS = 6  # as many as a rectangle has
_DEEPEST = 30  # forms within forms; PDFium stops soon after, without a word


class Shapes(NamedTuple):
    pictures: list[Picture]
    levels: list[Rectangle]  # thin horizontal lines
    uprights: list[Rectangle]
    drawn: list[Rectangle]  # anything more than a line or a box


def shapes_of(page: Any) -> Shapes:
    shapes = Shapes([], [], [], [])
    on_page = (raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page)))
    for shape, kind, matrix in _within_forms(on_page, pypdfium2.PdfMatrix(), 0):
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            shapes.pictures.append(_picture(shape))
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPageObj_GetBounds(shape, *(edges := [ctypes.c_float() for _ in range(4)]))
            left, bottom, right, top = bounds = matrix.on_rect(*(edge.value for edge in edges))
            if raw.FPDFPath_CountSegments(shape) > _PLAIN_SEGMENTS:
                shapes.drawn.append(bounds)
            elif min(top - bottom, right - left) <= _THIN:
                (shapes.levels if top - bottom < right - left else shapes.uprights).append(bounds)
    return shapes


def _within_forms(shapes: Iterator[Any], matrix: Any, depth: int) -> Iterator[tuple[Any, int, Any]]:
    if depth > _DEEPEST:
        raise ValueError("its drawings are nested too deeply")
    for shape in shapes:
        if (kind := raw.FPDFPageObj_GetType(shape)) != raw.FPDF_PAGEOBJ_FORM:
            yield shape, kind, matrix
            continue
        raw.FPDFPageObj_GetMatrix(shape, own := raw.FS_MATRIX())
        inner = [raw.FPDFFormObj_GetObject(shape, index) for index in range(raw.FPDFFormObj_CountObjects(shape))]
        yield from _within_forms(iter(inner), pypdfium2.PdfMatrix.from_raw(own).multiply(matrix), depth + 1)


def _picture(image: Any) -> Picture:
    """By its bytes as they are stored, since not every encoding can be unpacked."""
    content = ctypes.create_string_buffer(raw.FPDFImageObj_GetImageDataRaw(image, None, 0))
    raw.FPDFImageObj_GetImageDataRaw(image, content, len(content))
    raw.FPDFImageObj_GetImagePixelSize(image, width := ctypes.c_uint(), height := ctypes.c_uint())
    return Picture(short_digest(content.raw), width.value * height.value)
