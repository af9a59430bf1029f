"""What `grade` needs to know of how a language words its answers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol


class KeyWords(Protocol):
    def __call__(self, text: str, asserted_only: bool = False) -> list[str]:
        """In lower case. With `asserted_only`, not those that stand under a negation."""


def _every_word(text: str, asserted_only: bool = False) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def blanked(text: str, start: int, end: int) -> str:
    """With spaces there, so that offsets still hold."""
    return text[:start] + " " * (end - start) + text[end:]


Cue = re.Pattern[str]
_NEVER = re.compile("(?!)")


@dataclass(frozen=True)
class Cues:
    """Those named `next` end where what they speak of starts, and those named `last` start where it ends."""

    retraction: Cue = _NEVER  # "Wait, no": all before it is taken back
    final_answer: Cue = _NEVER  # "the answer is"
    it_is: Cue = _NEVER  # all that stands before a short answer
    therefore: Cue = _NEVER
    reason: Cue = _NEVER  # "because"
    check: Cue = _NEVER  # "to check:"
    alternative: Cue = _NEVER  # " or "
    guesses: Cue = _NEVER  # "it could be"
    minus_next: Cue = _NEVER  # "negative "
    minus_last: Cue = _NEVER  # " below zero"
    rejects_next: Cue = _NEVER  # "rather than"

    # Multiple choice.
    asks_for_choice: Cue = _NEVER  # "Which option"
    option_word: Cue = _NEVER  # "option "
    letter_joint: Cue = re.compile(", ?")
    letter_as_word: Cue = _NEVER  # "A careful reading"
    verb: Cue = _NEVER  # after a letter that opens a clause
    declares: Cue = re.compile(r"\\boxed\{$")  # "I choose"
    declares_last: Cue = _NEVER  # " is the best"
    approves: Cue = _NEVER  # "it is"
    approves_last: Cue = _NEVER  # " is true"
    concedes_next: Cue = _NEVER  # "Although"
    rejects_last: Cue = _NEVER  # " is wrong"

    # Names that are only mentioned.
    contrast: Cue = _NEVER  # ", not "
    polar_question: Cue = _NEVER  # "Was it"
    compared_with: Cue = _NEVER  # "than "
    doubts_next: Cue = _NEVER  # "it is a myth that"
    doubts_last: Cue = _NEVER  # " is a common mistake"
    others_believe: Cue = _NEVER  # "many think"
    but: Cue = _NEVER
    about_beliefs: Cue = _NEVER  # in a question that asks for a mistaken belief
    alias: Cue = _NEVER  # "also known as"
    stand_in: Cue = _NEVER  # "it", for what was asked
    pleasantry: Cue = _NEVER  # "Good question."


@dataclass(frozen=True)
class AnswerWording:
    key_words: KeyWords = _every_word
    polarity: Callable[[str], tuple[bool | None, str]] = lambda text: (None, text)
    has_condition: Callable[[str], bool] = lambda text: False
    is_refusal: Callable[[str], bool] = lambda sentence: False
    # With the clauses that decline blanked; if asked, also those that say a source is silent.
    without_refusals: Callable[[str, bool], str] = lambda sentence, impersonal: sentence
    last_polarity: Callable[[str], bool | None] = lambda text: None  # of "so the answer is no"
    cues: Cues = field(default_factory=Cues)
    conclusion: Callable[[Sequence[str], str], str] = lambda said, reference: ""
    as_statement: Callable[[Sequence[str], int, bool], str] = lambda words, subject_end, is_true: ""
    answer_lead: str = ""  # what stands before a bare answer where there is no question
