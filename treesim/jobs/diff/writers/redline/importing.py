"""Copies of the old file's elements for the new file, with the pictures, styles and lists that they need."""

from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.oxml import serialize_part_xml
from docx.opc.packuri import PackURI
from docx.opc.part import Part

from treesim.documents.word.file import RELATIONSHIP, Element, name_of, new_element, value_of, w
from treesim.jobs.diff.writers.redline.drafts import Draft

_STYLE_NAMES = tuple(map(w, ("pStyle", "rStyle", "tblStyle", "basedOn")))
# These would refer to what the new file lacks, or has under the same number.
_LEFT_BEHIND = """sectPr bookmarkStart bookmarkEnd commentRangeStart commentRangeEnd commentReference lvlPicBulletId
nsid""".split()
_NO_LIST = (None, "0")


class Importer:
    def __init__(self, old: Draft, new: Draft) -> None:
        self._old, self._new = old, new
        self._lists, self._renamed = _corresponding_lists(old, new), set[Any]()

    def copy(self, element: Element, story: Element) -> Element:
        """`story` is the root of the new file's part in which the copy will stand."""
        copied, part = deepcopy(element), self._new.file.part_of(story)
        for unwanted in list(copied.iterdescendants(*map(w, _LEFT_BEHIND))):
            unwanted.getparent().remove(unwanted)
        for inner in copied.iter("*"):
            for attribute in [name for name in inner.attrib if name.startswith(RELATIONSHIP)]:
                if rel := self._old.file.part_of(element).rels.get(inner.get(attribute)):
                    target = rel.target_ref if rel.is_external else self._under_new_name(rel.target_part)
                    inner.set(attribute, part.relate_to(target, rel.reltype, rel.is_external))
            if inner.tag in _STYLE_NAMES:
                self._bring_style(inner.get(w("val")))
            elif inner.tag == w("numId"):
                inner.set(w("val"), self._list(inner.get(w("val"))))
        return copied

    def shell(self, element: Element, story: Element) -> Element:
        """A copy with its properties and without its content."""
        kept = (child for child in element if name_of(child).endswith(("Pr", "PrEx", "Grid")))
        return new_element(name_of(element), *(self.copy(child, story) for child in kept))

    def is_set_alike(self, old: Element, new: Element) -> bool:
        """Whether two paragraphs are the same kind of heading or item."""
        ours, theirs = _list_of(old, self._old), _list_of(new, self._new)
        depths = {value_of(paragraph, "pPr", "numPr", "ilvl") or "0" for paragraph in (old, new)}
        is_same_list = self._lists.get(ours or "") == theirs and len(depths) == 1 if ours and theirs else ours == theirs
        return is_same_list and self._old.styles.heading_level(old) == self._new.styles.heading_level(new)

    def empty_note(self, note: Element) -> Element:
        """In the new file, under a number of its own."""
        kind = name_of(note) + "s"
        if (notes := self._new.file.related(kind)) is None:
            notes = self._new_part(kind)[1]
            notes.extend([self.copy(other, notes) for other in note.getparent() if other.get(w("type"))])  # separators
        notes.append(empty := new_element(name_of(note), id=_unused(notes, "id")))
        return empty

    def empty_margin(self, name: str, pages: str) -> Element:
        """A header or a footer for the last section."""
        relationship, root = self._new_part(name)
        reference = new_element(f"{name}Reference", type=pages)
        reference.set(f"{RELATIONSHIP}id", relationship)
        self._new.file.body.get_or_add_sectPr().insert(0, reference)
        return root

    def _new_part(self, kind: str) -> tuple[str, Element]:
        main = self._new.file.document.part
        content = serialize_part_xml(new_element({"header": "hdr", "footer": "ftr"}.get(kind, kind)))
        name, content_type = main.package.next_partname(f"/word/{kind}%d.xml"), f"WML_{kind.upper()}"
        part = Part(name, getattr(CONTENT_TYPE, content_type), content, main.package)
        return main.relate_to(part, getattr(RELATIONSHIP_TYPE, kind.upper())), self._new.file.root(part)

    def _under_new_name(self, part: Any) -> Any:
        """Both files may have an image1.png."""
        if part not in self._renamed:
            self._renamed.add(part)
            taken = {other.partname for other in self._new.file.document.part.package.iter_parts()}
            taken |= {other.partname for other in self._renamed if other is not part}
            while part.partname in taken:
                part.partname = PackURI(f"{part.partname.baseURI}/old-{part.partname.filename}")
            for rel in part.rels.values():
                if not rel.is_external:
                    self._under_new_name(rel.target_part)
        return part

    def _bring_style(self, name: str) -> None:
        styles, style = self._new.file.document.styles.element, next(self._old.styles.chain(name), None)
        if style is not None and all(other.get(w("styleId")) != name for other in styles):
            styles.append(stand_in := new_element("style", styleId=name))  # a style may be based on itself
            styles.replace(stand_in, self.copy(style, self._new.file.body))

    def _list(self, number: str) -> str:
        """The new file's number for one of the old file's lists."""
        if number not in self._lists:
            self._lists[number] = "0"
            definitions = self._old.file.related("numbering")
            listed = _child(definitions, "num", "numId", number)
            scheme = _child(definitions, "abstractNum", "abstractNumId", value_of(listed, "abstractNumId"))
            if listed is not None and scheme is not None:
                self._lists[number] = self._bring_list(listed, scheme)
        return self._lists[number]

    def _bring_list(self, listed: Element, scheme: Element) -> str:
        if (definitions := self._new.file.related("numbering")) is None:
            definitions = self._new_part("numbering")[1]
        listed, scheme = self.copy(listed, definitions), self.copy(scheme, definitions)
        scheme.set(w("abstractNumId"), _unused(definitions, "abstractNumId"))
        listed.find(w("abstractNumId")).set(w("val"), scheme.get(w("abstractNumId")))
        listed.set(w("numId"), number := _unused(definitions, "numId"))
        # Word wants every scheme before the first list.
        place = sum(name_of(child) in ("numPicBullet", "abstractNum") for child in definitions)
        definitions[place:place] = [scheme, listed]
        return number


def _child(holder: Element | None, name: str, attribute: str, value: str | None) -> Element | None:
    children = () if holder is None else holder.findall(w(name))
    return next((child for child in children if child.get(w(attribute)) == value), None)


def _unused(holder: Element, attribute: str) -> str:
    return str(1 + max([0, *(int(child.get(w(attribute), 0)) for child in holder.iterchildren("*"))]))


def _list_of(paragraph: Element, draft: Draft) -> str | None:
    number = draft.styles.of_paragraph(paragraph, "numPr", "numId")
    return None if number in _NO_LIST else number


def _corresponding_lists(old: Draft, new: Draft) -> dict[str, str]:
    """Each old list goes with the new one that has most of its items."""

    def items(draft: Draft) -> Iterator[tuple[int, str]]:
        for paragraph in draft.file.body.iter(w("p")):
            if (number := _list_of(paragraph, draft)) and (entry := draft.first_steady_entry(paragraph)) is not None:
                yield entry, number

    theirs = dict(items(new))
    votes = Counter((number, theirs[entry]) for entry, number in items(old) if entry in theirs)
    return dict(pair for pair, _ in reversed(votes.most_common()))
