"""Compressed files, refused before they fill the memory."""

import gzip
import io
import zipfile
import zlib
from pathlib import Path

from treesim.errors import InputError

# Tables pack to a fifth or a twentieth of their size.
_ALWAYS_ALLOWED, _MOST_TIMES_LARGER = 64_000_000, 100
DAMAGED_ZIP = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError  # the last for a password or an unknown method


def _limit(packed_size: int) -> int:
    return max(_ALWAYS_ALLOWED, _MOST_TIMES_LARGER * packed_size)


def _too_large(name: str) -> InputError:
    return InputError(
        f"{name} unpacks to over {_MOST_TIMES_LARGER} times its size, as happens when one cell or line is enormous. "
        "Remove that, or save the file uncompressed (a table as CSV)."
    )


def check_zip(content: bytes, name: str) -> None:
    """For xlsx and docx. zipfile never gives more than the sizes that are declared."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _limit(len(content)):
            raise _too_large(name)


def check_gzip(path: Path) -> None:
    limit = _limit(path.stat().st_size)
    try:
        with gzip.open(path) as file:
            if file.seek(limit + 1) > limit:
                raise _too_large(str(path))
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path} is cut short or damaged ({error}). Compress it again.") from error
