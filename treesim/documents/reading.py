"""A file, handed to the reader of its format."""

import re
from pathlib import Path, PurePath

from treesim.documents.document import MAX_CHARACTERS, Document
from treesim.documents.html import read_html
from treesim.documents.markdown import read_markdown
from treesim.documents.pdf import read_pdf
from treesim.errors import InputError
from treesim.languages.language import Language
from treesim.storage.decoding import decode, format_suffix, open_bytes

_PDF, _ZIP, _OLD_WORD = b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_BYTES_OF_TEXT = 4 * MAX_CHARACTERS


def read_document(path: Path, language: Language, encoding: str = "") -> Document:
    if path.is_char_device():  # git gives /dev/null for a file that is new or deleted
        return Document.of_text("")
    with open_bytes(path) as file:
        content = file.read(_MOST_BYTES_OF_TEXT + 1)
        if content.startswith((_PDF, _ZIP)):
            content += file.read()
    return document_of(content, str(path), language, encoding)


def document_of(content: bytes, name: str, language: Language, encoding: str = "") -> Document:
    if content.startswith(_PDF):
        return read_pdf(content, name, language)
    if content.startswith(_ZIP):
        from treesim.documents.word.reader import read_word

        return read_word(content, name, language)
    if content.startswith(_OLD_WORD):
        raise InputError(f"{name} is an old or password-protected Word file. Save it as .docx.")
    if len(content) > _MOST_BYTES_OF_TEXT:
        raise InputError(f"{name} is over {_MOST_BYTES_OF_TEXT:,} bytes. Compare it chapter by chapter.")
    text, suffix = decode(content, name, encoding), format_suffix(PurePath(name))
    if suffix in (".md", ".markdown"):
        return read_markdown(text, language, name)
    if suffix in (".html", ".htm", ".xhtml") or re.match(r"\s*<(?:!doctype html|html)", text, re.IGNORECASE):
        return read_html(text, language)
    return Document.of_text(text)
