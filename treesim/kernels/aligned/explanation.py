"""The aligned scorer's score, term by term."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treesim.config.registry import PENALTIES
from treesim.config.settings import Settings
from treesim.kernels.aligned.measures import align, aligned_parts, exponents, findings, is_flipped, tree_score
from treesim.kernels.corpus import Pairs
from treesim.kernels.explaining import FRAGMENTS_LISTED, quote, with_words
from treesim.kernels.leaves import Floats
from treesim.results.explanation import Explanation, Fragment, Penalty
from treesim.trees.forest import AGENT, NONE, OBLIQUE, PATIENT, ROLE_NAMES


class Comparison(NamedTuple):
    """One pair's alignment, by the leaves of its first text and of its second."""

    links: list[tuple[int, int]]
    similarity: Floats
    matching: Floats  # the same, with 1 for equal lemmas and values
    blamed: dict[str, tuple[list[int], list[int]]]  # by penalty


def compare(pair: Pairs, settings: Settings) -> Comparison:
    flipped = bool(is_flipped(pair)[0])
    found, tables = align(pair.flipped() if flipped else pair, settings)
    similarity = tables.similarity.reshape(len(found.a.row), len(found.b.row))
    matching = np.where(tables.equal.reshape(similarity.shape), 1.0, similarity)
    links = [(i, j) for i, j in enumerate(found.a.partner.tolist()) if j != NONE]
    blamed = {
        name: (np.flatnonzero(finding.blamed_a).tolist(), np.flatnonzero(finding.blamed_b).tolist())
        for name, finding in findings(found).items()
    }
    if not flipped:
        return Comparison(links, similarity, matching, blamed)
    blamed = {name: (second, first) for name, (first, second) in blamed.items()}
    return Comparison([(j, i) for i, j in links], similarity.T, matching.T, blamed)


def explain_aligned(result: Explanation, pairs: Pairs, settings: Settings) -> Explanation:
    parts, (links, similarity, matching, blamed) = aligned_parts(pairs, settings), compare(pairs, settings)
    weights_a, weights_b = np.array(result.a.weights), np.array(result.b.weights)
    terms = np.outer(weights_a, weights_b) * similarity
    terms *= (1 - settings.best_match) * parts["soft_cosine"][0] / (terms.sum() or 1)
    terms += settings.best_match * (
        _best_matches(matching, weights_a, links) + _best_matches(matching.T, weights_b, [(j, i) for i, j in links]).T
    )
    result = with_words(result, links, matching, terms)

    # The penalties multiply; what they take off together is shared in proportion to their exponents.
    exponent = {name: float(values[0]) for name, values in exponents(parts, settings).items()}
    total, penalties = sum(exponent.values()), []
    for penalty in PENALTIES:
        if exponent[penalty.name]:
            leaves_a, leaves_b = blamed[penalty.name]
            a, b = (quote(*side, ", ") or "nothing" for side in ((result.a, leaves_a), (result.b, leaves_b)))
            amount = float(terms.sum() * np.expm1(-total) * exponent[penalty.name] / total)
            penalties.append(Penalty(penalty.name, penalty.wording.format(a=a, b=b), leaves_a, leaves_b, amount))
    if settings.entailment and (doubt := result.score - float(tree_score(parts, settings)[0])):
        penalties.append(Penalty("entailment", "the doubt that each text follows from the other", [], [], doubt))
    return replace(result, penalties=penalties, fragments=_shared_roles(result, pairs, dict(links)))


def _best_matches(matching: Floats, weights: Floats, links: Sequence[tuple[int, int]]) -> Floats:
    """Each word's best match, credited to its partner where that is one of several equally good."""
    best: NDArray[np.intp] = matching.argmax(axis=1)
    for i, j in links:
        if matching[i, j] == matching[i, best[i]]:
            best[i] = j
    terms = np.zeros_like(matching)
    terms[np.arange(len(best)), best] = weights / (2 * weights.sum()) * matching.max(axis=1)
    return terms


def _shared_roles(result: Explanation, pairs: Pairs, partner: dict[int, int]) -> list[Fragment]:
    """Arguments that keep their verb and role. They add nothing: their merit is to escape a penalty."""
    forest = pairs.a.forest
    x, y = forest.syntax[forest.leaves_of(pairs.left[0])], forest.syntax[forest.leaves_of(pairs.right[0])]
    fragments = []
    for i, j in sorted(partner.items()):
        verb, role = int(x[i]["predicate"]), int(x[i]["role"])
        kept = partner.get(verb) == y[j]["governor"] and verb == x[i]["governor"] and x[i]["slot"] == y[j]["slot"]
        if kept and role in (AGENT, PATIENT, OBLIQUE):
            a, b = result.a.words, result.b.words
            fragments.append(Fragment(ROLE_NAMES[role], f"{a[verb]} → {a[i]}", f"{b[partner[verb]]} → {b[j]}", 0.0))
    return fragments[:FRAGMENTS_LISTED]
