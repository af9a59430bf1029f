"""What an OpenDocument text takes from its styles: how words are set, and the numbers of lists and headings."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from treesim.documents.builder import TICKED, UNTICKED
from treesim.documents.document import CAPITALS, HIDDEN, LOWERED, RAISED, STRUCK
from treesim.documents.numerals import numeral

Element = Any
OUTLINE = ""  # the name under which the numbering of headings is kept
_POINTS = {"pt": 1, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
_LENGTH = re.compile(rf"(-?[0-9]*\.?[0-9]+)({'|'.join(_POINTS)})")
_USUAL_INDENT = 18


def name_of(element: Element) -> str:
    """Without its namespace. Empty for an XML comment."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element, name: str, default: str = "") -> str:
    """In any namespace."""
    return next((str(value) for key, value in element.attrib.items() if key.endswith(f"}}{name}")), default)


class Styles:
    """Of one part of the file, whose own styles come last among the `roots`."""

    def __init__(self, roots: Sequence[Element]) -> None:
        self._styles = {attribute(style, "name"): style for root in roots for style in root.iter("{*}style")}
        self._lists = {attribute(style, "name"): style for root in roots for style in root.iter("{*}list-style")}
        self._lists[OUTLINE] = next(roots[0].iter("{*}outline-style"), ())

    def _chain(self, name: str) -> Iterator[Element]:
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            yield self._styles[name]
            name = attribute(self._styles[name], "parent-style-name")

    def kinds(self, element: Element, inherited: frozenset[str]) -> frozenset[str]:
        """The kinds of mark that a paragraph's or a span's style gives its words."""
        styles = self._chain(attribute(element, "style-name"))
        properties = [found for style in styles for found in style.iterchildren("{*}text-properties")]

        def setting(name: str) -> str:
            return next((found for holder in properties if (found := attribute(holder, name))), "")

        line, display, case = setting("text-line-through-style"), setting("display"), setting("text-transform")
        position = setting("text-position").partition(" ")[0]
        is_low = position == "sub" or position.startswith("-")
        settings = {
            STRUCK: (line, line != "none"),
            HIDDEN: (display, display == "none"),
            CAPITALS: (case, case == "uppercase"),
            LOWERED: (position, is_low),
            RAISED: (position, not is_low and position != "0%"),
        }
        kept = {kind for kind in inherited if not settings.get(kind, ("",))[0]}
        return frozenset(kept | {kind for kind, (value, is_on) in settings.items() if value and is_on})

    def list_of(self, paragraph: Element) -> str:
        names = (attribute(style, "list-style-name") for style in self._chain(attribute(paragraph, "style-name")))
        return next(filter(None, names), "")

    def levels(self, name: str) -> dict[int, Element]:
        return {int(attribute(level, "level", "1")): level for level in self._lists.get(name, ()) if name_of(level)}


class Counter:
    """Of the items of one list."""

    def __init__(self) -> None:
        self._counts: dict[int, int] = {}

    def label(self, levels: dict[int, Element], depth: int, start: str) -> str:
        """Of the next item at this depth, from 1. It counts from `start`, if that is given."""
        if depth not in levels:
            return ""
        counts = {above: self._counts.get(above, _first(levels.get(above))) for above in range(1, depth)}
        counts[depth] = int(start) if start else self._counts.get(depth, _first(levels[depth]) - 1) + 1
        self._counts, level = counts, levels[depth]
        if not attribute(level, "num-format"):
            return bullet if (bullet := attribute(level, "bullet-char")) in (TICKED, UNTICKED) else ""
        shown = range(max(1, depth + 1 - int(attribute(level, "display-levels", "1"))), depth + 1)
        numbers = (numeral(counts[one], attribute(levels.get(one, level), "num-format")[:1]) for one in shown)
        return f"{attribute(level, 'num-prefix')}{'.'.join(numbers)}{attribute(level, 'num-suffix')}".strip()


def indent_of(level: Element | None, depth: int) -> int:
    """Of an item's number or bullet, in points."""
    holders = () if level is None else level.iterdescendants("{*}*")
    written = (attribute(holder, name) for holder in holders for name in ("margin-left", "text-indent", "space-before"))
    lengths = [float(found[1]) * _POINTS[found[2]] for found in map(_LENGTH.fullmatch, written) if found]
    return round(sum(lengths)) if lengths else _USUAL_INDENT * (depth - 1)


def _first(level: Element | None) -> int:
    return 1 if level is None else int(attribute(level, "start-value", "1"))
