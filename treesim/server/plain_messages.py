"""Messages for those who use the page, and have no terminal."""

import re
from collections.abc import Iterable

_TECHNICAL = re.compile(r"(?<!\w)--[a-z]|`|\bTREESIM_|\btreesim\.\w|\w=\S")
_ASIDE = re.compile(r" \([^()]*\)")
_SENTENCE_BREAK = re.compile(r"(?<=[.?!]) ")
_CLAUSE_BREAK = re.compile(r"(?=[,;:] )")


def without_technical_advice(message: str, file_names: Iterable[str] = ()) -> str:
    """Each sentence up to its first clause that names a flag, a command or a setting. It may come out empty."""
    # A file's name can look like anything, so a private-use character stands in for it.
    names = sorted(filter(None, set(file_names)), key=len, reverse=True)
    stand_ins = {chr(0xF0000 + place): name for place, name in enumerate(names)}
    for stand_in, name in stand_ins.items():
        message = message.replace(name, stand_in)
    message = _ASIDE.sub(lambda aside: "" if _TECHNICAL.search(aside[0]) else aside[0], message)
    sentences = filter(None, map(_plain_start, _SENTENCE_BREAK.split(message)))
    return " ".join(sentences).translate(str.maketrans(stand_ins))


def _plain_start(sentence: str) -> str:
    clauses = _CLAUSE_BREAK.split(sentence)
    for place, clause in enumerate(clauses):
        if _TECHNICAL.search(clause):
            return f"{''.join(clauses[:place])}." if place else ""
    return sentence
