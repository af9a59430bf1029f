"""Files and folders that appear whole or not at all.

Work goes on under a hidden sibling name that says which process owns it. So nothing needs a lock,
and whatever a killed process left behind is removed by the next one.
"""

import errno
import os
import secrets
import shutil
import socket
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_PREFIX = ".tmp-"


def _host() -> str:
    return f"{zlib.crc32(socket.gethostname().encode()):08x}"


def scratch_name() -> str:
    return f"{_PREFIX}{_host()}-{os.getpid()}-{secrets.token_hex(4)}"


def _is_abandoned(path: Path) -> bool:
    import psutil

    host, pid, *_ = [*path.name.removeprefix(_PREFIX).split("-"), ""]
    if host != _host() or not pid.isdigit():
        return False
    try:
        return bool(psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


def scratch_in(folder: Path) -> list[Path]:
    return list(folder.glob(f"{_PREFIX}*"))


def in_progress(folder: Path) -> list[Path]:
    return [path for path in scratch_in(folder) if not _is_abandoned(path)]


def sweep(folder: Path) -> None:
    """Remove the unfinished work of dead processes."""
    for path in scratch_in(folder):
        if _is_abandoned(path):
            remove(path)


@contextmanager
def scratch_beside(target: Path) -> Iterator[Path]:
    """An unused path next to `target`, gone afterwards. I/O errors name `target`, which the user knows."""
    target.parent.mkdir(parents=True, exist_ok=True)
    sweep(target.parent)
    scratch = target.parent / (scratch_name() + target.suffix)
    try:
        yield scratch
    except OSError as error:
        if error.errno and (not error.filename or scratch.name in str(error.filename)):
            raise OSError(error.errno, os.strerror(error.errno), str(target)) from error
        raise
    finally:
        remove(scratch)


@contextmanager
def new_file(target: Path) -> Iterator[Path]:
    """A file that is replaced keeps its mode, and a link goes on pointing at it."""
    if target.is_char_device() or target.is_fifo():  # such as /dev/stdout
        yield target
        return
    target = target.resolve() if target.is_symlink() else target
    with scratch_beside(target) as scratch:
        if target.is_file():
            scratch.touch(0o600)
        yield scratch
        if target.is_file():
            shutil.copymode(target, scratch)
        scratch.replace(target)


@contextmanager
def new_folder(target: Path, keep_existing: Callable[[], bool] = lambda: False) -> Iterator[Path]:
    """Fill the yielded folder, and it becomes `target`, unless a rival's is there and worth keeping."""
    with scratch_beside(target) as scratch, ExitStack() as replaced:
        scratch.mkdir()
        yield scratch
        while True:
            try:
                scratch.rename(target)
                return
            except OSError as error:
                if error.errno not in (errno.ENOTEMPTY, errno.EEXIST, errno.ENOTDIR):
                    raise
            if keep_existing():
                return
            # The old folder is deleted only once the new one stands in its place.
            with suppress(FileNotFoundError):
                target.rename(replaced.enter_context(scratch_beside(target)))


def write_bytes(target: Path, data: bytes) -> None:
    with new_file(target) as scratch:
        scratch.write_bytes(data)


def size(path: Path) -> int:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())
