"""Long texts in pieces that a cross-encoder can read. Nothing is cut off."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from treesim.common.words import WORD
from treesim.languages.language import Language

Encode = Callable[..., Any]
# Entailment models learn from single sentences, and overlook one changed word in a paragraph.
_READ_WHOLE_TOKENS = 64


def passages(
    premise: str, hypothesis: str, language: Language, encode: Encode, window: int, at_once: bool
) -> Iterator[Any]:
    """The encoded pair; or each sentence of the hypothesis with the part of the premise that has most of its words.

    With `at_once`, only a pair that passes the window is cut up.
    """
    whole = encode(premise, hypothesis)
    if len(whole) <= (window if at_once else min(window, _READ_WHOLE_TOKENS)):
        yield whole
        return
    room = (window - 8) // 4  # two pieces of the premise, one of the hypothesis, and slack for where they join
    sources, claims = (_pieces(text, language, encode, room) for text in (premise, hypothesis))
    candidates = [*sources, *map(" ".join, pairwise(sources))]
    vocabulary = [set(WORD.findall(candidate.lower())) for candidate in candidates]
    stated = set(sources)
    for claim in [claim for claim in claims if claim not in stated] or claims[:1]:
        words = set(WORD.findall(claim.lower()))
        # A second sentence must bring something.
        merits = [len(words & known) - 0.01 * len(known) - (k >= len(sources)) for k, known in enumerate(vocabulary)]
        yield encode(candidates[merits.index(max(merits))], claim)


def _pieces(text: str, language: Language, encode: Encode, room: int) -> list[str]:
    """Sentences, halved until each has at most `room` tokens."""
    pieces, waiting = [], language.sentences(text)[::-1] or [text]
    while waiting:
        piece = waiting.pop()
        if len(encode(piece, add_special_tokens=False)) <= room or len(piece) < 2:
            pieces.append(piece)
        else:
            middle = len(piece) // 2
            cut = max(piece.rfind(", ", middle // 2, middle) + 1, 0) or max(piece.rfind(" ", 0, middle), 0) or middle
            waiting += [piece[cut:].strip(), piece[:cut]]
    return pieces
