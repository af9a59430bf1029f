"""The words of a claim that carry its meaning, and the spellings under which a source may have them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from treesim.languages.spelling import is_punctuation
from treesim.parsing.reading import Reading

_PART_OF_A_WORD = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
_REGION_CODE = re.compile(r"(?<=[,:] )[A-Z]{2}\b")  # as in "Austin, TX"
_GRAMMAR = ("ADP", "AUX", "CCONJ", "DET", "PART", "SCONJ")
_COMMONEST, _RAREST = 5.0, 14.0  # rarities between which a word's weight grows from 1


class Term(NamedTuple):
    word: int
    lemma: str
    spellings: frozenset[str]
    weight: float
    is_name: bool
    is_figure: bool  # for which a similar word will not do


def has_value(value: str) -> str:
    """The spelling that all ways to write a quantity share."""
    return f"={value}"


def spellings_in(sentence: Reading) -> frozenset[str]:
    """Its words and lemmas; also "take out" as one word, a name as its initials, and a figure as its value."""
    parts = _PART_OF_A_WORD.findall(sentence.text.lower())
    return frozenset([
        *sentence.forms,
        *sentence.parse.lemmas,
        *parts,
        *map("".join, pairwise(parts)),
        *map("".join, pairwise(sentence.forms)),
        *_initials(sentence),
        *_REGION_CODE.findall(sentence.text),
        *(has_value(value) for quantity in sentence.quantities for value in quantity.values),
    ])  # fmt: skip


def _initials(reading: Reading) -> set[str]:
    words = (word for word in reading.parse.words if word.lower() not in reading.language.glue)
    runs = ("".join(word[0] for word in run) for is_name, run in groupby(words, str.istitle) if is_name)
    return {
        run[start:end].lower() for run in runs for start in range(len(run)) for end in range(start + 2, len(run) + 1)
    }


def terms_of(claim: Reading) -> list[Term]:
    language, parse = claim.language, claim.parse
    values = {
        word: list(map(has_value, quantity.values))
        for quantity in claim.quantities
        for word in claim.words_between(quantity.start, quantity.end)
    }
    words = [word for word, form in enumerate(claim.forms) if not is_punctuation(form)]
    letters = ["".join(filter(str.isalnum, claim.forms[word])) for word in words]
    initials, terms = _initials(claim), []
    for place, word in enumerate(words):
        form, lemma = claim.forms[word], parse.lemmas[word]
        is_name = parse.pos[word] == "PROPN" and parse.words[word][0].isupper()
        is_idle = form in language.stop_words or parse.pos[word] in _GRAMMAR or lemma in language.claims.reporting_words
        if is_idle and not is_name:
            continue
        spellings = {form, lemma, letters[place], *values.get(word, ())}
        if form.isalpha():
            spellings.update("".join(letters[max(start, 0) : start + 2]) for start in (place - 1, place))
        if is_name:
            spellings.update(_short_forms(form, initials, claim))
        weight = 1 + min(max(language.rarity(form), _COMMONEST), _RAREST) - _COMMONEST
        is_figure = not form.isalpha() and any(map(str.isdigit, form))
        terms.append(Term(word, lemma, frozenset(spellings), weight, is_name and word not in values, is_figure))
    return terms


def arcs_between(terms: Sequence[Term], claim: Reading) -> Iterator[tuple[int, int]]:
    """The position of each term, with that of the nearest one above it in the tree."""
    places = {term.word: place for place, term in enumerate(terms)}
    for word, place in places.items():
        head = claim.parse.heads[word]
        while head >= 0 and head not in places:
            head = claim.parse.heads[head]
        if head >= 0:
            yield place, places[head]


def _short_forms(name: str, initials: set[str], claim: Reading) -> set[str]:
    """Only a name after a comma is taken for a region."""
    is_region = f", {name}" in claim.text.lower()
    codes = {(name[0] + letter).upper() for letter in name[1:]} if is_region else set()
    abbreviations = {short for short in initials if name[0] in short and short not in claim.language.stop_words}
    return {claim.language.claims.singular(name), *codes, *abbreviations}
