"""A file, handed to the reader of its format."""

import re
from pathlib import Path

from treesim.documents.document import MAX_CHARACTERS, Document
from treesim.documents.html import read_html
from treesim.documents.markdown import read_markdown
from treesim.documents.pdf import read_pdf
from treesim.errors import InputError
from treesim.languages.language import Language
from treesim.storage.decoding import format_suffix, read_text


def read_document(path: Path, language: Language, encoding: str = "") -> Document:
    if path.is_char_device():  # git gives /dev/null for a file that is new or deleted
        return Document.of_text("")
    magic, suffix = b"", format_suffix(path)
    if path.is_file():
        with path.open("rb") as file:
            magic = file.read(4)
    if magic == b"%PDF":
        return read_pdf(path, language)
    if magic == b"PK\x03\x04":
        from treesim.documents.word.reader import read_word

        return read_word(path, language)
    if magic == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{path} is an old or password-protected Word file. Save it as .docx.")
    if path.is_file() and path.stat().st_size > 4 * MAX_CHARACTERS:
        raise InputError(f"{path} is over {4 * MAX_CHARACTERS:,} bytes. Compare it chapter by chapter.")
    text = read_text(path, encoding)
    if suffix in (".md", ".markdown"):
        return read_markdown(text, language, str(path))
    if suffix in (".html", ".htm", ".xhtml") or re.match(r"\s*<(?:!doctype html|html)", text, re.IGNORECASE):
        return read_html(text, language)
    return Document.of_text(text)
