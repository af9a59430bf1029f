"""Shouted words in lower case, and contractions written out."""

import re

from treesim.languages.english.contractions import CONTRACTION, written_out
from treesim.languages.english.grammar import MODALS
from treesim.languages.english.negation import NEGATIONS
from treesim.languages.english.stop_words import STOP_WORDS
from treesim.languages.spelling import Rewriting

_CAPITALS = re.compile(r"\b[A-Z]+\b(?:[^a-zA-Z]+[A-Z]+\b)*")
# Function words that are also abbreviations say nothing about whether a text is shouted.
_SHOUTED = (STOP_WORDS | NEGATIONS | MODALS) - set("a i am as at be ca do in is it me my or so up us who wo an".split())


def _lowered(match: re.Match[str]) -> str:
    words = re.findall("[a-z]+", match[0].lower())
    if _SHOUTED.isdisjoint(words) and not (len(words) > 1 and match.string.isupper()):
        return match[0]
    lowered = re.sub(r"\bi\b|(?<=[.?!] )[a-z]", lambda letter: letter[0].upper(), match[0].lower())
    return lowered if match.start() and match.string[match.start() - 2] not in ".?!" else match[0][0] + lowered[1:]


RESPELLING: list[Rewriting] = [(_CAPITALS, _lowered), (CONTRACTION, written_out)]
