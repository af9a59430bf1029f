"""How much of the exhaustive top 10 a search finds, over the distinct sentences of sts19."""

import random

import treesim
from benchmarks.harness import pairs_of, report

_QUERIES = 300


def main() -> None:
    a, b = pairs_of("sts19")
    corpus, model = list(dict.fromkeys(a + b)), treesim.load("fast", parser="spacy")
    queries = random.Random(0).sample(corpus, _QUERIES)
    found, exhaustive = model.search(queries, corpus), model.search(queries, corpus, candidates=len(corpus))
    shared = sum(len({hit.position for hit in x} & {hit.position for hit in y}) for x, y in zip(found, exhaustive))
    report(f"search: hits among the exhaustive top 10 of {len(corpus):,} texts", shared, 10 * _QUERIES, ">= 0.95", "")
