"""Taking a score apart into the terms that the kernel added up."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from treesim.explanation import Explanation, Fragment, Penalty, TreeView, WordPair
from treesim.kernels import aligned, scoring
from treesim.kernels.aligned_scores import aligned_columns, aligned_roots
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.leaves import Floats
from treesim.kernels.tree_scores import wide_terms
from treesim.parsing.parse import Parse
from treesim.settings import PENALTIES, TREE_KERNELS, Settings
from treesim.trees.forest import AGENT, OBLIQUE, PATIENT, ROLE_NAMES
from treesim.trees.shapes import shape

_FRAGMENTS_LISTED = 8
_WORDS_QUOTED = 6
_REASONS = {
    "swap": "changed places",
    "order": "in another order",
    "attachment": "tied to another verb",
    "role": "in another role",
    "negation": "negated in only one text",
}


def explain(corpus: Corpus, parses: Sequence[Parse], s: int, t: int, settings: Settings) -> Explanation:
    pairs = Pairs(corpus, np.array([s]), corpus, np.array([t]))
    score = float(scoring.score(pairs, settings)[0])
    result = Explanation(score, _view(corpus, parses[s], s, settings), _view(corpus, parses[t], t, settings))
    if result.a.words and result.b.words:
        if settings.kernel in TREE_KERNELS:
            result = _tree_kernel(result, pairs, settings)
        elif settings.kernel == "aligned":
            result = _aligned(result, pairs, settings)
        elif settings.kernel == "average":
            result = _average(result, pairs)
        else:
            result = replace(result, fragments=[Fragment("whole text", result.a.text, result.b.text, score)])
    return result


def _view(corpus: Corpus, parse: Parse, tree: int, settings: Settings) -> TreeView:
    leaves = corpus.forest.leaves_of(tree)
    kept = corpus.forest.position[leaves].tolist()
    words, tags = [parse.words[p] for p in kept], [parse.tags[p] for p in kept]
    return TreeView(parse.text, words, tags, corpus.forest.weight[leaves].tolist(), shape(parse, kept, settings.tree))


def _with_words(
    result: Explanation, links: Sequence[tuple[int, int]], similarity: Floats, terms: Floats
) -> Explanation:
    """List the linked word pairs; the terms of all other pairs go to the remainder."""
    words = [
        WordPair(i, j, result.a.words[i], result.b.words[j], float(similarity[i, j]), float(terms[i, j]))
        for i, j in sorted(links)
    ]
    return replace(result, alignment=words, remainder=float(terms.sum()) - sum(word.contribution for word in words))


def _strongest_links(terms: Floats, similarity: Floats) -> list[tuple[int, int]]:
    """The tree kernels and averages align nothing, so the largest terms stand for an alignment."""
    links: dict[int, int] = {}
    taken = set()
    rows, columns = np.nonzero(similarity >= 0.25)
    for k in np.argsort(-terms[rows, columns], kind="stable"):
        if rows[k] not in links and columns[k] not in taken:
            links[int(rows[k])] = int(columns[k])
            taken.add(columns[k])
    return list(links.items())


def _leaf_similarity(pairs: Pairs, settings: Settings) -> Floats:
    forest, (word, vectors) = pairs.a.forest, pairs.a.leaf_columns(settings)
    x, y = forest.leaves_of(pairs.left[0]), forest.leaves_of(pairs.right[0])
    return np.where(word[x, None] == word[y], 1.0, vectors[forest.row[x]] @ vectors[forest.row[y]].T)


def _tree_kernel(result: Explanation, pairs: Pairs, settings: Settings) -> Explanation:
    terms = wide_terms(pairs, 0, settings, (settings.mu, settings.lam))
    similarity = _leaf_similarity(pairs, settings)
    result = _with_words(result, _strongest_links(terms.leaves, similarity), similarity, terms.leaves)
    nodes_a, nodes_b, fragments = _nodes(result.a), _nodes(result.b), []
    for k in np.argsort(-terms.deltas, kind="stable")[:_FRAGMENTS_LISTED]:
        (label, leaves_a), (_, leaves_b) = nodes_a[terms.nodes[k, 0]], nodes_b[terms.nodes[k, 1]]
        if terms.deltas[k] > 0:
            fragments.append(
                Fragment(label, _quote(result.a, leaves_a), _quote(result.b, leaves_b), float(terms.deltas[k]))
            )
    unlisted = float(terms.deltas.sum()) - sum(fragment.contribution for fragment in fragments)
    return replace(result, fragments=fragments, remainder=result.remainder + unlisted)


def _nodes(view: TreeView) -> list[tuple[str, list[int]]]:
    """Each node's label and first few leaves."""
    nodes = [(tag, [leaf]) for leaf, tag in enumerate(view.tags)]
    for label, children in view.phrases:
        nodes.append((label, sorted(leaf for child in children for leaf in nodes[child][1])[: _WORDS_QUOTED + 1]))
    return nodes


def _quote(view: TreeView, leaves: Sequence[int], separator: str = " ") -> str:
    words = [view.words[leaf] for leaf in leaves[:_WORDS_QUOTED]]
    return separator.join(words) + (" …" if len(leaves) > _WORDS_QUOTED else "")


def _average(result: Explanation, pairs: Pairs) -> Explanation:
    forest = pairs.a.forest
    x, y = (pairs.a.vectors[forest.row[forest.leaves_of(tree[0])]].astype(float) for tree in (pairs.left, pairs.right))
    norm = np.linalg.norm(result.a.weights @ x) * np.linalg.norm(result.b.weights @ y)
    if not norm:
        return replace(result, remainder=result.score)
    terms = np.outer(result.a.weights, result.b.weights) * (x @ y.T) / norm
    return _with_words(result, _strongest_links(terms, x @ y.T), x @ y.T, terms)


def _aligned(result: Explanation, pairs: Pairs, settings: Settings) -> Explanation:
    texts, s, t = aligned_columns(pairs.a, settings), pairs.left[0], pairs.right[0]
    roots = aligned_roots(pairs, settings)[0]
    flipped = texts.fingerprint[s] > texts.fingerprint[t]  # the order in which the scorer takes them
    found = aligned.compare(
        texts, t if flipped else s, texts, s if flipped else t, roots[s] * roots[t], settings.min_match
    )
    links = [(j, i) if flipped else (i, j) for i, j in enumerate(found.partner.tolist()) if j >= 0]
    similarity, matching = (matrix.T if flipped else matrix for matrix in (found.similarity, found.matching))
    blamed = (found.blamed_b, found.blamed_a) if flipped else (found.blamed_a, found.blamed_b)

    weights_a, weights_b = np.array(result.a.weights), np.array(result.b.weights)
    terms = np.outer(weights_a, weights_b) * similarity
    terms *= (1 - settings.best_match) * found.parts[aligned.SOFT_COSINE] / (terms.sum() or 1)
    terms += settings.best_match * (
        _best_matches(matching, weights_a, links) + _best_matches(matching.T, weights_b, [(j, i) for i, j in links]).T
    )
    result = _with_words(result, links, matching, terms)

    # The penalties multiply; what they take off together is shared in proportion to their exponents.
    exponents = found.parts[aligned.SEVERITIES :] * settings.penalties
    penalties = []
    for kind in np.flatnonzero(exponents):
        leaves_a, leaves_b = (np.flatnonzero(side[kind]).tolist() for side in blamed)
        name, quoted = PENALTIES[kind], _quote(result.a, leaves_a, ", ")
        contrast = f"{quoted or 'nothing'} against {_quote(result.b, leaves_b, ', ') or 'nothing'}"
        reason = f"{quoted} {_REASONS[name]}" if name in _REASONS else contrast
        amount = terms.sum() * np.expm1(-exponents.sum()) * exponents[kind] / exponents.sum()
        penalties.append(Penalty(name, reason, leaves_a, leaves_b, float(amount)))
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
    return fragments[:_FRAGMENTS_LISTED]
