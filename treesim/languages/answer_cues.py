"""The words by which `grade` finds the letter or the figure that an answer settles on."""

import re
from dataclasses import dataclass

Cue = re.Pattern[str]
_NEVER = re.compile("(?!)")


@dataclass(frozen=True)
class Cues:
    """Those named `next` end where what they speak of starts, and those named `last` start where it ends."""

    retraction: Cue = _NEVER  # "Wait, no": all before it is taken back
    refusal: Cue = _NEVER  # "I cannot say"
    final_answer: Cue = _NEVER  # "the answer is"
    therefore: Cue = _NEVER
    reason: Cue = _NEVER  # "because"
    check: Cue = _NEVER  # "to check:"
    alternative: Cue = _NEVER  # " or "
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


NO_CUES = Cues()
