"""What speaks for and against two texts meaning the same.

Each measure is signed so that more is more alike, and no weight is negative. Otherwise a fit would learn from
adversarial data that the more similar text is the wrong one.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from treesim.kernels.aligned.links import aligned_texts
from treesim.kernels.aligned.parts import aligned_parts, exponents, shared_content
from treesim.kernels.corpus import Pairs
from treesim.kernels.judged import sigmoid
from treesim.kernels.leaves import Floats
from treesim.kernels.shard import Shard
from treesim.meaning.comparison import AlignedPair, Edit
from treesim.meaning.evidence import IS_CLOSE, SETTLED, Evidence, Finding, apply_rules
from treesim.parsing.reading import Reading
from treesim.settings import Settings

_TYPICALLY_SHARED = 0.8
_TYPICALLY_STRAY = 0.5
_UNRELATED_BELOW = 0.3
_LONG_FROM_WORDS = 11
_OPEN_CLASSES = ("NOUN", "PROPN", "NUM", "ADJ", "VERB", "X")
_STRUCTURAL = ("swap", "order", "attachment", "role")


def compare(shard: Shard, readings: Sequence[Reading], job: str, settings: Settings, jobs: int) -> list[Evidence]:
    pairs = shard.pairs()
    assert pairs.judged is not None
    comparisons = [
        AlignedPair(readings[s], readings[t], aligned, odds, settings)
        for (s, t), aligned, odds in zip(shard.places.tolist(), aligned_texts(pairs, settings), pairs.judged)
    ]
    # Words are paired greedily, so a verdict is symmetric only if each pair is read in one order.
    ordered = [pair.turned() if pair.a.text > pair.b.text else pair for pair in comparisons]
    columns = _measures(pairs, ordered, settings, jobs)
    rows = zip(*(column.tolist() for column in columns.values()))
    cases = []
    for row, given, read in zip(rows, comparisons, ordered):
        findings = apply_rules(read, job, settings)
        if read is not given:
            findings = [Finding(rule, Edit(edit.b, edit.a)) for rule, edit in findings]
        cases.append(Evidence(dict(zip(columns, row)), findings, given))
    return cases


def _measures(pairs: Pairs, comparisons: Sequence[AlignedPair], settings: Settings, jobs: int) -> dict[str, Floats]:
    assert pairs.judged is not None
    parts = aligned_parts(pairs, settings, jobs)
    entailment, contradiction = pairs.judged[:, :, 0], pairs.judged[:, :, 1].mean(axis=1)
    shared, penalties = shared_content(parts, settings) - _TYPICALLY_SHARED, exponents(parts, settings)
    words = (pairs.a.sizes(pairs.left) + pairs.b.sizes(pairs.right)) / 2
    long = sigmoid(4 * np.log((words + 1) / (_LONG_FROM_WORDS + 1)))
    question = np.array([pair.a.is_question and pair.b.is_question for pair in comparisons], float)
    identical = np.array([pair.a.text == pair.b.text for pair in comparisons])
    edits = np.array([pair.content.total for pair in comparisons])
    few_edits, weaker_way = 1 / (1 + edits / 2), entailment.min(axis=1)
    structure = -np.sum([penalties[name] for name in _STRUCTURAL], axis=0)
    return {
        "shared": shared,
        "shared_if_long": shared * long,
        "shared_if_question": shared * question,
        "topic_if_short_question": _topic(pairs, shared, settings) * question * (1 - long),
        "topic_if_translation": _topic(pairs, shared, settings) * [pair.is_translation for pair in comparisons],
        "stray_word_if_translation": np.array(list(map(_stray_word, comparisons))),
        "one_sided": -np.log1p(list(map(_one_sided, comparisons))) * long,
        "structure": structure,
        "structure_if_verbatim": structure * parts["verbatim"] ** 4,
        "structure_if_verbatim_and_long": structure * parts["verbatim"] ** 4 * long,
        "reordered_if_long": -np.log1p(list(map(_turns_back, comparisons))) * long,
        "converse": np.array([pair.converse is not None for pair in comparisons], float),
        "entailment": entailment.mean(axis=1),
        "weaker_way": weaker_way * (1 - question),
        "weaker_way_if_few_edits": weaker_way * (1 - question) * few_edits,
        "weaker_way_if_reworded": weaker_way * (1 - parts["verbatim"]),
        "contradiction": -contradiction,
        "contradiction_if_question": -contradiction * question,
        # The rest have no weight.
        SETTLED: np.where(pairs.have_words(), np.where(identical, np.inf, np.nan), -np.inf),
        IS_CLOSE: np.array([pair.is_close for pair in comparisons], float),
        "edited_places": np.array([pair.edited_places for pair in comparisons], float),
        "is_question": question,
        "a_entails": entailment[:, 0],
        "b_entails": entailment[:, 1],
        # Entailment models call texts contradictory that are merely about different things.
        "related": (shared + _TYPICALLY_SHARED > _UNRELATED_BELOW).astype(float),
        "is_long": np.array([pair.is_long for pair in comparisons], float),
    }


def _topic(pairs: Pairs, shared: Floats, settings: Settings) -> Floats:
    """The encoder's own cosine, where there is an encoder."""
    if settings.vectors != "contextual":
        return shared
    cosine: Floats = (pairs.a.sentences[pairs.left] * pairs.b.sentences[pairs.right]).sum(axis=1, dtype=float)
    return cosine - _TYPICALLY_SHARED


def _turns_back(pair: AlignedPair) -> int:
    """How often one text goes back to an earlier word of the other. It needs no parse, so a poor one does no harm."""
    places = [link.b for link in sorted(pair.links) if pair.a.parse.pos[link.a] in _OPEN_CLASSES]
    return 0 if pair.is_translation else sum(first > second for first, second in pairwise(places))


def _stray_word(pair: AlignedPair) -> float:
    """How alike the word that is worst translated is to anything in the other text."""
    closest = [value for text in pair.aligned for value in text.closest.values()] if pair.is_translation else []
    return min(closest, default=_TYPICALLY_STRAY) - _TYPICALLY_STRAY


def _one_sided(pair: AlignedPair) -> float:
    """How much more of one text is new than of the other: most changes of content add something."""
    new_a, new_b = (
        sum(1 - text.closest.get(word, 1.0) for word in words)
        for text, words in zip(pair.aligned, (pair.content.open_a, pair.content.open_b))
    )
    return abs(new_a - new_b)
