"""The two plain methods that `verify` is measured against. They split texts into the same sentences as it does."""

import heapq
import re
from collections.abc import Sequence
from statistics import fmean

from scipy.special import logit

from treesim.documents.strings import read_passages
from treesim.judge.entailment.cross_encoder import CrossEncoder, TextPair
from treesim.languages.language import Language
from treesim.meaning.evidence import SETTLED, Evidence

_WORD = re.compile(r"\w+")
_CANDIDATES = 3
_SURE = 20.0  # log-odds


def weigh_plainly(
    baseline: str, answers: Sequence[tuple[str, Sequence[str]]], language: Language, nli: CrossEncoder
) -> list[Evidence]:
    """For each answer with its sources."""
    split = [plain_sentences(answer, sources, language) for answer, sources in answers]
    if baseline == "word-overlap":
        odds = [float(logit(_overlap(said, known, language))) for said, known in split]
    else:
        odds = _entailment(split, language, nli)
    return [Evidence({SETTLED: value}, []) for value in odds]


def plain_sentences(answer: str, sources: Sequence[str], language: Language) -> tuple[list[str], list[str]]:
    """Those of the answer, and those of its sources."""
    said = [passage.text for passage in read_passages(answer, language)]
    return said, [passage.text for source in sources for passage in read_passages(source, language)]


def closest_pairs(sentence: str, known: Sequence[str], language: Language) -> list[TextPair]:
    """With the few source sentences that have most of its words."""
    words = _words(sentence, language)
    closest = heapq.nlargest(_CANDIDATES, known, key=lambda other: len(words & _words(other, language)))
    return [(premise, sentence) for premise in closest]


def _words(text: str, language: Language) -> set[str]:
    return set(_WORD.findall(text.lower())) - language.stop_words


def _overlap(said: Sequence[str], known: Sequence[str], language: Language) -> float:
    """The share of the answer's words that its sources have."""
    words = _words(" ".join(said), language)
    return len(words & _words(" ".join(known), language)) / len(words) if words else 1.0


def _entailment(split: Sequence[tuple[list[str], list[str]]], language: Language, nli: CrossEncoder) -> list[float]:
    """Each sentence has the log-odds of the candidate that entails it best."""
    asked = [[closest_pairs(sentence, known, language) for sentence in said] for said, known in split]
    pairs = [pair for answer in asked for candidates in answer for pair in candidates]
    odds = dict(zip(pairs, nli.entail(pairs, at_once=True)[:, 0].tolist()))
    best = ([max((odds[pair] for pair in candidates), default=-_SURE) for candidates in answer] for answer in asked)
    return [fmean(sentences or [_SURE]) for sentences in best]
