"""A stored index of 100,000 Quora questions against one of 10,000."""

import tempfile
from pathlib import Path

import numpy as np

import treesim
from benchmarks.harness import medians, quora_questions, report

_SIZES, _QUERIES, _WORDS = (10_000, 100_000), 60, 12


def _timings(small: Path, large: Path, unseen: list[str]) -> None:
    def open_and_search(folder: Path) -> None:
        with treesim.Index(folder) as index:
            index.search(unseen.pop())

    with treesim.Index(small) as few, treesim.Index(large) as many:
        t = medians(
            41,
            query_small=lambda: few.search(unseen.pop()),
            query_large=lambda: many.search(unseen.pop()),
            add_small=lambda: few.add(unseen.pop()),
            add_large=lambda: many.add(unseen.pop()),
            open_small=lambda: treesim.Index(small).close(),
            open_large=lambda: treesim.Index(large).close(),
            first_small=lambda: open_and_search(small),
            first_large=lambda: open_and_search(large),
        )
    for name, what in (
        ("query", "a query"),
        ("add", "an add"),
        ("open", "opening"),
        ("first", "opening and one query"),
    ):
        report(f"{what} at 100,000 entries / at 10,000", t[f"{name}_large"], t[f"{name}_small"], "<= 2")


def _recall(folder: Path, model: str, entries: list[str], queries: list[str]) -> None:
    tenth_best = np.sort(treesim.load(model, cache=False).gram(queries, entries))[:, -10]
    with treesim.Index(folder) as index:
        found = sum(
            hit.score >= least - 1e-5 for query, least in zip(queries, tenth_best) for hit in index.search(query)
        )
    report(f"{model}: hits among the exhaustive top 10 of {len(entries):,}", found, 10 * len(queries), ">= 0.98", "")


def _disk(folder: Path, questions: list[str]) -> None:
    entries = [question for question in questions if len(question.split()) == _WORDS][:3000]
    with treesim.Index(folder) as index:
        index.add(entries)
    size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    report(f"default: kB on disk / entries of {_WORDS} words", size / 1000, len(entries), "<= 6", "")
    _recall(folder, "default", entries, questions[-_QUERIES:])


def main() -> None:
    questions = quora_questions()
    with tempfile.TemporaryDirectory() as home:
        small, large = (Path(home, str(size)) for size in _SIZES)
        for folder, size in zip((small, large), _SIZES):
            with treesim.Index(folder, "fast") as index:
                index.add(questions[:size])
        _recall(large, "fast", questions[: _SIZES[1]], questions[-_QUERIES:])
        _timings(small, large, questions[_SIZES[1] :])
        _disk(Path(home, "default"), questions)
