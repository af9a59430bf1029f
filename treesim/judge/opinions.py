"""What a judge's network makes of pairs of texts."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from treesim.config.resources import Resource
from treesim.judge.inputs import PairEncoder, may_be_at_fault
from treesim.judge.parts import TextPair, parts_of
from treesim.languages import language_named
from treesim.neural.adapter import RELATIONS, TASKS
from treesim.neural.network import Network, load_network

_TURNED = {"adds": "omits", "omits": "adds"}
_encoder_of = lru_cache(maxsize=8)(PairEncoder)


class Question(NamedTuple):
    a: str  # for `serves`, the query
    b: str
    task: str
    language_code: str


class Opinion(NamedTuple):
    odds: float  # of a yes, as their logarithm
    relation: str  # what `b` does to `a`, if the answer is no
    # For the edited words of `a` and of `b`, as spaces cut them, the log-odds that each is at fault.
    faults: tuple[dict[str, float], dict[str, float]] = ({}, {})

    def turned(self) -> "Opinion":
        return Opinion(self.odds, _TURNED.get(self.relation, self.relation), (self.faults[1], self.faults[0]))


def judge_batch(model: Resource, questions: Sequence[Question]) -> list[bytes]:
    return list(map(msgspec.json.encode, opinions_of(load_network(model), questions)))


def opinions_of(network: Network, questions: Sequence[Question]) -> list[Opinion]:
    """A long pair is judged part by part, and is as alike as its weakest part."""
    encoder = _encoder_of(network.tokenizer)
    parts = [
        (row, task, part)
        for row, (a, b, task, code) in enumerate(questions)
        for part in parts_of((a, b), language_named(code), encoder.length, network.window, is_whole=task != "same")
    ]
    inputs = [encoder.encode(task, *part) for _, task, part in parts]
    outputs = network.run_each([(encoded.ids, encoded.flags) for encoded in inputs])
    by_question: list[list[Opinion]] = [[] for _ in questions]
    for (row, task, part), encoded, (odds, token_faults) in zip(parts, inputs, outputs):
        relation = RELATIONS[int(np.argmax(odds[len(TASKS) :]))]
        edited = (
            (place, float(fault))
            for place, flag, fault in zip(encoded.places, encoded.flags, token_faults)
            if place and may_be_at_fault(task, place, flag)
        )
        relation = _TURNED.get(relation, relation) if encoded.is_turned else relation
        by_question[row].append(Opinion(float(odds[TASKS.index(task)]), relation, _by_word(part, list(edited))))
    return list(map(_weakest, by_question))


def _by_word(texts: TextPair, faults: list[tuple[tuple[int, int], float]]) -> tuple[dict[str, float], dict[str, float]]:
    """A word is as faulty as its worst token."""
    words, found = [text.split() for text in texts], (dict[str, float](), dict[str, float]())
    for (side, word), fault in sorted(faults, key=lambda item: item[1]):
        found[side][words[side][word]] = round(fault, 3)
    return found


def _weakest(opinions: list[Opinion]) -> Opinion:
    best_first = sorted(opinions, key=lambda opinion: -opinion.odds)
    a, b = ({word: fault for each in best_first for word, fault in each.faults[side].items()} for side in (0, 1))
    return best_first[-1]._replace(faults=(a, b))
