"""Downloads that time out, retry a little, and keep nothing they could not verify."""

import shutil
import tarfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from treesim import environment
from treesim.errors import UnavailableError
from treesim.parallel import progress
from treesim.storage.atomic import new_file
from treesim.storage.hashing import sha256

ATTEMPTS = 3
# A host that gave no answer is left alone for a while: a suite has dozens of files on it.
_SILENT_HOSTS: dict[str, tuple[float, str]] = {}
_RETRY_HOST_AFTER_SECONDS = 60


@dataclass(frozen=True)
class RemoteFile:
    path: str  # within a mirror
    url: str
    sha256: str = ""  # empty where none could be pinned


class _Failure(Exception):
    def __init__(self, reason: str, retry: bool = False) -> None:
        super().__init__(reason)
        self.retry = retry


def download(file: RemoteFile, target: Path) -> None:
    """Fetch `file` to `target`, from the mirror if it has it, or else from its public address."""
    mirror, reasons = environment.mirror(), []
    for source in [f"{mirror.rstrip('/')}/{file.path}", file.url] if mirror else [file.url]:
        for attempt in range(1, ATTEMPTS + 1):
            try:
                with new_file(target) as scratch:
                    _fetch(source, scratch, file.path)
                    if file.sha256 and sha256(scratch) != file.sha256:
                        raise _Failure("wrong checksum; the file is not the pinned one")
                return
            except _Failure as failure:
                if not failure.retry or attempt == ATTEMPTS:
                    reasons.append(f"{urlsplit(source).netloc or source}: {failure}")
                    break
                time.sleep(0.2 * attempt)
    raise UnavailableError(
        f"Cannot get {file.path} ({'; '.join(reasons)}). "
        "Try again online, or point TREESIM_MIRROR at a folder that has it."
    )


def unreachable(url: str, must_exist: bool = True) -> str | None:
    """Why `url` cannot be fetched, or None. For asking before a library that would wait forever."""
    import requests

    host = urlsplit(url).netloc
    if environment.offline():
        return "TREESIM_OFFLINE is set"
    try:
        status = requests.head(url, timeout=min(environment.timeout(), 5), allow_redirects=True).status_code
    except requests.RequestException:
        return f"no connection to {host}"
    return f"{host} answers HTTP {status}" if must_exist and status >= 400 else None


def _fetch(source: str, target: Path, label: str) -> None:
    if not source.startswith(("http://", "https://")):
        path = Path(source.removeprefix("file://")).expanduser()
        if not path.is_file():
            raise _Failure("no such file")
        shutil.copyfile(path, target)
        return
    if environment.offline():
        raise _Failure("not tried, as TREESIM_OFFLINE is set")
    import requests

    host = urlsplit(source).netloc
    until, reason = _SILENT_HOSTS.get(host, (0.0, ""))
    if time.monotonic() < until:
        raise _Failure(reason)
    timeout = environment.timeout()
    try:
        response = requests.get(source, stream=True, timeout=(min(timeout, 5), timeout))
    except requests.RequestException as error:
        reason = "timed out" if isinstance(error, requests.Timeout) else "no connection"
        _SILENT_HOSTS[host] = (time.monotonic() + _RETRY_HOST_AFTER_SECONDS, reason)
        raise _Failure(reason) from error
    size = response.headers.get("Content-Length", "")
    with response, target.open("wb") as file, progress(label, int(size) if size.isdigit() else None, "B") as bar:
        if not response.ok:
            raise _Failure(f"HTTP {response.status_code}", retry=response.status_code >= 500)
        last_heard = time.monotonic()
        try:
            for chunk in response.iter_content(1 << 16):
                if not file.tell() and chunk.lstrip()[:15].lower().startswith((b"<!doctype html", b"<html")):
                    raise _Failure("the server sent an HTML page instead of the file")
                bar.update(file.write(chunk))
                last_heard = time.monotonic()
        except requests.RequestException as error:
            if time.monotonic() - last_heard >= timeout:
                raise _Failure(f"timed out: stalled for {timeout:g} s") from error
            raise _Failure("the transfer was cut short", retry=True) from error


def extract(archive: Path, folder: Path) -> None:
    """Unpack a zip or tar file, refusing members that would land outside `folder`."""
    try:
        if zipfile.is_zipfile(archive):
            with zipfile.ZipFile(archive) as zipped:
                for name in zipped.namelist():
                    _check_member(archive, name, True)
                zipped.extractall(folder)
        else:
            with tarfile.open(archive) as tar:
                for member in tar:
                    _check_member(archive, member.name, member.isfile() or member.isdir())
                tar.extractall(folder, filter="data")
    except (zipfile.BadZipFile, tarfile.TarError, EOFError) as error:
        raise UnavailableError(f"{archive.name} is not a readable archive ({error}).") from error


def _check_member(archive: Path, name: str, is_plain: bool) -> None:
    path = PurePosixPath(name.replace("\\", "/"))
    if not is_plain or path.is_absolute() or ".." in path.parts:
        raise UnavailableError(f"{archive.name} has an unsafe member, {name!r}, and was not unpacked.")
