"""Everyday synonyms, which vectors cannot tell from near neighbours. The list is model-written, a sense a line."""

from collections import defaultdict
from functools import cache
from pathlib import Path


@cache
def _senses() -> dict[str, frozenset[int]]:
    senses = defaultdict(set)
    for sense, line in enumerate(Path(__file__).with_name("synonyms.txt").read_text("utf-8").splitlines()):
        for phrase in line.split(", "):
            senses[phrase].add(sense)
    return {phrase: frozenset(lines) for phrase, lines in senses.items()}


def senses_of(phrase: str) -> frozenset[int]:
    return _senses().get(phrase, frozenset())
