"""All that a docx file shows: its body with each note after its paragraph, then headers, footers and comments."""

import io
import zipfile
from collections.abc import Iterator

from treesim.documents.builder import PLAIN, TICKED, UNTICKED, Builder, Look
from treesim.documents.document import EQUATION, NOTE, NOTE_SIGN, RAISED, SYMBOL, VALUE, Document
from treesim.documents.field_codes import Field
from treesim.documents.formats import WORD
from treesim.documents.html import HtmlReader
from treesim.documents.word.file import Element, WordFile, is_on, name_of, value_of, w
from treesim.documents.word.numbering import Numbering
from treesim.documents.word.objects import DRAWINGS, digest_of, outside_text_boxes, shown_children, text_boxes
from treesim.documents.word.styles import Styles
from treesim.documents.word.symbols import equation_text, in_font
from treesim.errors import InputError
from treesim.languages.language import Language
from treesim.storage.decoding import decode
from treesim.storage.unpacking import DAMAGED_ZIP, check_zip
from treesim.workers.watch import checkpoint

CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": ""}
WRAPPERS = frozenset("sdt sdtContent customXml smartTag dir bdo AlternateContent Choice Fallback".split())
# These show nothing, and nor does any element of properties.
UNSEEN = frozenset(
    """bookmarkStart bookmarkEnd proofErr permStart permEnd commentRangeStart commentRangeEnd commentReference tblGrid
    annotationRef footnoteRef endnoteRef lastRenderedPageBreak separator continuationSeparator tblPrEx pgNum""".split()
)
_MOST_INCLUDED = 3  # files within files


def read_word(content: bytes, name: str, language: Language) -> Document:
    builder = Builder(language, WORD, "paragraph")
    try:
        check_zip(content, name)
        file = WordFile(content)
        WordReader(file, builder).read()
    except (ValueError, LookupError, SyntaxError, AttributeError, *DAMAGED_ZIP) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{name} is not a readable docx file ({error}). Save it again as .docx.") from error
    comments = file.related("comments")
    return builder.document()._replace(word_file=content, comments=0 if comments is None else len(comments))


class WordReader:
    def __init__(self, file: WordFile, builder: Builder, depth: int = 0) -> None:
        self.file, self.builder, self.depth = file, builder, depth
        self.styles = Styles(file)
        self._numbering = Numbering(file, self.styles)
        self._paragraphs, self._fields = builder.place - 1, list[Field]()
        self._waiting: list[tuple[str, Element]] = []  # notes and text boxes, until their paragraph or row ends
        self._in_rows = self._in_parts = 0

    def read(self) -> None:
        self._read_children(self.file.body, PLAIN)
        seen = set()
        for name, _, root in self.file.margins():
            # Sections often have copies of one header.
            content = (name, *root.itertext(), *(digest_of(inner, self.file) for inner in _besides_words(root)))
            if content not in seen:
                seen.add(content)
                self._read_part(name, root)
        if (comments := self.file.related("comments")) is not None:
            for comment in comments:
                self._read_part("comment", comment)

    def _read_part(self, name: str, root: Element) -> None:
        outer, self._fields = self._fields, []
        self._in_parts += 1
        with self.builder.part(name):
            self._read_children(root, PLAIN)
        self._fields, self._in_parts = outer, self._in_parts - 1

    def _read_waiting(self) -> None:
        if not self._in_rows:
            waiting, self._waiting = self._waiting, []
            for name, root in waiting:
                self._read_part(name, root)

    def _read_children(self, element: Element, look: Look) -> None:
        for child in shown_children(element):
            self._read(child, look)

    def _read(self, element: Element, look: Look) -> None:
        name = name_of(element)
        if name in UNSEEN or name.endswith("Pr"):
            return
        if name == "p":
            self._read_paragraph(element)
        elif name == "tr":
            self._read_row(element)
        elif name == "tbl":
            self.builder.start_table()
            self._read_children(element, look)
            self.builder.end_table()
        elif name in WRAPPERS:
            self._read_children(element, look)
        elif name == "r":
            self._read_children(element, look.plus(*self.styles.kinds(element)))
        elif name == "hyperlink":
            anchor = element.get(w("anchor"), "")
            address = str(self.file.target(element) or "")
            if anchor and not anchor.startswith("_Toc"):
                address += f"#{anchor}"
            self._read_children(element, look._replace(link=address))
        elif name == "fldSimple":
            self._fields.append(Field(element.get(w("instr"), "")))
            self._read_children(element, look)
            self._end_field()
        elif name in ("fldChar", "instrText"):
            self._read_field(element, look)
        elif name == "altChunk":
            self._read_included(element)
        elif (in_fields := self._in_fields(look)) is not None:
            self._read_content(element, in_fields)

    def _read_paragraph(self, paragraph: Element) -> None:
        checkpoint()
        self._paragraphs += not self._in_parts
        self.builder.place = max(1, self._paragraphs)
        self.builder.heading_level = 0 if self._in_rows else self.styles.heading_level(paragraph)
        self.builder.add_label(*self._numbering.label(paragraph))
        self.builder.indent = self._numbering.indent(paragraph)
        self._read_children(paragraph, PLAIN)
        self.builder.add_label("")
        self.builder.end_block()
        self._read_waiting()

    def _read_row(self, row: Element) -> None:
        self._in_rows += 1
        cells = [cell for cell in row.iter(w("tc")) if next(cell.iterancestors(w("tr"))) is row]
        self.builder.start_row(int(value_of(row, "trPr", "gridBefore") or 0))
        for cell in cells:
            continues = value_of(cell, "tcPr", "vMerge") not in (None, "restart")
            self.builder.start_cell(int(value_of(cell, "tcPr", "gridSpan") or 1), continues=continues)
            self._read_children(cell, PLAIN)
        self.builder.end_block(force=True)
        self._in_rows -= 1
        self._read_waiting()

    def _in_fields(self, look: Look) -> Look | None:
        for field in self._fields:
            if (applied := field.applied(look)) is None:
                return None
            look = applied
        return look

    def _end_field(self) -> Field:
        field = self._fields.pop() if self._fields else Field()
        if field.applied(PLAIN) is None:
            self.builder.add_page_number()
        return field

    def _read_field(self, element: Element, look: Look) -> None:
        if name_of(element) == "instrText" and self._fields:
            self._fields[-1].instruction += element.text or ""
        elif element.get(w("fldCharType")) == "end" and self._fields:
            if (field := self._end_field()).lacks_result:
                self.builder.add(f"{{{field.instruction.strip()}}}", look.plus(EQUATION))
        elif element.get(w("fldCharType")) == "begin":
            self._fields.append(Field())
            for box in element.iter(w("checkBox")):
                self.builder.add(TICKED if is_on(value_of(box, "checked") or value_of(box, "default")) else UNTICKED)
            for choices in element.iter(w("ddList")):
                entries, chosen = choices.findall(w("listEntry")), int(value_of(choices, "result") or 0)
                self.builder.add("".join(f"[{value_of(e)}]" for e in entries[chosen : chosen + 1]), look.plus(VALUE))

    def _read_content(self, element: Element, look: Look) -> None:
        name = name_of(element)
        if name == "t":
            self.builder.add(in_font(element.text or "", self.styles.font(element.getparent())), look, element)
        elif name in CHARACTERS:
            self.builder.add(CHARACTERS[name], look, element)
        elif name == "sym":
            character = chr(int(element.get(w("char"), "20"), 16))
            shown = in_font(character, element.get(w("font"), ""), is_symbol=True)
            self.builder.add(shown, look if shown in (TICKED, UNTICKED) else look.plus(SYMBOL), element)
        elif name in ("oMath", "oMathPara"):
            self.builder.add(equation_text(element), look.plus(EQUATION), element)
        elif name in ("footnoteReference", "endnoteReference"):
            note = self.file.note(element)
            words = "" if note is None else "".join(text.text or "" for text in note.iter(w("t")))
            self.builder.add(NOTE_SIGN, Look(look.kinds - {RAISED} | {NOTE}, look.link, words.strip()), element)
            if note is not None:
                self._waiting.append((name.removesuffix("Reference"), note))
        else:
            self._read_object(element, look)

    def _read_object(self, element: Element, look: Look) -> None:
        name = name_of(element)
        if digest := digest_of(element, self.file):
            self.builder.add_object(
                "picture" if name in ("drawing", "pict") else name, digest, look=look, source=element
            )
        if name not in DRAWINGS:  # an unknown element may hold text as well
            for inner in element.iter(w("t")):
                self.builder.add(inner.text or "", look, inner)
            return
        for inner in outside_text_boxes(element):
            if name_of(inner) == "docPr" and inner.get("descr"):
                self.builder.add(f" ({' '.join(inner.get('descr').split())})", look)
        self._waiting += [("text box", box) for box in text_boxes(element)]

    def _read_included(self, chunk: Element) -> None:
        """Another file, which Word shows in this place."""
        part = self.file.target(chunk)
        content, kind = getattr(part, "blob", b""), getattr(part, "content_type", "")
        self.builder.end_block()
        if content.startswith(b"PK") and self.depth < _MOST_INCLUDED and _unpacks_modestly(content):
            WordReader(WordFile(content), self.builder, self.depth + 1).read()
        elif "html" in kind:
            markup = decode(content, part.partname)
            HtmlReader(self.builder, markup).read_markup(markup, None)
        elif kind == "text/plain":
            self.builder.add(decode(content, part.partname))
        else:
            self.builder.add_object("included file", digest_of(chunk, self.file))
        self.builder.end_block()


def _besides_words(root: Element) -> Iterator[Element]:
    yield from root.iter(*map(w, DRAWINGS), w("hyperlink"), w("rPr"), w("sym"))


def _unpacks_modestly(content: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return sum(member.file_size for member in archive.infolist()) <= 100 * len(content)
