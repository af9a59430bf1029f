"""`lookup` as a cache of Quora questions, against a threshold on `encoder` that finds as many duplicates.

The first question of each pair is stored and the second asked. Quora has labelled only those pairs, so a hit on any
other entry is counted apart: it may be right.
"""

import tempfile
from collections.abc import Sequence

import numpy as np

import treesim
from benchmarks.harness import labelled_pairs, report
from treesim.parsing.parse import plain


def main(suite: str = "qqp-test") -> None:
    pairs = [(plain(pair.a), plain(pair.b), pair.gold) for pair in labelled_pairs(suite)]
    stored, asked = list(dict.fromkeys(a for a, _, _ in pairs)), [b for _, b, _ in pairs]
    labels = {frozenset((a, b)): gold for a, b, gold in pairs}

    def outcomes(hits: Sequence[str | None]) -> list[str]:
        found = (
            hit and (1 if hit == query else labels.get(frozenset((hit, query)), -1)) for hit, query in zip(hits, asked)
        )
        return [{1: "right", 0: "wrong", -1: "unlabelled"}.get(label, "none") for label in found]  # type: ignore[arg-type]

    with tempfile.TemporaryDirectory() as folder, treesim.Index(folder) as index:
        index.add(stored)
        ours = outcomes([hit.text if (hit := index.lookup(query)) else None for query in asked])
    cosines = treesim.load("encoder").gram(asked, stored)
    nearest = outcomes([stored[column] for column in cosines.argmax(axis=1)])
    ranked = [nearest[row] for row in np.argsort(-cosines.max(axis=1))]
    theirs = ranked[
        : [place for place, outcome in enumerate(ranked) if outcome == "right"][ours.count("right") - 1] + 1
    ]
    report("lookup: right hits / labelled duplicates", ours.count("right"), sum(gold for *_, gold in pairs), "", "")
    report(
        "hits labelled different / the encoder's at that recall",
        ours.count("wrong"),
        theirs.count("wrong"),
        "<= 0.5",
        "",
    )
    others = (side.count("wrong") + side.count("unlabelled") for side in (ours, theirs))
    report("the same with the unlabelled hits as false", next(others), next(others), "<= 0.667", "")
