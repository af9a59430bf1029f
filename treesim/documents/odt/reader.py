"""All that an odt file shows: its body with each note after its paragraph, then headers, footers and comments."""

import io
import re
import zipfile
from collections import defaultdict

from lxml import etree

from treesim.documents.builder import PLAIN, TICKED, UNTICKED, Builder, Look
from treesim.documents.document import HIDDEN, NOTE, NOTE_SIGN, VALUE, Document
from treesim.documents.formats import ODT
from treesim.documents.odt.styles import OUTLINE, Counter, Element, Styles, attribute, indent_of, name_of
from treesim.errors import InputError
from treesim.languages.language import Language
from treesim.storage.unpacking import DAMAGED_ZIP, check_zip
from treesim.workers.watch import checkpoint

# Deleted words stand among the tracked changes. The others hold settings, or say what is not shown.
_UNSEEN = re.compile(r"tracked-changes|creator(?:-initials)?|date|note-citation|number|binary-data|.*-(?:decls|source)")
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_EXTENTS = ("columns-spanned", "rows-spanned", "columns-repeated")
_MOST_REPEATED = 100


def read_odt(content: bytes, name: str, language: Language) -> Document:
    builder = Builder(language, ODT, "paragraph")
    try:
        check_zip(content, name)
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _OdtReader(archive, builder).read()
    except (ValueError, LookupError, SyntaxError, *DAMAGED_ZIP) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{name} is not a readable odt file ({error}). Save it again, without a password.") from error
    return builder.document()


class _OdtReader:
    def __init__(self, archive: zipfile.ZipFile, builder: Builder) -> None:
        self._archive, self._builder = archive, builder
        self._shared, self._content = (self._root(name) for name in ("styles.xml", "content.xml"))
        self._styles = Styles([self._shared, self._content])
        self._counters, self._latest = defaultdict[str, Counter](Counter), dict[str, Counter]()  # by id; by style
        self._lists: list[tuple[str, Counter]] = []  # the open ones, each with its style
        self._waiting, self._comments = list[tuple[str, Element]](), list[Element]()
        self._paragraphs = self._in_rows = self._in_parts = 0

    def _root(self, name: str) -> Element:
        content = self._archive.read(name) if name in self._archive.namelist() or name == "content.xml" else b"<a/>"
        return etree.fromstring(content, etree.XMLParser(resolve_entities=False))

    def read(self) -> None:
        for body in self._content.iterchildren("{*}body"):
            self._read_children(body, PLAIN)
        self._read_waiting()
        for comment in self._comments:
            self._read_part("comment", comment)
        self._styles = Styles([self._shared])
        margins = [margin for page in self._shared.iter("{*}master-page") for margin in page.iterchildren("{*}*")]
        shown = (margin for margin in margins if attribute(margin, "display") != "false")
        for (name, *_), margin in {(name_of(one).partition("-")[0], *one.itertext()): one for one in shown}.items():
            self._read_part(name, margin)

    def _read_part(self, name: str, root: Element) -> None:
        self._in_parts += 1
        outer, self._lists = self._lists, []
        with self._builder.part(name):
            self._read_children(root, PLAIN)
        self._lists, self._in_parts = outer, self._in_parts - 1

    def _read_waiting(self) -> None:
        if not self._in_rows:
            waiting, self._waiting = self._waiting, []
            for name, root in waiting:
                self._read_part(name, root)

    def _read_children(self, element: Element, look: Look) -> None:
        self._builder.add(re.sub(r"[ \t\r\n]+", " ", element.text or ""), look)
        for child in element:
            self._read(child, look)
            self._builder.add(re.sub(r"[ \t\r\n]+", " ", child.tail or ""), look)

    def _read(self, element: Element, look: Look) -> None:
        name = name_of(element)
        is_field = name == "date" and element.prefix == "text"
        if not name or (_UNSEEN.fullmatch(name) and not is_field):
            return
        if name in ("p", "h"):
            self._read_paragraph(element, look)
        elif name == "span":
            self._read_children(element, look._replace(kinds=self._styles.kinds(element, look.kinds)))
        elif name == "a":
            address = attribute(element, "href").removeprefix("../")  # which leads out of the archive
            self._read_children(element, look if address.startswith(("#_Toc", "#__")) else look._replace(link=address))
        elif name == "list":
            self._read_list(element, look)
        elif name == "table":
            self._builder.start_table()
            self._read_children(element, look)
            self._builder.end_table()
        elif name == "table-row":
            self._read_row(element, look)
        elif name == "hidden-text" or (name == "section" and attribute(element, "display") == "none"):
            self._read_children(element, look.plus(HIDDEN))
        else:
            self._read_content(element, name, look)

    def _read_content(self, element: Element, name: str, look: Look) -> None:
        if name in _CHARACTERS:
            self._builder.add(_CHARACTERS[name], look)
        elif name in ("page-number", "page-count") or attribute(element, "reference-format") == "page":
            self._builder.add_page_number()
        elif name == "note":
            words = "".join(text for body in element.iterchildren("{*}note-body") for text in body.itertext())
            self._builder.add(NOTE_SIGN, Look(frozenset([NOTE]), look.link, words.strip()))
            self._waiting.append((attribute(element, "note-class", "footnote"), element))
        elif name == "annotation":
            self._comments.append(element)
        elif name in ("text-box", "custom-shape"):
            self._waiting.append(("text box", element))
        elif name in ("image", "object", "object-ole"):
            self._builder.add_object("picture" if name == "image" else "object", *self._linked(element), look=look)
        elif name == "desc" and element.text:
            self._builder.add(f" ({' '.join(element.text.split())})", look)
        elif name == "forms":
            self._waiting += [("form field", form) for form in element]
        elif element.prefix == "form" and name not in ("form", "properties", "property"):
            self._read_control(element, look)
        elif name != "title" or element.prefix == "text":  # an unknown element may hold text as well
            self._read_children(element, look)

    def _read_control(self, control: Element, look: Look) -> None:
        is_ticked = attribute(control, "current-state") == "checked" or attribute(control, "current-selected") == "true"
        if name_of(control) in ("checkbox", "radio", "option"):
            self._builder.add(f"{TICKED if is_ticked else UNTICKED} {attribute(control, 'label')}", look)
        else:
            self._builder.add(f"[{attribute(control, 'current-value')}]", look.plus(VALUE))
        self._builder.end_block()
        self._read_children(control, look)

    def _linked(self, element: Element) -> list[bytes | str]:
        """A file of the archive, or a chart's or a formula's folder."""
        address = attribute(element, "href").removeprefix("./")
        names = [name for name in self._archive.namelist() if name in (address, f"{address}/content.xml")]
        return [*map(self._archive.read, names)] or [address, *element.itertext()]

    def _read_paragraph(self, paragraph: Element, look: Look) -> None:
        checkpoint()
        self._paragraphs += not self._in_parts
        self._builder.place = max(1, self._paragraphs)
        level = int(attribute(paragraph, "outline-level", "1")) if name_of(paragraph) == "h" else 0
        self._builder.heading_level, self._builder.indent = 0 if self._in_rows else level, None
        item = paragraph.getparent()
        if name_of(item) == "list-item" and item.index(paragraph) <= (name_of(item[0]) != "p") and self._lists:
            (style, counter), depth = self._lists[-1], len(self._lists)
            levels = self._styles.levels(style or self._styles.list_of(paragraph))
            self._builder.add_label(counter.label(levels, depth, attribute(item, "start-value")), depth - 1)
            self._builder.indent = indent_of(levels.get(depth), depth)
        elif level and not self._lists and attribute(paragraph, "is-list-header") != "true":
            start = attribute(paragraph, "start-value")
            self._builder.add_label(self._counters[OUTLINE].label(self._styles.levels(OUTLINE), level, start))
        self._read_children(paragraph, look._replace(kinds=self._styles.kinds(paragraph, look.kinds)))
        self._builder.add_label("")
        self._builder.end_block()
        self._read_waiting()

    def _read_list(self, element: Element, look: Look) -> None:
        style = attribute(element, "style-name")
        if self._lists:
            style, counter = style or self._lists[-1][0], self._lists[-1][1]
        elif continued := attribute(element, "continue-list"):
            counter = self._counters[continued]
        elif attribute(element, "continue-numbering") == "true":
            counter = self._latest.get(style, Counter())
        else:
            counter = Counter()
        self._latest[style] = self._counters[attribute(element, "id", "unnamed")] = counter
        self._lists.append((style, counter))
        self._read_children(element, look)
        self._lists.pop()

    def _read_row(self, row: Element, look: Look) -> None:
        self._in_rows += 1
        self._builder.start_row()
        for cell in row.iterchildren("{*}table-cell"):
            columns, rows, times = (int(attribute(cell, f"number-{name}", "1")) for name in _EXTENTS)
            for _ in range(min(times, _MOST_REPEATED)):
                self._builder.start_cell(columns, rows)
                self._read_children(cell, look)
        self._builder.end_block(force=True)
        self._in_rows -= 1
        self._read_waiting()
