"""What `grade` needs to know of how a language words its answers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol


class KeyWords(Protocol):
    def __call__(self, text: str, asserted_only: bool = False) -> list[str]:
        """In lower case. With `asserted_only`, not those that stand under a negation."""


def _every_word(text: str, asserted_only: bool = False) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


@dataclass(frozen=True)
class AnswerWording:
    key_words: KeyWords = _every_word
    polarity: Callable[[str], tuple[bool | None, str]] = lambda text: (None, text)
    has_condition: Callable[[str], bool] = lambda text: False
    is_refusal: Callable[[str], bool] = lambda sentence: False
    conclusion: Callable[[Sequence[str], str], str] = lambda said, reference: ""
    as_statement: Callable[[Sequence[str], int, bool], str] = lambda words, subject_end, is_true: ""
    answer_lead: str = ""  # what stands before a bare answer where there is no question
