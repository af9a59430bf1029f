"""Every pair of near-duplicates. Identical texts are scored once, and their pairs are made as they are read."""

from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import combinations, groupby, product
from math import comb
from typing import NamedTuple

from treesim.analysis.corpora import Corpora
from treesim.errors import InputError
from treesim.jobs.routing import corpus_tools
from treesim.jobs.score import in_own_language, scorer
from treesim.jobs.search.retrieval import Duplicate, near_duplicates
from treesim.parsing.parse import Text, distinct, plain


class Duplicates(NamedTuple):
    total: int
    rows: Iterator[Duplicate]  # most similar first


def check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise InputError(f"threshold must be from 0 to 1, not {threshold}.")


def every_duplicate(corpora: Corpora, texts: Sequence[Text], threshold: float) -> Duplicates:
    check_threshold(threshold)
    unique, places = distinct(texts)
    copies: list[list[int]] = [[] for _ in unique]
    for position, place in enumerate(places):
        copies[place].append(position)
    found = [Duplicate(k, k, 1.0) for k, text in enumerate(unique) if len(copies[k]) > 1 and plain(text)]
    if len(unique) > 1:
        tools = corpus_tools(corpora.tools, unique)
        corpus, score = corpora.of_toolkit(tools).kept(unique), scorer(tools, tools.settings, unique, unique)
        near = near_duplicates(corpus, tools.settings, threshold, score)
        scores = in_own_language(tools, unique, near)
        found += [pair._replace(score=value) for pair, value in zip(near, scores) if value >= threshold - 1e-9]

    def pairs(first: int, second: int, score: float) -> Iterator[Duplicate]:
        positions = combinations(copies[first], 2) if first == second else product(copies[first], copies[second])
        return (Duplicate(min(pair), max(pair), score) for pair in positions)

    total = sum(comb(len(copies[a]), 2) if a == b else len(copies[a]) * len(copies[b]) for a, b, _ in found)
    ties = groupby(sorted(found, key=lambda duplicate: -duplicate.score), key=lambda duplicate: duplicate.score)
    return Duplicates(total, (row for _, tied in ties for row in merge(*(pairs(*duplicate) for duplicate in tied))))
