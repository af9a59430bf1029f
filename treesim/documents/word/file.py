"""A docx file, opened as it reads with all its tracked changes accepted."""

import io
from collections.abc import Iterator
from functools import cache
from typing import Any

import docx
from docx.opc.oxml import serialize_part_xml
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsmap, qn

from treesim.documents.word.package import as_plain_docx

Element = Any
RELATIONSHIP = f"{{{nsmap['r']}}}"


@cache
def w(name: str) -> str:
    return f"{{{nsmap['w']}}}{name}"


def new_element(name: str, *children: Element, text: str | None = None, **attributes: str) -> Element:
    element: Element = OxmlElement(f"w:{name}", {w(key): value for key, value in attributes.items()})
    element.extend(children)
    if text is not None:
        element.text = text
        element.set(qn("xml:space"), "preserve")
    return element


def name_of(element: Element) -> str:
    """Without its namespace. Empty for an XML comment."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def value_of(element: Element | None, *path: str) -> str | None:
    """The w:val of a descendant: None if there is no such element, and "1" if it has no value."""
    for name in path:
        element = None if element is None else element.find(w(name))
    return None if element is None else str(element.get(w("val"), "1"))


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


class WordFile:
    def __init__(self, content: bytes) -> None:
        self.document: Any = docx.Document(io.BytesIO(as_plain_docx(content)))
        self._roots: dict[Any, Element] = {}
        self.body = self.root(self.document.part).find(w("body"))
        if self.body is None:
            raise ValueError("it has no body")

    def root(self, part: Any) -> Element:
        if part not in self._roots:
            self._roots[part] = part.element if hasattr(part, "element") else parse_xml(part.blob)
            _accept_changes(self._roots[part])
        return self._roots[part]

    @property
    def roots(self) -> list[Element]:
        """Of the parts that have been opened."""
        return list(self._roots.values())

    def part_of(self, element: Element) -> Any:
        top = element.getroottree().getroot()
        return next(part for part, root in self._roots.items() if root is top)

    def holds(self, element: Element) -> bool:
        return element.getroottree().getroot() in self._roots.values()

    def related(self, kind: str) -> Element | None:
        """The root of the styles, the numbering, the footnotes or the like."""
        found = (rel for rel in self.document.part.rels.values() if rel.reltype.endswith(f"/{kind}"))
        return next((self.root(rel.target_part) for rel in found if not rel.is_external), None)

    def target(self, element: Element, attribute: str = f"{RELATIONSHIP}id") -> Any:
        """The part or the address that an element refers to, or None."""
        rel = self.part_of(element).rels.get(element.get(attribute))
        return None if rel is None else rel.target_ref if rel.is_external else rel.target_part

    def note(self, reference: Element) -> Element | None:
        """The footnote or endnote."""
        notes = self.related(name_of(reference).removesuffix("Reference") + "s")
        wanted = reference.get(w("id"))
        return None if notes is None else next((note for note in notes if note.get(w("id")) == wanted), None)

    def margins(self) -> Iterator[tuple[str, str, Element]]:
        """Each section's headers and footers: which of the two, for which pages, and the root."""
        for reference in self.body.iter(w("headerReference"), w("footerReference")):
            if hasattr(part := self.target(reference), "blob"):
                yield name_of(reference).removesuffix("Reference"), reference.get(w("type"), ""), self.root(part)

    def to_bytes(self) -> bytes:
        for part, root in self._roots.items():
            if not hasattr(part, "element"):
                part._blob = serialize_part_xml(root)  # python-docx keeps the parts that it does not know as bytes
        self.document.save(saved := io.BytesIO())
        return saved.getvalue()


_RECORDS = """moveFromRangeStart moveFromRangeEnd moveToRangeStart moveToRangeEnd rPrChange pPrChange sectPrChange
tblPrChange tblPrExChange trPrChange tcPrChange tblGridChange numberingChange cellIns""".split()


def _accept_changes(root: Element) -> None:
    for record in list(root.iter(*map(w, _RECORDS))):
        record.getparent().remove(record)
    joined = []
    for deletion in list(root.iter(w("del"), w("moveFrom"), w("cellDel"))):
        holder = deletion.getparent()
        if holder.tag == w("rPr") and holder.getparent().tag == w("pPr"):
            joined.append(holder.getparent().getparent())
        gone = holder.getparent() if holder.tag in (w("trPr"), w("tcPr")) else deletion
        if gone.getparent() is not None:
            gone.getparent().remove(gone)
    for insertion in list(root.iter(w("ins"), w("moveTo"))):
        for child in list(insertion):
            insertion.addprevious(child)
        insertion.getparent().remove(insertion)
    for paragraph in joined:
        _join_to_next(paragraph)
    for table in list(root.iter(w("tbl"))):
        if next(table.iter(w("tr")), None) is None:
            table.getparent().remove(table)


def _join_to_next(paragraph: Element) -> None:
    """Its end was deleted."""
    following = next(paragraph.itersiblings(w("p"), w("tbl"), w("sdt")), None)
    content = [child for child in paragraph if child.tag != w("pPr")]
    if following is not None and following.tag == w("p"):
        start = int(following.find(w("pPr")) is not None)
        following[start:start] = content
    elif content or (following is None and paragraph.getparent().tag != w("body")):
        return
    paragraph.getparent().remove(paragraph)
