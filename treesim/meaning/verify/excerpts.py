"""Which of the passages that the judge read are shown to the user, and which of them is about the words at fault."""

import re
import sys
from collections.abc import Sequence
from itertools import chain

from treesim.common.words import word_count
from treesim.config.rules import QUOTATION_RULE
from treesim.documents.passages import VALUE
from treesim.languages.spelling import Span
from treesim.meaning.verify.citations import CITATION
from treesim.meaning.verify.library import Library
from treesim.meaning.verify.weighing import Weighed

_FEWEST_OWN_WORDS = 3
_RELATED_FROM, _RELATED_FLAG_FROM = 0.3, 0.5  # a cosine, or a share of the words
_HAS_THE_WORDS = 0.5  # the share of a few words that a passage needs
_END_OF_KEY, _FLAG = re.compile(r"(\w+): "), re.compile(r": (?:true|false|null)$")
_PHRASE_BEFORE = re.compile(r"(?:[^\s,;:()]+ ){0,4}[^\s,;:()]*$")
_PHRASE_AFTER = re.compile(r"[^\s,;:()]*(?: [^\s,;:()]+){0,3}")


def bearing_on(claim: Weighed, library: Library) -> list[int]:
    """Best first. A passage must be about the claim's own words, and not only about its heading or lead-in."""
    statement, words = claim.statement, CITATION.sub("", claim.statement.passage.text)
    if statement.passage.kind == VALUE:
        return claim.found.shown
    found = library.find(words, statement.text, sys.maxsize, claim.found.read)
    if word_count(words) <= _FEWEST_OWN_WORDS:
        return found.shown if found.share >= _HAS_THE_WORDS else claim.found.shown
    return _related(words, found.shown, library)


def about_the_fault(claim: Weighed, answer: str, blamed: Span, library: Library) -> list[int]:
    """The field that the blamed words name, or else the passage on the phrase that they stand in, if there is one."""
    (start, end), read, words = claim.statement.passage.span, claim.found.read, answer[slice(*blamed)]
    fields = [index for index in read if library.places[index].passage.kind == VALUE]
    if fields and any(map(str.isalpha, words)):
        named = library.find(words, claim.statement.text, 0, fields)
        if named.share >= _HAS_THE_WORDS:
            return named.shown
    before, after = _PHRASE_BEFORE.search(answer, start, blamed[0]), _PHRASE_AFTER.match(answer, blamed[1], end)
    phrase = "".join([before[0] if before else "", words, after[0] if after else ""])
    if word_count(phrase) <= _FEWEST_OWN_WORDS or claim.statement.passage.kind == VALUE:
        return bearing_on(claim, library)[:1]
    return _related(phrase, library.find(phrase, claim.statement.text, 0, read).shown, library)


def behind_the_checks(claim: Weighed, answer: str, library: Library) -> list[int]:
    """For a claim that is supported, or that fails by an exact check."""
    rules = {objection.rule for objection in claim.objections}
    if rules - {QUOTATION_RULE}:  # they compared it with the first of these
        return [*(claim.found.shown or claim.found.closest)]
    quoted = [about_the_fault(claim, answer, each.span, library) for each in claim.objections if each.span]
    # The judge may find support in a passage that has none of the claim's words.
    bearing = bearing_on(claim, library) or _related(claim.statement.text, claim.found.closest, library)
    return [*chain.from_iterable(quoted), *bearing]


def _related(text: str, places: Sequence[int], library: Library) -> list[int]:
    """A word or two in common can be chance."""
    related = []
    for index, (cosine, share) in zip(places, library.likeness(text, places)):
        passage = library.places[index].passage
        if passage.kind != VALUE:
            is_related = max(cosine, share) >= _RELATED_FROM
        elif (key := _END_OF_KEY.search(passage.text)) and library.language.stem(key[1].lower()) in text.lower():
            is_related = True
        else:
            is_related = cosine >= (_RELATED_FLAG_FROM if _FLAG.search(passage.text) else _RELATED_FROM)
        if is_related:
            related.append(index)
    return related
