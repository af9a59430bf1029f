"""Word's automatic numbers, as it shows them."""

import re

from docx.oxml.simpletypes import ST_SignedTwipsMeasure

from treesim.documents.builder import TICKED, UNTICKED
from treesim.documents.numerals import numeral
from treesim.documents.word.file import Element, WordFile, is_on, value_of, w
from treesim.documents.word.styles import Styles
from treesim.documents.word.symbols import in_font

_USUAL_INDENT = 36
_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}


class Numbering:
    """It counts, so it must be shown each paragraph once and in order."""

    def __init__(self, file: WordFile, styles: Styles) -> None:
        root = file.related("numbering")
        children = [] if root is None else list(root)
        self._styles = styles
        self._lists = {child.get(w("numId")): child for child in children if child.tag == w("num")}
        self._schemes = {child.get(w("abstractNumId")): child for child in children if child.tag == w("abstractNum")}
        self._counts: dict[Element, dict[int, int]] = {}  # lists of one scheme count on from each other
        self._restarted: set[Element] = set()

    def label(self, paragraph: Element) -> tuple[str, int]:
        """And its depth in its list."""
        if not (place := self._place(paragraph)):
            return "", 0
        numbered_list, scheme, levels, depth = place
        counts, pattern = self._count(numbered_list, scheme, levels, depth), value_of(levels[depth], "lvlText") or ""
        if value_of(levels[depth], "numFmt") == "bullet":
            fonts = next(levels[depth].iter(w("rFonts")), None)
            bullet = in_font(pattern, "" if fonts is None else fonts.get(w("ascii"), ""))
            return bullet if bullet in (TICKED, UNTICKED) else "", depth

        def written(placeholder: re.Match[str]) -> str:
            level = int(placeholder[1]) - 1
            form = "decimal" if is_on(value_of(levels[depth], "isLgl")) else value_of(levels.get(level), "numFmt")
            count = counts.get(level, _start(levels.get(level)))
            return "" if form == "none" else numeral(count, _STYLES.get(form or "", "1"))

        return re.sub(r"%([1-9])", written, pattern).strip(), depth

    def indent(self, paragraph: Element) -> int | None:
        """Of an item's number or bullet, in points. Word's own List Bullet 2 has the same depth as List Bullet."""
        if not (place := self._place(paragraph)):
            return None
        *_, levels, depth = place
        holders = (paragraph, levels[depth], *self._styles.chain(value_of(paragraph, "pPr", "pStyle")))
        indents = [found for holder in holders if (found := holder.find(f"{w('pPr')}/{w('ind')}")) is not None]
        left, hanging = _points(indents, "left", "start"), _points(indents, "hanging")
        return _USUAL_INDENT * depth if left is None else left - (hanging or 0)

    def _place(self, paragraph: Element) -> tuple[Element, Element, dict[int, Element], int] | None:
        """An item's list, the list's scheme and levels, and the item's depth."""
        numbered_list = self._lists.get(self._styles.of_paragraph(paragraph, "numPr", "numId"))
        scheme = self._scheme(numbered_list)
        if numbered_list is None or scheme is None:
            return None
        levels = {_level(level): level for holder in (scheme, numbered_list) for level in holder.iter(w("lvl"))}
        depth = self._depth(paragraph, levels)
        return (numbered_list, scheme, levels, depth) if depth in levels else None

    def _scheme(self, numbered_list: Element | None) -> Element | None:
        scheme = self._schemes.get(value_of(numbered_list, "abstractNumId"))
        for style in self._styles.chain(value_of(scheme, "numStyleLink")):
            linked = self._lists.get(value_of(style, "pPr", "numPr", "numId"))
            return self._schemes.get(value_of(linked, "abstractNumId"))
        return scheme

    def _depth(self, paragraph: Element, levels: dict[int, Element]) -> int:
        if (direct := value_of(paragraph, "pPr", "numPr", "ilvl")) is not None:
            return int(direct)
        by_style = {value_of(level, "pStyle"): depth for depth, level in levels.items()}
        for style in self._styles.chain(value_of(paragraph, "pPr", "pStyle")):
            if (depth := by_style.get(style.get(w("styleId")), value_of(style, "pPr", "numPr", "ilvl"))) is not None:
                return int(depth)
        return 0

    def _count(self, numbered_list: Element, scheme: Element, levels: dict[int, Element], depth: int) -> dict[int, int]:
        counts = self._counts.setdefault(scheme, {})
        for above in range(depth):
            counts.setdefault(above, _start(levels.get(above)))
        counts[depth] = counts[depth] + 1 if depth in counts else _start(levels[depth])
        for override in numbered_list.findall(w("lvlOverride")):
            start = value_of(override, "startOverride")
            if start is not None and _level(override) == depth and override not in self._restarted:
                self._restarted.add(override)
                counts[depth] = int(start)
        for below in [level for level in counts if level > depth]:
            if depth < int(value_of(levels.get(below), "lvlRestart") or below):
                del counts[below]
        return counts


def _points(indents: list[Element], *names: str) -> int | None:
    written = next((value for indent in indents for name in names if (value := indent.get(w(name)))), None)
    return None if written is None else round(ST_SignedTwipsMeasure.convert_from_xml(written).pt)


def _level(element: Element) -> int:
    return int(element.get(w("ilvl"), 0))


def _start(level: Element | None) -> int:
    return int(value_of(level, "start") or 1)
