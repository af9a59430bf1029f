"""Which of the passages that the judge read are shown to the user, and which of them is about the words at fault."""

import re
import sys

from treesim.common.words import word_count
from treesim.documents.passages import VALUE
from treesim.languages.spelling import Span
from treesim.meaning.verify.library import Library
from treesim.meaning.verify.weighing import Weighed

_FEWEST_OWN_WORDS = 3
_RELATED_FROM = 0.25  # a cosine
_NAMES_A_FIELD = 0.5  # the share of the blamed words that it has
_PHRASE_BEFORE = re.compile(r"(?:[^\s,;:()]+ ){0,4}[^\s,;:()]*$")
_PHRASE_AFTER = re.compile(r"[^\s,;:()]*(?: [^\s,;:()]+){0,3}")


def bearing_on(claim: Weighed, library: Library) -> list[int]:
    """Best first. A passage must be about the claim's own words, and not only about its heading or lead-in."""
    statement, passage = claim.statement, claim.statement.passage
    if passage.kind == VALUE or word_count(passage.text) <= _FEWEST_OWN_WORDS:
        return claim.found.shown
    shown = claim.found.shown
    if statement.context:
        shown = library.find(passage.text, statement.text, sys.maxsize, claim.found.read).shown
    return _related(passage.text, shown, library)


def about_the_fault(claim: Weighed, answer: str, blamed: Span, library: Library) -> list[int]:
    """The field that the blamed words name, or else the passage on the phrase that they stand in, if there is one."""
    (start, end), read, words = claim.statement.passage.span, claim.found.read, answer[slice(*blamed)]
    fields = [index for index in read if library.places[index].passage.kind == VALUE]
    if fields and any(map(str.isalpha, words)):
        named = library.find(words, claim.statement.text, 0, fields)
        if named.share >= _NAMES_A_FIELD:
            return named.shown
    before, after = _PHRASE_BEFORE.search(answer, start, blamed[0]), _PHRASE_AFTER.match(answer, blamed[1], end)
    phrase = "".join([before[0] if before else "", words, after[0] if after else ""])
    if word_count(phrase) <= _FEWEST_OWN_WORDS or claim.statement.passage.kind == VALUE:
        return bearing_on(claim, library)[:1]
    return _related(phrase, library.find(phrase, claim.statement.text, 0, read).shown, library)


def _related(text: str, places: list[int], library: Library) -> list[int]:
    """A word or two in common can be chance."""
    return [index for index, cosine in zip(places, library.likeness(text, places)) if cosine >= _RELATED_FROM]
