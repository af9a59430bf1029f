"""What a PDF holds besides what its pages draw: links, form fields, annotations and attachments."""

import io
import logging
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import pypdf

from treesim.documents.builder import TICKED, UNTICKED, short_digest
from treesim.documents.pdf.glyphs import Link
from treesim.workers.watch import checkpoint

_FLUSHED = b"\x00\x00\xff\xff"  # how some programs end a packed stream


class Extra(NamedTuple):
    """Something on a page besides its running text."""

    part: str
    text: str = ""
    value: str = ""  # which is compared letter for letter
    digest: str = ""


class Extras(NamedTuple):
    found: list[tuple[int, Extra]]  # each with its page
    links: list[list[Link]]  # for each page
    digests: list[str]  # of each page's instructions


class _Complaints(logging.Handler):
    """pypdf logs what it skips, and goes on."""

    def __init__(self) -> None:
        super().__init__()
        self.of_streams = list[str]()

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == "pypdf.filters":
            self.of_streams.append(record.getMessage())


def read_extras(content: bytes) -> Extras:
    logger = logging.getLogger("pypdf")
    logger.addHandler(complaints := _Complaints())
    try:
        reader, extras, seen = pypdf.PdfReader(io.BytesIO(content)), Extras([], [], []), set[int]()
        for number, page in enumerate(reader.pages, 1):
            checkpoint()
            # PDFium shows what it can of a damaged page, and says nothing.
            extras.digests.append(short_digest(*_instructions(page), *_forms(page, seen)))
            if complaints.of_streams:
                raise ValueError(f"page {number} is damaged")
            notes = [reference.get_object() for reference in page.annotations or ()]
            extras.links.append([link for note in notes if (link := _link(note))])
            extras.found.extend((number, extra) for note in notes for extra in _annotation(note))
        extras.found.extend((1, extra) for extra in _file_extras(reader))
    finally:
        logger.removeHandler(complaints)
    return extras


def _instructions(page: Any) -> Iterator[bytes]:
    if "/Contents" not in page:
        return
    contents = _entry(page, "/Contents")
    streams = contents if isinstance(contents, list) else [contents]
    for stream in streams:
        yield _unpacked(stream.get_object())


def _forms(holder: Any, seen: set[int]) -> Iterator[bytes]:
    for reference in (_entry(holder, "/Resources", "/XObject") or {}).values():
        if id(form := reference.get_object()) not in seen and _entry(form, "/Subtype") == "/Form":
            seen.add(id(form))
            yield from (_unpacked(form), *_forms(form, seen))


def _unpacked(stream: Any) -> bytes:
    """pypdf complains of wrong bytes, but not of a stream that breaks off."""
    content, packed, inflater = stream.get_data(), stream._data.rstrip(b"\r\n"), zlib.decompressobj(-zlib.MAX_WBITS)
    if content and _entry(stream, "/Filter") in ("/FlateDecode", ["/FlateDecode"]):
        with suppress(zlib.error):
            inflater.decompress(stream._data[2:])
            if not (inflater.eof or packed.endswith(_FLUSHED)):
                raise ValueError("a page is damaged")
    return bytes(content)


def _link(note: Any) -> Link | None:
    address = _entry(note, "/A", "/URI") or _entry(note, "/A", "/F")
    if not address or _entry(note, "/Subtype") != "/Link":
        return None
    x, y, other_x, other_y = (float(edge.get_object()) for edge in note["/Rect"])
    return Link((min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y)), _text(address))


def _entry(dictionary: Any, *keys: str) -> Any:
    """What stands under each key in turn, or None."""
    for key in keys:
        dictionary = dictionary[key] if isinstance(dictionary, dict) and key in dictionary else None
    return dictionary


def _annotation(note: Any) -> Iterator[Extra]:
    kind = str(_entry(note, "/Subtype") or "/Popup")[1:]
    if kind == "Widget":
        yield _field(note)
    elif kind not in ("Popup", "Link"):
        if words := _text(_entry(note, "/Contents") or _entry(note, "/RC")):
            yield Extra("annotation", words)
        if kind not in ("Text", "FreeText") or not words:  # a stamp, a stroke or a highlight says something by itself
            shape = [str(_entry(note, key)) for key in ("/Name", "/QuadPoints", "/InkList", "/Rect")]
            drawn = [getattr(_entry(note, *keys), "_data", b"") for keys in (("/AP", "/N"), ("/FS", "/EF", "/F"))]
            yield Extra(f"{kind} annotation", digest=short_digest(*shape, *drawn))


def _field(widget: Any) -> Extra:
    family = [widget]
    while (parent := _entry(family[-1], "/Parent")) is not None and not any(parent is member for member in family):
        family.append(parent)
    name = ".".join(_text(member["/T"]) for member in reversed(family) if "/T" in member)
    kind, value = (next((member[key] for member in family if key in member), None) for key in ("/FT", "/V"))
    if kind == "/Sig":
        return Extra("form field", f"{name}: ", "[signed]" if value else "[unsigned]")
    if kind == "/Btn":
        state = _text(_entry(widget, "/AS") or value).lstrip("/")
        return Extra("form field", f"{name}: ", UNTICKED if state in ("", "Off") else f"{TICKED} {state}")
    return Extra("form field", f"{name}: ", f"[{_text(value)}]")


def _file_extras(reader: Any) -> Iterator[Extra]:
    on_pages = {id(reference.get_object()) for page in reader.pages for reference in page.annotations or ()}
    for reference in _entry(reader.root_object, "/AcroForm", "/Fields") or ():
        if id(field := reference.get_object()) not in on_pages and "/Kids" not in field:
            yield _field(field)
    for name, contents in reader.attachments.items():
        yield Extra("attachment", f"{name} ", digest=short_digest(*contents))
    if reader.xfa:
        yield Extra("form", digest=short_digest(*reader.xfa.values()))


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(_text(item.get_object()) for item in value)
    value = value.get_data() if hasattr(value, "get_data") else value
    return " ".join((value.decode(errors="replace") if isinstance(value, bytes) else str(value or "")).split())
