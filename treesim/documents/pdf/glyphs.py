"""A page's letters, from PDFium, put together as words."""

import ctypes
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from pypdfium2 import raw

from treesim.documents.builder import PLAIN, Look
from treesim.documents.document import STRUCK
from treesim.documents.pdf.drawings import Rectangle
from treesim.documents.pdf.printed import Word

_LINE_END_HYPHEN = 2  # PDFium's code for it
_UNNAMED = 0xE100  # a font may leave its letters with control codes, which are kept apart in the private use area
_NARROWEST_SPACE, _WIDEST_KERNING = 0.1, 0.4  # of a font's size
_STRIKING = (0.15, 0.5)  # the heights at which a line strikes letters out, likewise
_SMALLEST = 2  # points; a font that claims less has a scale of its own


class Link(NamedTuple):
    area: Rectangle
    address: str


class _Setting(NamedTuple):
    """Of the letters at some place."""

    degrees: int
    baseline: float
    size: float
    is_bold: bool
    areas: list[tuple[Rectangle, str]]  # at its height: each link's, and with no address those of lines through it


def turned(area: Rectangle, degrees: int) -> Rectangle:
    """Its left, top, right and bottom for a reader of text that runs in this direction."""
    left, bottom, right, top = area
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    along, down = zip(*((x * cosine + y * sine, x * sine - y * cosine) for x in (left, right) for y in (bottom, top)))
    return min(along), min(down), max(along), max(down)


class Glyphs:
    def __init__(self, text_page: Any, links: Sequence[Link], levels: Sequence[Rectangle]) -> None:
        self._owner = text_page  # which frees the letters when nothing refers to it
        self._page, self._areas = text_page.raw, [*links, *((level, "") for level in levels)]
        self._x, self._y, self._matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
        self._font_name = ctypes.create_string_buffer(256)

    def words_by_direction(self) -> dict[int, list[Word]]:
        """In the order in which they are drawn."""
        found, box, page = defaultdict[int, list[Word]](list), raw.FS_RECTF(), self._page
        word, setting, heights, has_gap = None, None, None, False
        for index in range(raw.FPDFText_CountChars(page)):
            code = raw.FPDFText_GetUnicode(page, index)
            if code in (9, 10, 13, 32) or (code > 127 and chr(code).isspace()):
                has_gap = True
                if word and not raw.FPDFText_IsGenerated(page, index):
                    word.ends_in_space = True
                continue
            raw.FPDFText_GetLooseCharBox(page, index, box)
            left, bottom, right, top = area = box.left, box.bottom, box.right, box.top
            if setting is None or has_gap or (bottom, top) != heights:
                degrees = setting.degrees if setting else 0
                setting, heights = self._setting(index, top - bottom), (bottom, top)
                word = word if setting.degrees == degrees else None
            if setting.degrees:
                left, _, right, _ = turned(area, setting.degrees)
            letter = chr(code) if code > 32 else self._control(code, index)
            look = _look(area, setting.areas) if setting.areas else PLAIN
            gap = max(left - word.right, word.left - right) / setting.size if word else 1
            is_spaced = not word or word.ends_in_space or gap > (_NARROWEST_SPACE if has_gap else _WIDEST_KERNING)
            if word and not is_spaced and look == word.look and abs(setting.baseline - word.baseline) < 0.1 * word.size:
                word.text += letter
                word.left, word.right = min(left, word.left), max(right, word.right)
            else:
                word = Word(letter, left, right, setting.baseline, setting.size, setting.is_bold, look, is_spaced)
                found[setting.degrees].append(word)
            has_gap = False
        return found

    def _control(self, code: int, index: int) -> str:
        return "-" if code == _LINE_END_HYPHEN and raw.FPDFText_IsHyphen(self._page, index) else chr(_UNNAMED + code)

    def _setting(self, index: int, height: float) -> _Setting:
        raw.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        raw.FPDFText_GetMatrix(self._page, index, matrix := self._matrix)
        raw.FPDFText_GetFontInfo(self._page, index, self._font_name, len(self._font_name), None)
        x, y, direction = self._x.value, self._y.value, math.atan2(matrix.b, matrix.a)
        degrees = round(math.degrees(direction) / 15) * 15 % 360  # a scan's lines are never quite level
        scale = abs(matrix.d * math.cos(direction) - matrix.c * math.sin(direction))
        size = abs(raw.FPDFText_GetFontSize(self._page, index)) * scale
        size = size if size >= _SMALLEST else max(height, _SMALLEST)
        lowest, highest = (y + share * size for share in _STRIKING)
        areas = [
            (area, address)
            for area, address in self._areas
            if (area[1] <= y + size and y <= area[3] if address else lowest < (area[1] + area[3]) / 2 < highest)
            if address or not degrees
        ]
        baseline = turned((x, y, x, y), degrees)[1] if degrees else -y
        return _Setting(degrees, baseline, size, b"bold" in self._font_name.value.lower(), areas)


def _look(letter: Rectangle, areas: Sequence[tuple[Rectangle, str]]) -> Look:
    x, y, look = (letter[0] + letter[2]) / 2, (letter[1] + letter[3]) / 2, PLAIN
    for (left, bottom, right, top), address in areas:
        if left <= x <= right and not address:
            look = look.plus(STRUCK)
        elif left <= x <= right and bottom <= y <= top:
            look = look._replace(link=address)
    return look
