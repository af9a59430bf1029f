"""Stored questions with queries as people type them, for measuring `lookup`."""

import csv
import json
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import treesim_configs
from treesim.storage.decoding import read_text, split_lines


class QuerySet(NamedTuple):
    """One namespace of an index. Answers are known by numbers."""

    stored: list[str]
    answers: list[int]  # of each stored question
    queries: list[str]
    wanted: list[int | None]  # for each query the answer that serves it, if one does


def files_of(entry: Mapping[str, Any]) -> list[Path]:
    """Those that come with treesim."""
    return [Path(treesim_configs.__file__).with_name(name) for name in entry.get("shipped", [])]


def read_query_sets(entry: Mapping[str, Any], downloads: Sequence[Path]) -> list[QuerySet]:
    (file,) = *files_of(entry), *downloads
    if entry["format"] == "intents":
        return [_of_intents(read_text(file), entry)]
    return [_of_record(json.loads(line)) for line in split_lines(read_text(file)) if line.strip()]


def _of_record(record: Mapping[str, Any]) -> QuerySet:
    stored, queries = record["stored"], record["queries"]
    return QuerySet(stored, list(range(len(stored))), [q["text"] for q in queries], [q["answer"] for q in queries])


def _of_intents(content: str, entry: Mapping[str, Any]) -> QuerySet:
    """Of every other intent, a few questions are stored. The queries are a sample of their other questions."""
    by_intent, chance = defaultdict(list), random.Random(0)
    for row in csv.DictReader(content.splitlines(keepends=True)):
        by_intent[row["category"]].append(" ".join(row["text"].split()))
    stored, others = list[tuple[str, int]](), list[tuple[str, int]]()
    for answer, intent in enumerate(sorted(by_intent)[entry["half"] :: 2]):
        questions = [(text, answer) for text in dict.fromkeys(by_intent[intent])]
        chance.shuffle(questions)
        stored += questions[: entry["stored"]]
        others += questions[entry["stored"] :]
    queries = chance.sample(others, entry["sample"])
    return QuerySet([t for t, _ in stored], [a for _, a in stored], [t for t, _ in queries], [a for _, a in queries])
