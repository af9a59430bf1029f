"""What `verify` needs to know of a yes or a no."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class AnswerWording:
    polarity: Callable[[str], tuple[bool | None, str]] = lambda text: (None, text)
    as_statement: Callable[[Sequence[str], int, bool], str] = lambda words, subject_end, is_true: ""
