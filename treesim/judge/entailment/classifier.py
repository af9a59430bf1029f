"""A cross-encoder that judges a pair of texts: for entailment, or with a single score."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treesim.config.resources import Resource
from treesim.judge.entailment.windows import passages
from treesim.judge.networks import label_places
from treesim.languages import language_named
from treesim.neural.network import load_network


class Query(NamedTuple):
    premise: str
    hypothesis: str
    at_once: bool  # see `passages`
    language_code: str


def judge_batch(model: Resource, queries: Sequence[Query]) -> list[bytes]:
    """For each premise and hypothesis, the log-odds of entailment and of contradiction.

    A long hypothesis is judged passage by passage, and is as well supported as its weakest.
    """
    network = load_network(model)
    parts = [
        list(passages(premise, hypothesis, language_named(code), network.tokenizer.encode, network.window, at_once))
        for premise, hypothesis, at_once, code in queries
    ]
    outputs = network.run_each([(encoding.ids, encoding.type_ids) for encodings in parts for encoding in encodings])
    odds = log_odds(np.array([logits for (logits,) in outputs], np.float64), *label_places(network.model))
    by_query = np.split(odds, np.cumsum(list(map(len, parts)))[:-1])
    return [np.array([rows[:, 0].min(), rows[:, 1].max()], "<f4").tobytes() for rows in by_query]


def log_odds(logits: NDArray[np.float64], entailment: int, contradiction: int | None) -> NDArray[np.float64]:
    def of(label: int) -> Any:
        others = np.delete(logits, label, axis=1)
        return logits[:, label] - (np.logaddexp.reduce(others, axis=1) if others.size else 0)

    # A model without that label never says that it contradicts, and the less so the more it entails.
    stand_in = -np.maximum(of(entailment), 0)
    return np.column_stack([of(entailment), stand_in if contradiction is None else of(contradiction)])
