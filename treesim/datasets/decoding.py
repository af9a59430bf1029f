"""Bytes to text, however the file was saved."""

import codecs
import re
from pathlib import Path

from treesim.errors import InputError, notify

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LINE_END = re.compile(r"\r*\n|\r")


def read_text(path: Path, encoding: str = "") -> str:
    if not path.is_file():
        raise InputError(f"{path}: {'a folder, not a file' if path.is_dir() else 'no such file'}.")
    return decode(path.read_bytes(), str(path), encoding)


def decode(data: bytes, name: str, encoding: str = "") -> str:
    chosen = encoding or _declared(data) or "utf-8"
    try:
        text = data.decode(chosen)
    except LookupError as error:
        raise InputError(f"Unknown --encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        problem = f"{name}, line {line}: not valid {chosen}. Save the file as UTF-8, or give --encoding."
        # Real UTF-8 elsewhere in the file means damage or a mixture, which no guess would mend.
        if encoding or _declared(data) or not data.decode("utf-8", "ignore").isascii():
            raise InputError(problem) from error
        try:
            text = data.decode("cp1252")
        except UnicodeDecodeError:
            raise InputError(problem) from error
        notify(f"{name} is not UTF-8; reading it as Windows-1252 (--encoding overrides).")
    text = text.lstrip("\ufeff").rstrip("\x00\x1a")
    if text.count("\x00") > 1 + len(text) // 1000:
        raise InputError(f"{name} is not a text file. Save it as CSV, TSV, JSON Lines, Parquet or xlsx.")
    return text


def _declared(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:2000]
    for encoding, high_bytes in (("utf-16-le", sample[1::2]), ("utf-16-be", sample[::2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return encoding
    return ""


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves form feeds and Unicode separators inside their line."""
    lines = _LINE_END.split(text)
    return lines[:-1] if not lines[-1] else lines
