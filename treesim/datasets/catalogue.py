"""The benchmark data sets of configs/datasets.toml, and the names that users give for data."""

import fnmatch
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from treesim.config.dataset import Dataset, ReadOptions
from treesim.config.identities import content_hash
from treesim.download import RemoteFile
from treesim.errors import InputError, unknown
from treesim_configs import shipped

WIKIPEDIA_COUNTS = "frequencies/enwiki_vocab_min200.txt"


def names() -> list[str]:
    return list(shipped("datasets")["datasets"])


def suites() -> list[str]:
    return list(shipped("datasets")["suites"])


def entry(name: str) -> dict[str, Any]:
    listed = shipped("datasets")["datasets"][name]
    return {**shipped("datasets")["collections"][listed["collection"]], **listed}


def query_sets() -> dict[str, dict[str, Any]]:
    """Those on which `lookup` is evaluated. They hold no pairs, and so stand apart from the others."""
    return dict(shipped("datasets")["query_sets"])


def query_sets_named(name: str) -> list[str]:
    """By its own name, its suite's, or that of a collection, which stands for its test set."""
    return [
        each for each, listed in query_sets().items() if name in (listed["suite"], each, each.removesuffix("-test"))
    ]


def remote_file(path: str) -> RemoteFile:
    return RemoteFile(path, **shipped("datasets")["files"][path])


@cache
def members(name: str) -> tuple[str, ...]:
    """The data sets that a suite, a pattern or a name stands for."""
    if name not in suites():
        return tuple(candidate for candidate in names() if fnmatch.fnmatchcase(candidate, name))
    return tuple(member for part in shipped("datasets")["suites"][name] for member in members(part))


def select(requested: Iterable[str], options: ReadOptions) -> list[Dataset]:
    """Resolve names, suites and paths. Files that share a name are told apart by their folders."""
    datasets: list[Dataset] = []
    for name in requested:
        path = Path(name).expanduser()
        if members(name):
            datasets += map(Dataset, members(name))
        elif path.is_file():
            datasets.append(user_file(path, options))
        elif path.suffix or path.is_dir() or "/" in name:
            raise InputError(f"{name}: {'a folder; name the files in it' if path.is_dir() else 'no such file'}.")
        else:
            raise unknown("data set", name, [*suites(), *names(), "or a file's path"])
    return distinctly_named(list(dict.fromkeys(datasets)))


def distinctly_named(datasets: Sequence[Dataset]) -> list[Dataset]:
    taken = [*names(), *suites(), *(dataset.name for dataset in datasets if dataset.path)]
    return [
        replace(dataset, name=dataset.path) if dataset.path and taken.count(dataset.name) > 1 else dataset
        for dataset in datasets
    ]


def user_file(path: Path, options: ReadOptions, is_corpus: bool = False) -> Dataset:
    files = [path] if is_corpus else [path, *filter(None, [gold_file(path, options)])]
    for file in files:
        if not file.is_file():
            raise InputError(f"{file}: no such file.")
    return Dataset(path.name, str(path.absolute()), " ".join(map(content_hash, files)), options, is_corpus)


def gold_file(path: Path, options: ReadOptions) -> Path | None:
    """The parallel file of gold scores: the one named, or SemEval's *.gs.* beside a *.input.* file."""
    if options.gold_file:
        return Path(options.gold_file).expanduser()
    sibling = path.with_name(path.name.replace(".input.", ".gs."))
    return sibling if sibling != path and sibling.is_file() else None
