"""Folders that can tell whether they are whole, and JSON files that carry a format version."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from treesim.common.hashing import sha256
from treesim.errors import InputError
from treesim.storage.atomic import new_folder, write_bytes

FORMAT_VERSION = 1
MANIFEST = "manifest.json"


@contextmanager
def sealed_folder(target: Path, recipe: Mapping[str, Any]) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Yield a folder to fill and a dictionary of facts to record; seal both with a manifest."""
    started, facts = time.perf_counter(), dict[str, Any]()
    with new_folder(target, keep_existing=lambda: is_whole(target)) as folder:
        yield folder, facts
        files = {}
        for path in sorted(folder.rglob("*")):
            if path.is_file():
                status = path.stat()
                entry = {"sha256": sha256(path), "bytes": status.st_size, "mtime_ns": status.st_mtime_ns}
                files[path.relative_to(folder).as_posix()] = entry
        seconds = round(time.perf_counter() - started, 4)
        manifest = {"format_version": FORMAT_VERSION, "recipe": recipe, "files": files, "facts": facts}
        (folder / MANIFEST).write_text(json.dumps({**manifest, "seconds": seconds}))


def read_manifest(folder: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
    return manifest


def is_whole(folder: Path) -> bool:
    """Like git, trust a file whose size and time are as recorded, and hash one that was touched."""
    try:
        manifest = read_manifest(folder)
        for name, entry in manifest["files"].items():
            status = (folder / name).stat()
            if status.st_size != entry["bytes"]:
                return False
            if status.st_mtime_ns != entry["mtime_ns"] and sha256(folder / name) != entry["sha256"]:
                return False
        return bool(manifest["format_version"] == FORMAT_VERSION)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return False


def write_versioned(path: Path, content: Mapping[str, Any], indent: int | None = 1) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, **content}, indent=indent, allow_nan=False)
    write_bytes(path, text.encode() + b"\n")


def read_versioned(path: Path, what: str) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
        newer = content["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged or is not {what}. Restore it or delete it.") from error
    if newer:
        raise InputError(f"{path} has format version {content['format_version']}. Upgrade treesim to open it.")
    return content
