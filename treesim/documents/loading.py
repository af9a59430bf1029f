"""A file, handed to the reader of its format."""

import codecs
import re
from pathlib import Path, PurePath

from treesim.documents import formats
from treesim.documents.document import MAX_CHARACTERS, Document
from treesim.documents.html import read_html
from treesim.documents.markdown import read_markdown
from treesim.errors import InputError
from treesim.languages.language import Language
from treesim.storage.decoding import decode, format_suffix, open_bytes

_MOST_BYTES_OF_TEXT = 4 * MAX_CHARACTERS
_CHARSET = re.compile(rb"""<meta[^<>]*?charset\s*=\s*["']?([\w.:-]+)|<\?xml[^<>]*?encoding=["']([\w.:-]+)""", re.I)
# Browsers read these as the larger encoding that their writers use.
_AS_IN_BROWSERS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}


def read_document(path: Path, language: Language, encoding: str = "") -> Document:
    if path.is_char_device():  # git gives /dev/null for a file that is new or deleted
        return Document.of_text("")
    with open_bytes(path) as file:
        content = file.read(_MOST_BYTES_OF_TEXT + 1)
        if len(content) > _MOST_BYTES_OF_TEXT and formats.may_hold_pictures(content):
            content += file.read()
    return document_of(content, str(path), language, encoding)


def document_of(content: bytes, name: str, language: Language, encoding: str = "") -> Document:
    document = _read(content, name, language, encoding)._replace(is_file=True)
    if document.format in (formats.WORD, formats.ODT, formats.RTF):
        formats.refuse_scan(document, name)
    return document


def _read(content: bytes, name: str, language: Language, encoding: str) -> Document:
    """Each reader is imported only when it is needed, as some take long."""
    found = formats.format_of(content, name)
    if found == formats.PDF:
        from treesim.documents.pdf.reader import read_pdf

        return read_pdf(content[content.index(b"%PDF") :], name, language)
    if found == formats.WORD:
        from treesim.documents.word.reader import read_word

        return read_word(content, name, language)
    if found == formats.ODT:
        from treesim.documents.odt.reader import read_odt

        return read_odt(content, name, language)
    if found == formats.RTF:
        from treesim.documents.rtf.reader import read_rtf

        return read_rtf(content, name, language)
    return _read_text(content, name, language, encoding)


def _read_text(content: bytes, name: str, language: Language, encoding: str) -> Document:
    if len(content) > _MOST_BYTES_OF_TEXT:
        raise InputError(f"{name} is over {_MOST_BYTES_OF_TEXT:,} bytes. Compare it chapter by chapter.")
    suffix = format_suffix(PurePath(name))
    if suffix in (".md", ".markdown"):
        return read_markdown(decode(content, name, encoding), language, name)
    is_html = suffix in (".html", ".htm", ".xhtml") or _opens_as_html(content[:1024].decode("latin-1"))
    text = decode(content, name, encoding or (_declared_encoding(content) if is_html else ""))
    return read_html(text, language) if is_html or _opens_as_html(text) else Document.of_text(text)


def _opens_as_html(text: str) -> bool:
    return bool(re.match(r"\s*<(?:!doctype html|html)", text, re.IGNORECASE))


def _declared_encoding(content: bytes) -> str:
    """An editor that saves a page anew as Unicode leaves its declaration as it was, so Unicode goes before that."""
    declared = _CHARSET.search(content, 0, 4096)
    if not declared or (not content.isascii() and content.decode(errors="replace").encode() == content):
        return ""
    try:
        name = codecs.lookup((declared[1] or declared[2]).decode()).name
    except LookupError:
        return ""
    return "" if name.startswith("utf") else _AS_IN_BROWSERS.get(name, name)
