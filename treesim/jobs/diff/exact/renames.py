"""Nouns and names that were replaced throughout. That is harmless only for a term that the document defines."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from treesim.languages.language import Language
from treesim.languages.spelling import Respelt, rewritten
from treesim.parsing.parse import Parse
from treesim.workers.watch import tracked

_TOKEN = re.compile(r"\w+|\S")
_LEAST_TIMES, _LONGEST_TERM = 3, 3
_STRAGGLERS = 0.25  # the share of a term's uses that may be left on the other side


class Rename(NamedTuple):
    old: str
    new: str
    times: int


def replaced_throughout(
    pairs: Sequence[tuple[str, str]], old_text: str, new_text: str, parse: Callable[[list[str]], list[Parse]]
) -> list[Rename]:
    """Only nouns: "shall" that became "may" throughout changes every sentence that has it."""
    examples: dict[tuple[str, str], tuple[str, str]] = {}
    counts = Counter[tuple[str, str]]()
    for pair in tracked(pairs):
        for change in _replacements(*pair):
            examples.setdefault(change, pair)
            counts[change] += 1
    renames: dict[str, Rename] = {}
    for (old, new), times in counts.most_common():
        if times < _LEAST_TIMES:
            break
        (old_before, old_after), (new_before, new_after) = (
            [len(uses([term]).findall(text)) for text in (old_text, new_text)] for term in (old, new)
        )
        is_throughout = old_after <= _STRAGGLERS * old_before and new_before <= _STRAGGLERS * new_after
        if (
            is_throughout
            and times >= old_before / 3
            and all(map(_is_term, (old, new), parse(list(examples[old, new]))))
        ):
            renames.setdefault(old, Rename(old, new, times))
    return list(renames.values())


def is_of_defined_term(rename: Rename, pairs: Sequence[tuple[str, str]], old_text: str, language: Language) -> bool:
    """One sentence defines the old term and then the new, which did not stand for anything else before."""
    ours, theirs = _definition(rename.old, language), _definition(rename.new, language)
    definitions = [a for a, b in pairs if ours.search(a) and theirs.search(b)]
    if not definitions or theirs.search(old_text):
        return False
    # In `Acme Ltd ("Acme")` the term is also the party's name, and another name is another party.
    return not uses([rename.old]).search(ours.sub("", definitions[0]))


def _definition(term: str, language: Language) -> re.Pattern[str]:
    wording, words = language.documents, uses([term]).pattern
    quoted = rf"""["“„«'‘] ?(?:\w+ ){{0,2}}{words}(?: \w+){{0,2}}[,.]? ?["”“»'’]"""
    forms = (
        rf"\([^()]{{0,60}}{quoted}[^()]{{0,60}}\)",
        rf"(?:{quoted}[^.;]{{0,30}}?|{words}) {wording.before_definition}",
        rf"{wording.before_term} (?:{quoted}|{words})",
        rf"^(?:\w+ )?{quoted}",  # as an entry of a list of definitions opens
    )
    return re.compile("|".join(forms).replace(" ", r"\s"), re.MULTILINE)


def _replacements(a: str, b: str) -> Iterable[tuple[str, str]]:
    x, y = _TOKEN.findall(a), _TOKEN.findall(b)
    steps = SequenceMatcher(None, x, y, autojunk=False).get_opcodes()
    short = (
        step for step in steps if step[0] == "replace" and max(step[2] - step[1], step[4] - step[3]) <= _LONGEST_TERM
    )
    return ((" ".join(x[i:k]), " ".join(y[j:m])) for _, i, k, j, m in short)


def _is_term(term: str, example: Parse) -> bool:
    words, tags = term.lower().split(), dict(zip(example.forms(), example.pos))
    measures = example.language.measure_words
    return all(word.isalpha() and word not in measures and tags.get(word) in ("NOUN", "PROPN") for word in words)


def uses(terms: Iterable[str]) -> re.Pattern[str]:
    spellings = (r"\s+".join(map(re.escape, term.split())) for term in sorted(terms, key=len, reverse=True))
    return re.compile(rf"\b(?:{'|'.join(spellings)})\b")


def renamed(text: Respelt, renames: Sequence[Rename]) -> Respelt:
    """The old text in the new terms, and where each character came from."""
    new = {rename.old: rename.new for rename in renames}
    rules = [(uses(new), lambda use: new[" ".join(use[0].split())])] if renames else []
    return rewritten(text, rules)
