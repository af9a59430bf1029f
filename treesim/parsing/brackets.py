"""Bracketed trees, as in the Penn Treebank. A leaf may carry a weight: (NN dog:0.7)."""

import re
from dataclasses import dataclass, field

from treesim.errors import InputError
from treesim.parsing.head_rules import dependencies
from treesim.parsing.parse import EMPTY, MAX_DEPTH, Parse, Span, checked, joined
from treesim.parsing.penn_tags import pos_of_tag

_SPACE = re.compile(r"\s*")
_LABEL = re.compile(r"\s*([^\s()]*)")
# Balanced brackets without a space inside cannot be a node, so they belong to the word: Acme(r).
_WORD = re.compile(r"(?:[^\s()]++|\([^\s()]*+\))++")
# A word with a lone bracket, such as :) or (, reaches to the bracket that closes its tag.
_ODD_WORD = re.compile(r"(?:[:;]-?[()]|[()])(?::[\d.]+)?(?=\))")
_WEIGHTED = re.compile(r"(.+):(\d{1,30}\.\d*(?:[eE][-+]?\d{1,2})?|\d{1,30}(?:[eE][-+]?\d{1,2})?)")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


@dataclass
class _Tree:
    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)


def read_trees(text: str, name: str, line: int = 1, weighted: bool = False) -> list[tuple[int, Parse]]:
    """Every tree in `text`, with the line on which it starts."""
    trees, position = [], 0
    while (start := _skip_space(text, position)) < len(text):
        line += text.count("\n", position, start)
        where = f"{name}, line {line}"
        tree, position = _read_tree(text, start, where)
        trees.append((line, _as_parse(tree, weighted, where)))
        line += text.count("\n", start, position)
    return trees


def _skip_space(text: str, position: int) -> int:
    return _SPACE.match(text, position).end()  # type: ignore[union-attr]


def _read_tree(text: str, position: int, where: str) -> tuple[_Tree, int]:
    if text[position] != "(":
        raise InputError(f"{where}: expected a tree, found {text[position : position + 20]!r}. Check the brackets.")
    tree, unfinished = _Tree(), list[int]()
    while (position := _skip_space(text, position)) < len(text):
        if unfinished and (word := _WORD.match(text, position)) and text[position] != "(":
            tree.words.append(word[0])  # a word without a tag of its own
            tree.tags.append("X")
            position = word.end()
        elif text[position] == "(":
            opening = _LABEL.match(text, position + 1)
            assert opening
            label, position = opening[1], opening.end()
            if label and (leaf := _leaf(text, position, label)):
                if label != "-NONE-":
                    tree.words.append(leaf[0])
                    tree.tags.append(label)
                position = leaf[1]
            else:
                unfinished.append(len(tree.spans))
                tree.spans.append((re.sub(r"(?<=.)[-=].*", "", label) or "ROOT", len(tree.words), 0))
                if len(unfinished) > MAX_DEPTH:
                    raise InputError(f"{where}: the tree is more than {MAX_DEPTH:,} levels deep. Split the text.")
        else:
            index = unfinished.pop()
            tree.spans[index] = (*tree.spans[index][:2], len(tree.words))
            position += 1
        if not unfinished:
            return tree, position
    raise InputError(f"{where}: the tree lacks {len(unfinished)} closing brackets. Write a lone bracket as -LRB-.")


def _leaf(text: str, position: int, tag: str) -> tuple[str, int] | None:
    """The word and the position after its closing bracket, if this node is a tag above one word."""
    start = _skip_space(text, position)
    odd = _ODD_WORD.match(text, start)
    if odd and odd[0] == ")" and tag not in ("-RRB-", ")"):
        return None  # an empty phrase
    if start == position or not (word := odd or _WORD.match(text, start)):
        return None
    end = _skip_space(text, word.end())
    return (word[0], end + 1) if text[end : end + 1] == ")" else None


def _as_parse(tree: _Tree, weighted: bool, where: str) -> Parse:
    if not tree.words:
        return EMPTY._replace(weights=[])
    matches = [_WEIGHTED.fullmatch(word) for word in tree.words]
    words, weights = tree.words, None
    # Times such as 5:30 look weighted too, so outside SVM-Light-TK every leaf must be.
    if weighted or (all(matches) and any("." in match[2] for match in matches if match)):
        words = [match[1] if match else word for match, word in zip(matches, words)]
        weights = [float(match[2]) if match else 0.0 for match in matches]
    words = [_ESCAPES.get(word.upper(), word) for word in words]
    spans = [span for span in tree.spans if span[2] > span[1]] or [("ROOT", 0, len(words))]
    text, starts, ends = joined(words)
    pos, lemmas = [pos_of_tag(tag) for tag in tree.tags], [word.lower() for word in words]
    parse = Parse(text, words, lemmas, tree.tags, pos, [], [], starts, ends, spans, weights)
    checked(parse, where)
    heads, relations = dependencies(parse)
    return parse._replace(heads=heads, relations=relations)
