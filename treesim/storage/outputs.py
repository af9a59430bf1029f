"""Outputs that destroy nothing. A path is checked before the work; a document replaces only an unedited one of ours.

Each document ends in a mark with the hash of all that comes before. It is a comment in HTML and Markdown, and the
archive's comment in a Word file.
"""

import hashlib
import io
import os
import tempfile
import zipfile
from pathlib import Path

from treesim.errors import InputError
from treesim.storage.atomic import write_bytes


def check_writable(path: Path, force: bool = False, *, can_force: bool = True) -> None:
    """Fail now if writing `path` would fail later, or would replace a read-only file."""
    if path.is_char_device() or path.is_fifo():  # such as /dev/stdout
        return
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if path.exists() and _is_read_only(path) and not force:
        other_way = "give --force to replace it" if can_force else "make it writable"
        raise InputError(f"{path} is read-only. Choose another name, or {other_way}.")
    folder = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{path} cannot be written ({folder}: {error.strerror}). Choose another place.") from error


def check_document(path: Path, force: bool = False) -> None:
    """Fail, too, if `path` holds anything but a document of ours as it was written."""
    check_writable(path, force)
    if not force and path.is_file() and path.stat().st_size and not _is_unedited(path.read_bytes()):
        raise InputError(
            f"{path} was not written by this version of treesim, or has been edited since. Choose another name, or "
            "give --force to replace it."
        )


def write_document(path: Path, content: str | bytes, force: bool = False) -> None:
    """Write HTML or Markdown, given as text, or a Word file, given as bytes."""
    check_document(path, force)  # again, as someone may have saved a file there during the work
    body = f"{content.rstrip()}\n\n".encode(errors="replace") if isinstance(content, str) else _before_comment(content)
    write_bytes(path, body + _mark(body))


def _is_read_only(path: Path) -> bool:
    # The superuser has access to every file, so the mode counts too.
    return not os.access(path, os.W_OK) or not path.stat().st_mode & 0o222


def _mark(body: bytes) -> bytes:
    return f"<!-- treesim output 1, sha256 {hashlib.sha256(body).hexdigest()} -->\n".encode()


_MARK_SIZE = len(_mark(b""))


def _is_unedited(content: bytes) -> bool:
    """Git may have given a text the line ends of Windows."""
    return any(form.endswith(_mark(form[:-_MARK_SIZE])) for form in (content, content.replace(b"\r\n", b"\n")))


def _before_comment(archive: bytes) -> bytes:
    """A zip archive that is whole once the mark is appended."""
    buffer = io.BytesIO(archive)
    with zipfile.ZipFile(buffer, "a") as opened:
        opened.comment = bytes(_MARK_SIZE)
    return buffer.getvalue()[:-_MARK_SIZE]
