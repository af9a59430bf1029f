"""Analysed search corpora in the user's cache: private, and the least recently used go when they grow too large."""

import os
from contextlib import suppress

from treesim.config import environment
from treesim.storage.arrays import load_arrays, save_arrays
from treesim.storage.atomic import remove
from treesim.storage.manifest import is_whole, sealed_folder
from treesim.trees.forest import Forest
from treesim.vectors.embedding import Embedding


def load(key: str) -> tuple[Forest, Embedding] | None:
    folder = environment.kept_corpora() / key
    if not is_whole(folder):
        return None
    with suppress(OSError):
        os.utime(folder)
    return load_arrays(folder / "forest.npz", Forest), load_arrays(folder / "vectors.npz", Embedding)


def keep(key: str, forest: Forest, embedding: Embedding) -> None:
    root = environment.kept_corpora()
    with suppress(OSError):
        root.mkdir(parents=True, exist_ok=True)
        root.chmod(0o700)
        with sealed_folder(root / key, {"texts": forest.size}) as (scratch, _):
            save_arrays(scratch / "forest.npz", forest)
            save_arrays(scratch / "vectors.npz", embedding)
        size = 0
        for folder in sorted(root.glob("[!.]*"), key=lambda folder: -folder.stat().st_mtime):
            size += sum(file.stat().st_size for file in folder.iterdir())
            if size > environment.cache_limit() and folder.name != key:
                remove(folder)
