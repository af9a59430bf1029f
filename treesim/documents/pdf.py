"""PDF: the pages' running text, and after it the running headers, form fields, annotations and pictures."""

import io
import logging
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from treesim.documents.building import PLAIN, TICKED, UNTICKED, Builder, short_digest
from treesim.documents.document import LINK, VALUE, Document
from treesim.errors import InputError
from treesim.languages.language import Language

_EDGE_LINES = 3  # a header or a footer has at most so many
_STAMP_WORDS = 25  # a page with a picture and no more words than these may be a scan
_SCAN_PIXELS = 250_000
_NUMBER = re.compile(r"(?<![\d.,])\d{1,5}(?![.,]?\d)")
_BROKEN_WORD = re.compile(r"(?<=[a-z])[-\u00ad] ?\n(?=[a-z])")


class _Extra(NamedTuple):
    """Something on a page besides its running text."""

    part: str
    text: str = ""
    value: str = ""  # which is compared letter for letter
    digest: str = ""


class _Page(NamedTuple):
    lines: list[str]
    extras: list[_Extra]
    may_be_scanned: bool


def read_pdf(content: bytes, name: str, language: Language) -> Document:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        reader = pypdf.PdfReader(io.BytesIO(content))
        pages = [_read_page(page) for page in reader.pages]
        of_file = list(_file_extras(reader))
    except Exception as error:  # a damaged or locked file surfaces as almost any type
        raise InputError(f"{name} is not a readable PDF ({error}). Remove its password, or export it again.") from error
    if not any(page.lines or any(extra.text for extra in page.extras) for page in pages):
        raise InputError(f"{name} has no text, so it is probably scanned. Run OCR on it first, as with `ocrmypdf`.")
    if scanned := [str(number) for number, page in enumerate(pages, 1) if page.may_be_scanned]:
        caution = f"{name} has little or no text on page {', '.join(scanned)}. A scan is compared as a picture."
        warnings.warn(caution, stacklevel=2)
    builder, bodies = Builder(language, "page"), [page.lines for page in pages]
    running = _take_running_lines(bodies, language)
    _add_bodies(builder, bodies, language)
    extras = [(number, extra) for number, page in enumerate(pages, 1) for extra in page.extras]
    pictures = set()
    for builder.place, extra in [*running, *extras, *((1, extra) for extra in of_file)]:
        if extra.part == "picture" and extra in pictures:  # such as a logo on every page
            continue
        pictures.add(extra)
        with builder.part(extra.part):
            builder.add(extra.text, PLAIN._replace(link=extra.text) if extra.part == LINK else PLAIN)
            builder.add(extra.value, PLAIN.plus(VALUE))
            if extra.digest:
                builder.add_object(extra.part, extra.digest)
    return builder.document()


def _read_page(page: Any) -> _Page:
    lines = [line.rstrip() for line in page.extract_text().strip().splitlines()]
    images, content = list(_images(page, set())), page.get_contents()
    digests = [short_digest(image._data) for image in images]  # as stored, since not every encoding can be unpacked
    if content is not None and (not lines or re.search(rb"\bBI\s", content.get_data())):
        # Letters may be drawn as shapes, and a picture may stand among the page's instructions.
        inline = [operands["data"] for operands, operator in content.operations if operator == b"INLINE IMAGE"]
        digests += map(short_digest, inline if lines or images else [content.get_data()])
    extras = [_Extra("picture", digest=digest) for digest in digests]
    extras += [extra for reference in page.annotations or () for extra in _annotation(reference.get_object())]
    is_large = any(image["/Width"] * image["/Height"] >= _SCAN_PIXELS for image in images)
    return _Page(lines, extras, not lines or (is_large and len(" ".join(lines).split()) <= _STAMP_WORDS))


def _entry(dictionary: Any, *keys: str) -> Any:
    """What stands under each key in turn, or None."""
    for key in keys:
        dictionary = dictionary[key] if isinstance(dictionary, dict) and key in dictionary else None
    return dictionary


def _images(holder: Any, seen: set[int]) -> Iterator[Any]:
    for reference in (_entry(holder, "/Resources", "/XObject") or {}).values():
        if id(item := reference.get_object()) not in seen:
            seen.add(id(item))
            yield from [item] if _entry(item, "/Subtype") == "/Image" else _images(item, seen)


def _annotation(note: Any) -> Iterator[_Extra]:
    kind = str(_entry(note, "/Subtype") or "/Popup")[1:]
    if kind == "Widget":
        yield _field(note)
    elif kind == "Link":
        if address := _entry(note, "/A", "/URI") or _entry(note, "/A", "/F"):
            yield _Extra(LINK, _text(address))
    elif kind != "Popup":
        if words := _text(_entry(note, "/Contents") or _entry(note, "/RC")):
            yield _Extra("annotation", words)
        if kind not in ("Text", "FreeText") or not words:  # a stamp, a stroke or a highlight says something by itself
            shape = [str(_entry(note, key)) for key in ("/Name", "/QuadPoints", "/InkList", "/Rect")]
            drawn = [getattr(_entry(note, *keys), "_data", b"") for keys in (("/AP", "/N"), ("/FS", "/EF", "/F"))]
            yield _Extra(f"{kind} annotation", digest=short_digest(*shape, *drawn))


def _field(widget: Any) -> _Extra:
    family = [widget]
    while (parent := _entry(family[-1], "/Parent")) is not None and not any(parent is member for member in family):
        family.append(parent)
    name = ".".join(_text(member["/T"]) for member in reversed(family) if "/T" in member)
    kind, value = (next((member[key] for member in family if key in member), None) for key in ("/FT", "/V"))
    if kind == "/Sig":
        return _Extra("form field", f"{name}: ", "[signed]" if value else "[unsigned]")
    if kind == "/Btn":
        state = _text(_entry(widget, "/AS") or value).lstrip("/")
        return _Extra("form field", f"{name}: ", UNTICKED if state in ("", "Off") else f"{TICKED} {state}")
    return _Extra("form field", f"{name}: ", f"[{_text(value)}]")


def _file_extras(reader: Any) -> Iterator[_Extra]:
    on_pages = {id(reference.get_object()) for page in reader.pages for reference in page.annotations or ()}
    for reference in _entry(reader.root_object, "/AcroForm", "/Fields") or ():
        if id(field := reference.get_object()) not in on_pages and "/Kids" not in field:
            yield _field(field)
    for name, contents in reader.attachments.items():
        yield _Extra("attachment", f"{name} ", digest=short_digest(*contents))
    if reader.xfa:
        yield _Extra("form", digest=short_digest(*reader.xfa.values()))


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(_text(item.get_object()) for item in value)
    value = value.get_data() if hasattr(value, "get_data") else value
    return " ".join((value.decode(errors="replace") if isinstance(value, bytes) else str(value or "")).split())


def _take_running_lines(pages: list[list[str]], language: Language) -> list[tuple[int, _Extra]]:
    """Takes headers, footers and page numbers out of the pages. Gives each header and footer once."""
    edges = [{*lines[:_EDGE_LINES], *lines[-_EDGE_LINES:]} for lines in pages]
    # The first page need not be number 1.
    shifts = Counter(
        shift
        for page, lines in enumerate(edges, 1)
        for shift in {int(number) - page for line in lines for number in _NUMBER.findall(line)}
    )
    shift = max(shifts, key=lambda shift: (shifts[shift], -abs(shift)), default=0)
    shift = shift if shifts[shift] >= max(3, len(pages) / 2) or (shifts[shift] == 2 and abs(shift) < 3) else 0
    verbatim = Counter(line for lines in edges for line in lines)
    is_usual = max(2, len(pages) // 2).__le__
    page_number = re.compile(language.documents.page_number, re.IGNORECASE)

    def pattern(line: str, page: int) -> str:
        """With # for the page's number."""
        if is_usual(verbatim[line]):
            return line
        numbers = [
            found for found in page_number.finditer(line) if re.findall(r"\d+", found[0])[0] == str(page + shift)
        ]
        # A bare number must be a word by itself, and no part of a date or a price.
        ends = [found for found in numbers if not found[0].isdecimal() or found[0] in line.strip("-–—[]() ").split()]
        return f"{line[: ends[-1].start()]}#{line[ends[-1].end() :]}" if ends else line

    repeats = Counter(form for page, lines in enumerate(edges, 1) for form in {pattern(line, page) for line in lines})
    taken: dict[str, list[int]] = {}
    for page, lines in enumerate(pages, 1):
        for edge in (0, -1):
            for _ in range(_EDGE_LINES):
                form = pattern(lines[edge], page) if lines else ""
                is_number = "#" in form and not re.search(r"\w", form)
                if not is_number and not (form and is_usual(repeats[form]) and not _is_numbered_text(form)):
                    break
                lines.pop(edge)
                if not is_number:
                    taken.setdefault(form, []).append(page)
    return [(on[0], _Extra("header or footer", form + _lacking(len(pages) - len(on)))) for form, on in taken.items()]


def _is_numbered_text(form: str) -> bool:
    """Such as "The fee is 2 euros." on page 2."""
    return "#" in form and form.endswith(".")


def _lacking(pages: int) -> str:
    return f" (on all pages but {pages})" if pages > 0 else ""


def _add_bodies(builder: Builder, pages: list[list[str]], language: Language) -> None:
    texts = [(number, "\n".join(lines) + "\n") for number, lines in enumerate(pages, 1) if lines]
    for (builder.place, text), (_, following) in pairwise([*texts, (0, "")]):
        # The next page's start shows whether this one's last word goes on there.
        ahead = following.partition("\n")[0]
        joined = _BROKEN_WORD.sub(partial(_rejoined, language), text + ahead)
        builder.add(joined[: len(joined) - len(ahead)])


def _rejoined(language: Language, hyphen: re.Match[str]) -> str:
    """A word that was broken at the end of a line loses its hyphen, and "third-party" keeps it."""
    before = re.findall(r"\w+$", hyphen.string[max(0, hyphen.start() - 30) : hyphen.start()])[0]
    after = re.findall(r"^\w+", hyphen.string[hyphen.end() : hyphen.end() + 30])[0]
    return "" if hyphen[0][0] != "-" or language.is_known_word(before + after) else "-"
