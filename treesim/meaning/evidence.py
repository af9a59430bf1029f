"""What speaks for and against two texts meaning the same, and the probability that it adds up to.

Each piece is signed so that more is more alike, and no weight is negative. Otherwise a fit would learn from
adversarial data that the more similar text is the wrong one.
"""

from collections.abc import Sequence

import numpy as np

from treesim.kernels.aligned.parts import aligned_parts, exponents, shared_content
from treesim.kernels.corpus import Pairs
from treesim.kernels.judged import sigmoid
from treesim.kernels.leaves import Floats
from treesim.kernels.protocol import Parts
from treesim.languages.english.detection import differ_unreadably
from treesim.languages.english.word_classes import asks_for, force, is_question
from treesim.meaning.mentions import match_mentions
from treesim.parsing.parse import Parse
from treesim.registry import CHECK_WEIGHTS
from treesim.settings import Settings

_TYPICALLY_SHARED = 0.8
_UNRELATED_BELOW = 0.3
_LONG_FROM_WORDS = 11
_STRUCTURAL = ("swap", "order", "attachment", "role")
# An exact conflict leaves this much of the probability, so that such pairs are still ranked among themselves.
_OVERRULED = 0.02
_UNDECIDED = 0.5


def gather_evidence(pairs: Pairs, parses: Sequence[Parse], settings: Settings, jobs: int) -> dict[str, Floats]:
    """The pieces named in `CHECK_WEIGHTS`, and the facts that overrule them."""
    assert pairs.judged is not None
    parts, forms = aligned_parts(pairs, settings, jobs), [parse.forms() for parse in parses]
    places = list(zip(pairs.left.tolist(), pairs.right.tolist()))
    entailment, contradiction = pairs.judged[:, :, 0], pairs.judged[:, :, 1].mean(axis=1)
    shared, penalties = shared_content(parts, settings) - _TYPICALLY_SHARED, exponents(parts, settings)
    words = (pairs.a.sizes(pairs.left) + pairs.b.sizes(pairs.right)) / 2
    long = sigmoid(4 * np.log((words + 1) / (_LONG_FROM_WORDS + 1)))
    question = np.array([is_question(forms[s]) and is_question(forms[t]) for s, t in places], dtype=float)
    conflict, doubt = np.array([_objections(parses[s], parses[t]) for s, t in places], dtype=float).reshape(-1, 2).T
    return {
        "shared": shared,
        "shared_if_long": shared * long,
        "shared_if_question": shared * question,
        "structure": -np.sum([penalties[name] for name in _STRUCTURAL], axis=0),
        "entailment": entailment.mean(axis=1),
        "weaker_way": entailment.min(axis=1) * (1 - question),
        "weaker_way_if_reworded": entailment.min(axis=1) * (1 - parts["verbatim"]),
        "contradiction": -contradiction,
        "contradiction_if_question": -contradiction * question,
        "conflict": conflict,
        "doubt": doubt,
        "identical": np.array([parses[s].text == parses[t].text for s, t in places], dtype=float),
        "has_words": pairs.have_words().astype(float),
    }


def _objections(a: Parse, b: Parse) -> tuple[bool, bool]:
    """Whether the pair is surely different, and whether it cannot surely be the same."""
    mentions = match_mentions(a, b)
    conflict = bool(mentions.conflicts) or _changes_class(a, b)
    return conflict, mentions.loses_bound or differ_unreadably(a.text, b.text)


def _changes_class(a: Parse, b: Parse) -> bool:
    """Entailment models overlook a change from "when" to "why", or from "must" to "may"."""
    forms = [[form for form, pos in zip(own.forms(), own.pos) if pos != "PROPN"] for own in (a, b)]  # May is a month
    classes = [list(map(asks_for, forms)), [] if any(map(is_question, forms)) else list(map(force, forms))]
    return any(all(own) and len(set(own)) == 2 for own in classes)


def probability(evidence: Parts, settings: Settings) -> Floats:
    odds = settings.check_bias + sum(getattr(settings, f"check_{name}") * evidence[name] for name in CHECK_WEIGHTS)
    weighed = sigmoid(odds) * np.where(evidence["conflict"], _OVERRULED, 1)
    weighed = np.minimum(weighed, np.where(evidence["doubt"], _UNDECIDED, 1))
    return np.where(evidence["identical"], 1, weighed) * evidence["has_words"]


def is_related(evidence: Parts) -> Floats:
    """Entailment models call texts contradictory that are merely about different things."""
    return np.asarray(evidence["shared"] + _TYPICALLY_SHARED > _UNRELATED_BELOW, dtype=float)
