"""Named tuples of arrays on disk, without pickle."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


def save_arrays(path: Path, arrays: Any) -> None:
    np.savez(path, **arrays._asdict())


def load_arrays(path: Path, kind: Callable[..., T]) -> T:
    with np.load(path, allow_pickle=False) as stored:
        return kind(**stored)
