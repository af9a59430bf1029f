"""Which rows and corpora an English model leaves to the multilingual networks."""

import heapq
import random
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from treesim.config.registry import DEFAULT_LANGUAGE
from treesim.languages import language_named

T = TypeVar("T")
# Far above the share of English texts that are taken for another language, which every large corpus has.
FOREIGN_SHARE = 0.05
_SAMPLED, _COMMONEST = 500, 40


def is_foreign_row(texts: Sequence[str]) -> bool:
    """Of texts that are compared with each other."""
    return language_named(DEFAULT_LANGUAGE).are_foreign(texts)


def answer_row(answer: str, references: Sequence[str], question: str) -> list[str]:
    """The texts that tell the language of an answer to grade.

    References are often names, or lists of a name in many languages. They count only if there is no question.
    """
    return [answer, question] if question.strip() else [answer, *references[:1]]


def sourced_row(answer: str, sources: Sequence[str], question: str) -> list[str]:
    """The same for an answer to verify. One stray passage among many does not decide."""
    return [answer, question, max(sources, key=len, default="")]


def is_foreign_corpus(texts: Sequence[T], plain: Callable[[T], str] = str) -> bool:
    places = random.Random(0).sample(range(len(texts)), min(len(texts), _SAMPLED))  # languages may take turns
    sample = [text for place in places if (text := plain(texts[place])).strip()]
    return is_foreign_share(sum(is_foreign_row([text]) for text in sample), len(sample))


def is_foreign_share(foreign: int, total: int) -> bool:
    return foreign > 0 and foreign >= FOREIGN_SHARE * total


def is_foreign_vocabulary(frequencies: Mapping[str, float]) -> bool:
    return is_foreign_row([" ".join(heapq.nlargest(_COMMONEST, frequencies, key=frequencies.__getitem__))])
