"""What Word asks of a file beyond its schemas, and what copies of elements break: unique ids, and declared prefixes."""

from collections.abc import Iterator, Sequence
from itertools import count

from docx.oxml.ns import qn
from lxml import etree

from treesim.documents.word.file import Element, w

_VML, _OFFICE = "{urn:schemas-microsoft-com:vml}", "{urn:schemas-microsoft-com:office:office}"
_IGNORABLE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Ignorable"


def make_valid(roots: Sequence[Element], old_roots: Sequence[Element]) -> None:
    """Of the parts of the redline, and of those that it took elements from."""
    _renumber([found for root in roots for found in root.iter(qn("wp:docPr"))], "id")
    _renumber([found for root in roots for found in root.iterfind(f".//{w('sdtPr')}/{w('id')}")], w("val"))
    for root in roots:
        _rename_shapes(root)
        _declare_prefixes(root, old_roots)


def _repeating(elements: Sequence[Element], attribute: str) -> Iterator[tuple[Element, int]]:
    """Each whose value an earlier one has, with a number that none has."""
    taken, seen = {element.get(attribute) for element in elements}, set[str]()
    unused = (number for number in count(1) if str(number) not in taken)
    for element in elements:
        if (value := element.get(attribute)) in seen:
            yield element, next(unused)
        seen.add(value)


def _renumber(elements: Sequence[Element], attribute: str) -> None:
    for element, number in _repeating(elements, attribute):
        element.set(attribute, str(number))


def _rename_shapes(root: Element) -> None:
    for shape, number in _repeating([shape for shape in root.iter(f"{_VML}*") if shape.get("id")], "id"):
        old, new = shape.get("id"), f"{shape.get('id')}_copy{number}"
        shape.set("id", new)
        for user in shape.getparent().iter(f"{_VML}*", f"{_OFFICE}OLEObject", w("control")):
            for attribute, prefix in (("type", "#"), ("ShapeID", ""), (w("shapeid"), "")):
                if user.get(attribute) == prefix + old:
                    user.set(attribute, prefix + new)


def _declare_prefixes(root: Element, old_roots: Sequence[Element]) -> None:
    """A copy may name one only in the value of an attribute, which no XML library looks into."""
    if root.tag not in map(w, ("document", "hdr", "ftr", "footnotes", "endnotes", "styles", "numbering")):
        return
    declared = {prefix: uri for old in old_roots for prefix, uri in old.nsmap.items() if prefix not in root.nsmap}
    declared.pop(None, None)
    in_use = {prefix for element in root.iter("{*}Choice") for prefix in element.get("Requires", "").split()}
    kept = {*root.nsmap, *declared, *in_use} - {None}
    etree.cleanup_namespaces(root, top_nsmap=declared, keep_ns_prefixes=sorted(kept))
    ignorable = [prefix for one in (root, *old_roots) for prefix in one.get(_IGNORABLE, "").split()]
    if known := [prefix for prefix in dict.fromkeys(ignorable) if prefix in root.nsmap]:
        root.set(_IGNORABLE, " ".join(known))
