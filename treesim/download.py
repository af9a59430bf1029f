"""Downloads that time out, retry a little, and keep nothing they could not verify."""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from treesim.common.hashing import sha256
from treesim.common.notices import progress
from treesim.config import environment
from treesim.errors import UnavailableError
from treesim.storage.atomic import new_file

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
    """Why one source did not give the file."""


class _PassingFailure(_Failure):
    """One that is worth another try."""


def download(file: RemoteFile, target: Path) -> None:
    """Fetch `file` to `target`, from the mirror if it has it, or else from its public address."""
    from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

    retrying = Retrying(
        retry=retry_if_exception_type(_PassingFailure),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(0.2),
        reraise=True,
    )
    mirror, reasons = environment.mirror(), []
    for source in [f"{mirror.rstrip('/')}/{file.path}", file.url] if mirror else [file.url]:
        try:
            return retrying(_fetch_checked, file, source, target)
        except _Failure as failure:
            reasons.append(f"{urlsplit(source).netloc or source}: {failure}")
    raise UnavailableError(
        f"Cannot get {file.path} ({'; '.join(reasons)}). "
        "Try again online, or point TREESIM_MIRROR at a folder that has it."
    )


def _fetch_checked(file: RemoteFile, source: str, target: Path) -> None:
    with new_file(target) as scratch:
        _fetch(source, scratch, file.path)
        if file.sha256 and sha256(scratch) != file.sha256:
            raise _Failure("wrong checksum; the file is not the pinned one")


def unreachable(url: str, must_exist: bool = True) -> str | None:
    """Why `url` cannot be fetched, or None. For asking before a library that would wait forever."""
    import requests

    host = urlsplit(url).netloc
    if environment.offline():
        return "TREESIM_OFFLINE is set"
    try:
        timeout, trusted = min(environment.timeout(), 5), environment.certificates() or True
        status = requests.head(url, timeout=timeout, allow_redirects=True, verify=trusted).status_code
    except OSError as error:
        return _distrust(error) or f"no connection to {host}"
    return f"{host} answers HTTP {status}" if must_exist and status >= 400 else None


def _distrust(error: OSError) -> str:
    """What is wrong with the certificates, if anything."""
    import requests

    if isinstance(error, requests.exceptions.SSLError):
        return "its certificate is not trusted; behind a proxy, set SSL_CERT_FILE to the proxy's certificate"
    return "" if isinstance(error, requests.RequestException) else str(error)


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
    timeout, trusted = environment.timeout(), environment.certificates() or True
    try:
        response = requests.get(source, stream=True, timeout=(min(timeout, 5), timeout), verify=trusted)
    except OSError as error:
        if reason := _distrust(error):
            raise _Failure(reason) from error
        reason = "timed out" if isinstance(error, requests.Timeout) else "no connection"
        _SILENT_HOSTS[host] = (time.monotonic() + _RETRY_HOST_AFTER_SECONDS, reason)
        raise _Failure(reason) from error
    size = response.headers.get("Content-Length", "")
    with response, target.open("wb") as file, progress(label, int(size) if size.isdigit() else None, "B") as bar:
        if not response.ok:
            raise (_PassingFailure if response.status_code >= 500 else _Failure)(f"HTTP {response.status_code}")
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
            raise _PassingFailure("the transfer was cut short") from error
