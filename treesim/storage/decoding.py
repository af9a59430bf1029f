"""Bytes to text, however the file was saved."""

import gzip
import re
from pathlib import Path, PurePath
from typing import IO, cast

from treesim.common.notices import notify
from treesim.errors import InputError
from treesim.storage.unpacking import check_gzip

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
LINE_END = re.compile(r"\r*\n|\r")


def read_text(path: Path, encoding: str = "") -> str:
    with open_bytes(path) as file:
        return decode(file.read(), str(path), encoding)


def open_bytes(path: Path) -> IO[bytes]:
    """A file's content, unpacked if its name ends in .gz."""
    if not path.is_file():
        raise InputError(f"{path}: {'a folder, not a file' if path.is_dir() else 'no such file'}.")
    if path.suffix.lower() != ".gz":
        return path.open("rb")
    check_gzip(path)
    return cast(IO[bytes], gzip.open(path))


def format_suffix(path: PurePath) -> str:
    """That of pairs.csv.gz is .csv."""
    return PurePath(path.name.lower().removesuffix(".gz")).suffix


def decode(data: bytes, name: str, encoding: str = "") -> str:
    chosen = encoding or encoding_of(data, name)
    try:
        text = data.decode(chosen)
    except LookupError as error:
        raise InputError(f"Unknown --encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: not valid {chosen}. Save the file as UTF-8, or give --encoding."
        ) from error
    text = text.lstrip("\ufeff").rstrip("\x00\x1a")
    if text.count("\x00") > 1 + len(text) // 1000:
        raise InputError(f"{name} is not a text file. Save it as CSV, TSV, JSON Lines, Parquet or xlsx.")
    return text


def encoding_of(data: bytes, name: str) -> str:
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"] or "utf-8"
    if found != "Windows-1252" or data.isascii():
        return found
    if not data.decode("utf-8", "ignore").isascii():
        return "utf-8"  # with damage, which must be reported and not garbled
    notify(f"{name} is not UTF-8; reading it as Windows-1252 (--encoding overrides).")
    return found


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves form feeds and Unicode separators inside their line."""
    lines = LINE_END.split(text) if "\r" in text else text.split("\n")
    return lines[:-1] if not lines[-1] else lines
