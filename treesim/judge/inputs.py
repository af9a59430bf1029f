"""A pair of texts as the judge's network reads it, in training and in use."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from rapidfuzz.distance import Indel

from treesim.neural.adapter import FLAGS_PER_TASK, FLAGS_PER_TEXT, IN_PLACE, MOVED, NEW, TASKS

_WORDS_KEPT = 1 << 14
Place = tuple[int, int]  # 0 for `a` or 1 for `b`, and a word of that text's `split()`


class Input(NamedTuple):
    ids: list[int]
    flags: list[int]
    places: list[Place | None]  # of each token; the special ones have none
    is_turned: bool  # whether `b` stands first


class _Tokens(NamedTuple):
    ids: list[int]
    words: list[int]
    folded: list[str]  # each token's whole word, without its case


class PairEncoder:
    def __init__(self, tokenizer: Any) -> None:
        self._start, self._separator = tokenizer.encode("").ids
        self._pieces = lru_cache(_WORDS_KEPT)(lambda word: tokenizer.encode(word, add_special_tokens=False).ids)

    def length(self, *texts: str) -> int:
        return 1 + sum(1 + sum(map(len, map(self._pieces, text.split()))) for text in texts)

    def encode(self, task: str, a: str, b: str) -> Input:
        """For `same` the shorter text goes first, so the answer cannot depend on the order of the arguments."""
        first, second = self._tokens(a), self._tokens(b)
        is_turned = task == "same" and (len(first.ids), first) > (len(second.ids), second)
        if is_turned:
            first, second = second, first
        blocks = Indel.opcodes(first.ids, second.ids).as_matching_blocks()
        flag = TASKS.index(task) * FLAGS_PER_TASK
        encoded = Input([self._start], [flag], [None], is_turned)
        for side, (tokens, other) in enumerate([(first, second), (second, first)]):
            in_place = [(block.b if side else block.a) + step for block in blocks for step in range(block.size)]
            encoded.ids.extend([*tokens.ids, self._separator])
            states = [*_states(tokens, other, in_place), IN_PLACE]
            encoded.flags.extend(flag + side * FLAGS_PER_TEXT + state for state in states)
            encoded.places.extend([*((side ^ is_turned, word) for word in tokens.words), None])
        return encoded

    def _tokens(self, text: str) -> _Tokens:
        tokens = _Tokens([], [], [])
        for number, word in enumerate(text.split()):
            pieces = self._pieces(word)
            tokens.ids.extend(pieces)
            tokens.words.extend([number] * len(pieces))
            tokens.folded.extend([word.casefold()] * len(pieces))
        return tokens


def may_be_at_fault(task: str, place: Place | None, flag: int) -> bool:
    """An edited token may; and any of a claim, which can be made of its evidence's own words."""
    if task == "supported":
        return place is not None and place[0] == 1
    return flag % FLAGS_PER_TEXT != IN_PLACE


def _states(tokens: _Tokens, other: _Tokens, in_place: Sequence[int]) -> list[int]:
    pieces, words = set(other.ids), set(other.folded)
    states = [MOVED if piece in pieces or word in words else NEW for piece, word in zip(tokens.ids, tokens.folded)]
    for token in in_place:
        states[token] = IN_PLACE
    return states
