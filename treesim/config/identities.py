"""Users' files and folders, known by their content."""

from contextlib import suppress
from pathlib import Path

from treesim.common.hashing import digest, sha256
from treesim.config import environment
from treesim.storage.atomic import write_bytes

_REMEMBER_ABOVE_BYTES = 32 << 20


def content_hash(path: Path) -> str:
    """The SHA-256 of a user's file. That of a large one is remembered until the file is touched."""
    status = path.stat()
    if status.st_size < _REMEMBER_ABOVE_BYTES:
        return sha256(path)
    state = [str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    memo = environment.cache() / "hashes" / digest(state)
    with suppress(OSError, ValueError):
        if len(remembered := memo.read_text()) == 64:
            return remembered
    value = sha256(path)
    with suppress(OSError):
        write_bytes(memo, value.encode())
    return value


def folder_hash(folder: Path, pattern: str = "**/*") -> str:
    files = sorted(path for path in folder.glob(pattern) if path.is_file())
    return digest([(path.relative_to(folder).as_posix(), content_hash(path)) for path in files])
