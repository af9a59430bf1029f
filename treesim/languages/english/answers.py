"""Answers of yes and no."""

import re
from collections.abc import Sequence

from treesim.languages.english.grammar import FORMS_OF_BE, FORMS_OF_HAVE, MODALS

_POLAR = re.compile(r"(?:(yes|yeah|yep)|no|nope)(?:\s*[,.!;:–—-]+\s*|$)", re.IGNORECASE)
_AUXILIARIES = FORMS_OF_BE | FORMS_OF_HAVE | MODALS | {"do", "does", "did"}
_OTHER_PERSON = {"i": "you", "my": "your", "me": "you", "am": "are"}


def polarity(text: str) -> tuple[bool | None, str]:
    """Whether a text opens with yes or with no, and the rest of it."""
    opening = _POLAR.match(text)
    return (bool(opening[1]), text[opening.end() :]) if opening else (None, text)


def as_statement(words: Sequence[str], subject_end: int, is_true: bool) -> str:
    """What a yes or a no says, for a question that opens with its auxiliary and then its subject."""
    if not words or words[0].lower() not in _AUXILIARIES or subject_end < 2:
        return ""
    ordered = [*words[1:subject_end], words[0].lower(), *["not"] * (not is_true), *words[subject_end:]]
    statement = " ".join(_OTHER_PERSON.get(word.lower(), word) for word in ordered if word != "?")
    return f"{statement[0].upper()}{statement[1:]}."
