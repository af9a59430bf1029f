"""What kind of file this is, by its content; and for one that is no document, a message that says what it is."""

import re
from pathlib import PurePath

import filetype

from treesim.documents.document import OBJECT, PART, PDF, PLAIN_TEXT, Document
from treesim.errors import InputError

__all__ = ["ODT", "PDF", "RTF", "WORD", "format_of", "may_hold_pictures", "refuse_scan"]

WORD, ODT, RTF = "docx", "odt", "rtf"
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_RTF = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf")
_PDF = re.compile(rb"%PDF-\d\.\d\s")
_LEAD = 1024  # bytes that may stand before a PDF's own start
_LOCK_FILES = {"~$": "Word", ".~lock.": "LibreOffice"}
_LARGEST_LOCK_FILE = 1024  # bytes
_KINDS = {"image": "a picture", "audio": "a recording", "video": "a video", "font": "a font"}
_OFFICE = {"xlsx": "a spreadsheet", "xls": "a spreadsheet", "ods": "a spreadsheet"} | dict.fromkeys(
    ("pptx", "ppt", "odp"), "a presentation"
)
_READABLE = "Give a Word, PDF, RTF, ODT, HTML, Markdown or text file."


def may_hold_pictures(content: bytes) -> bool:
    """And so may be far larger than its text."""
    return content.startswith(_ZIP) or bool(_RTF.match(content) or _PDF.search(content, 0, _LEAD))


def format_of(content: bytes, name: str) -> str:
    _refuse_lock_file(content, name)
    if _RTF.match(content):
        return RTF
    if not content.startswith(_ZIP):
        # A text may speak of %PDF-1.7, but has no table of objects at its end.
        if content.startswith(b"%PDF") or (_PDF.search(content, 0, _LEAD) and b"startxref" in content[-2 * _LEAD :]):
            return PDF
    elif b"application/vnd.oasis.opendocument.text" in content[:_LEAD]:
        return ODT
    elif b"word/document" in content:  # the names in an archive are not packed
        return WORD
    _refuse_other_kinds(content, name)
    return PLAIN_TEXT


def _refuse_lock_file(content: bytes, name: str) -> None:
    for prefix, program in _LOCK_FILES.items():
        if PurePath(name).name.startswith(prefix) and len(content) <= _LARGEST_LOCK_FILE:
            raise InputError(
                f"{name} is the lock file that {program} keeps beside a document while that is open. "
                f"Give the document itself, whose name does not start with {prefix}."
            )


def _refuse_other_kinds(content: bytes, name: str) -> None:
    is_binary = content.startswith(_ZIP) or re.search(rb"[\x00-\x08]", content[:_LEAD])  # a text may start with "BM"
    kind = filetype.guess(content) if is_binary and not content.startswith((b"\xff\xfe", b"\xfe\xff")) else None
    if kind and kind.extension in _OFFICE:
        raise InputError(f"{name} is {_OFFICE[kind.extension]}, not a text document. Export it as PDF.")
    if content.startswith(_OLD_OFFICE):
        raise InputError(f"{name} is an old or password-protected Word file. Save it as .docx.")
    if content.startswith(_ZIP) and b"PK\x05\x06" not in content[-70_000:]:
        raise InputError(f"{name} is cut short or damaged. Save or send it again.")
    if kind:
        family = kind.mime.partition("/")[0]
        advice = "If it is a scan, run OCR on it first, to make a PDF with text." if family == "image" else _READABLE
        what = _KINDS.get(family, "an archive or a program")
        raise InputError(f"{name} is {what} ({kind.extension.upper()}), not a document. {advice}")


def refuse_scan(document: Document, name: str) -> None:
    """One whose body has pictures and no words. What a picture is called does not count."""
    blocks = [found.span() for found in re.finditer(r"(?s)\S.*?(?=\n\n)", document.text)]
    outside = {mark.start for mark in document.marks if mark.kind == PART and mark.value != "text box"}
    body = " ".join(document.text[start:end] for start, end in blocks if start not in outside)
    words = re.sub(r"\[picture \w+\](?: \([^()]*\))?", "", body)
    if any(mark.kind == OBJECT for mark in document.marks) and body and not re.search(r"\w", words):
        raise InputError(
            f"{name} holds only pictures, so it is probably a scan. Export it as PDF, and run OCR on that."
        )
