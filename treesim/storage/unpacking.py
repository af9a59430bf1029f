"""Compressed files, refused before they fill the memory."""

import gzip
import zipfile
import zlib
from pathlib import Path

from treesim.errors import InputError

# Tables pack to a fifth or a twentieth of their size.
_ALWAYS_ALLOWED, _MOST_TIMES_LARGER = 64_000_000, 100


def _limit(path: Path) -> int:
    return max(_ALWAYS_ALLOWED, _MOST_TIMES_LARGER * path.stat().st_size)


def _too_large(path: Path) -> InputError:
    return InputError(
        f"{path} unpacks to over {_MOST_TIMES_LARGER} times its size, as happens when one cell or line is enormous. "
        "Remove that, or save the file uncompressed (a table as CSV)."
    )


def check_zip(path: Path) -> None:
    """For xlsx and docx. zipfile never gives more than the sizes that are declared."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _limit(path):
            raise _too_large(path)


def check_gzip(path: Path) -> None:
    try:
        with gzip.open(path) as file:
            if file.seek(_limit(path) + 1) > _limit(path):
                raise _too_large(path)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path} is cut short or damaged ({error}). Compress it again.") from error
