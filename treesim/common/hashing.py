"""Content hashes, from which cache keys are made."""

import hashlib
import json
from pathlib import Path


def digest(value: object) -> str:
    """A short key for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
