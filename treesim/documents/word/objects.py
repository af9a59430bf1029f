"""Pictures, embedded objects and unknown elements, which are compared by their digests."""

from collections.abc import Iterator
from typing import Any

from treesim.documents.builder import short_digest
from treesim.documents.word.file import RELATIONSHIP, Element, WordFile, name_of, w

DRAWINGS = frozenset({"drawing", "pict", "object"})
# What a drawing shows, and not where it stands or what Word calls it: shape, turn, cropping, a watermark's words.
_TELLING = {"prstGeom": ("prst",), "xfrm": ("rot", "flipH", "flipV"), "srcRect": tuple("ltrb"), "textpath": ("string",)}


def shown_children(element: Element) -> list[Element]:
    """Of alternatives, such as the two copies of a text box, only the first."""
    children = [child for child in element if name_of(child)]
    return children[:1] if name_of(element) == "AlternateContent" else children


def outside_text_boxes(element: Element) -> Iterator[Element]:
    """The element and its descendants, down to each text box."""
    yield element
    if element.tag != w("txbxContent"):
        for child in shown_children(element):
            yield from outside_text_boxes(child)


def text_boxes(element: Element) -> list[Element]:
    return [inner for inner in outside_text_boxes(element) if inner.tag == w("txbxContent")]


def digest_of(element: Element, file: WordFile) -> str:
    """Empty for a text box that is nothing else."""
    is_drawing = any(name_of(inner) in DRAWINGS for inner in outside_text_boxes(element))
    linked, described = list[bytes | str](), list[str]()
    for inner in outside_text_boxes(element):
        name = name_of(inner)
        for attribute, value in sorted(inner.attrib.items()):
            if attribute.startswith(RELATIONSHIP):
                linked += _contents(file.target(inner, attribute), set())
            elif attribute in _TELLING.get(name, ()) if is_drawing else "rsid" not in attribute:
                described.append(f"{name} {attribute}={value}")
        if name == "t" or not is_drawing:
            described.append(f"{name} {(inner.text or '').strip()}")
    return "" if text_boxes(element) and not linked else short_digest(*linked, *described)


def _contents(target: Any, seen: set[Any]) -> Iterator[bytes | str]:
    """Of a part and those that it draws on, such as a chart and its workbook."""
    if not hasattr(target, "blob"):
        yield str(target)
    elif target not in seen:
        seen.add(target)
        yield target.blob
        for rel in target.rels.values():
            yield from _contents(rel.target_ref if rel.is_external else rel.target_part, seen)
