"""The phrases of a constituency or dependency tree over the words that are kept."""

from collections.abc import Sequence

from treesim.parsing.parse import Parse, dependents, top_down

Phrase = tuple[str, list[int]]  # a label and child nodes, numbered as in `forest`


def shape(parse: Parse, kept: Sequence[int], tree: str) -> list[Phrase]:
    """Children come before parents, and phrases left empty are dropped."""
    leaf_of = {position: leaf for leaf, position in enumerate(kept)}
    return (_constituency if tree == "constituency" else _dependency)(parse, leaf_of)


def _constituency(parse: Parse, leaf_of: dict[int, int]) -> list[Phrase]:
    phrases: list[Phrase] = []
    unfinished: list[tuple[str, int, list[int]]] = [("", -1, [])]
    upcoming = list(reversed(parse.phrases))
    for position in range(len(parse.words)):
        while upcoming and upcoming[-1][1] == position:
            label, _, end = upcoming.pop()
            unfinished.append((label, end, []))
        if position in leaf_of:
            unfinished[-1][2].append(leaf_of[position])
        while unfinished[-1][1] == position + 1:
            label, _, children = unfinished.pop()
            if children:
                unfinished[-1][2].append(len(leaf_of) + len(phrases))
                phrases.append((label, children))
    return phrases


def _dependency(parse: Parse, leaf_of: dict[int, int]) -> list[Phrase]:
    phrases: list[Phrase] = []
    node_of: dict[int, int] = {}
    below = dependents(parse.heads)
    for word in reversed(top_down(below)):
        members = [(child, node_of[child]) for child in below[word] if child in node_of]
        if word in leaf_of:
            members.append((word, leaf_of[word]))
        if members:
            node_of[word] = len(leaf_of) + len(phrases)
            phrases.append((parse.relations[word], [node for _, node in sorted(members)]))
    roots = [node_of[word] for word in below[-1] if word in node_of]
    return [*phrases, ("ROOT", roots)] if len(roots) > 1 else phrases
