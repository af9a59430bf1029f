"""What a paragraph or a run takes from its styles."""

from collections.abc import Iterator

from treesim.documents.document import CAPITALS, HIDDEN, LOWERED, RAISED, STRUCK
from treesim.documents.word.file import Element, WordFile, is_on, value_of, w

_BODY_TEXT = 9  # as a level of the outline


class Styles:
    def __init__(self, file: WordFile) -> None:
        root = file.related("styles")
        self._styles = {} if root is None else {style.get(w("styleId")): style for style in root.iter(w("style"))}

    def chain(self, name: str | None) -> Iterator[Element]:
        """A style, and those that it is based on."""
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            yield self._styles[name]
            name = value_of(self._styles[name], "basedOn")

    def of_paragraph(self, paragraph: Element, *path: str) -> str | None:
        holders = [paragraph, *self.chain(value_of(paragraph, "pPr", "pStyle"))]
        return next((found for holder in holders if (found := value_of(holder, "pPr", *path)) is not None), None)

    def heading_level(self, paragraph: Element) -> int:
        """From 1; 0 for body text."""
        level = self.of_paragraph(paragraph, "outlineLvl") or ""
        return int(level) + 1 if level.isdecimal() and int(level) < _BODY_TEXT else 0

    def _run_properties(self, run: Element) -> list[Element]:
        paragraph = next(run.iterancestors(w("p")), None)
        holders = [run, *self.chain(value_of(run, "rPr", "rStyle")), *self.chain(value_of(paragraph, "pPr", "pStyle"))]
        return [found for holder in holders if (found := holder.find(w("rPr"))) is not None]

    def kinds(self, run: Element) -> list[str]:
        """The kinds of mark that a run's formatting gives it."""
        properties = self._run_properties(run)

        def setting(name: str) -> str | None:
            return next((found for holder in properties if (found := value_of(holder, name)) is not None), None)

        found = {
            STRUCK: is_on(setting("strike")) or is_on(setting("dstrike")),
            HIDDEN: is_on(setting("vanish")),
            CAPITALS: is_on(setting("caps")) or is_on(setting("smallCaps")),
            RAISED: setting("vertAlign") == "superscript",
            LOWERED: setting("vertAlign") == "subscript",
        }
        return [kind for kind, is_set in found.items() if is_set]

    def font(self, run: Element) -> str:
        fonts = (holder.find(w("rFonts")) for holder in self._run_properties(run))
        return next((str(found.get(w("ascii"), "")) for found in fonts if found is not None), "")
