"""Terms that were renamed throughout a document."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from treesim.languages.spelling import Respelt, rewritten
from treesim.parsing.parse import Parse

_TOKEN = re.compile(r"\w+|\S")
_LEAST_TIMES, _LONGEST_TERM = 3, 3
_STRAGGLERS = 0.25  # the share of a term's uses that may be left on the other side


class Rename(NamedTuple):
    old: str
    new: str
    times: int


def find_renames(
    pairs: Sequence[tuple[str, str]], old_text: str, new_text: str, parse: Callable[[list[str]], list[Parse]]
) -> list[Rename]:
    """Only nouns: "shall" that became "may" throughout changes every sentence that has it."""
    examples: dict[tuple[str, str], tuple[str, str]] = {}
    counts = Counter[tuple[str, str]]()
    for pair in pairs:
        for change in _replacements(*pair):
            examples.setdefault(change, pair)
            counts[change] += 1
    renames: dict[str, Rename] = {}
    for (old, new), times in counts.most_common():
        if times < _LEAST_TIMES:
            break
        (old_before, old_after), (new_before, new_after) = (
            [len(_uses([term]).findall(text)) for text in (old_text, new_text)] for term in (old, new)
        )
        is_throughout = old_after <= _STRAGGLERS * old_before and new_before <= _STRAGGLERS * new_after
        if (
            is_throughout
            and times >= old_before / 3
            and all(map(_is_term, (old, new), parse(list(examples[old, new]))))
        ):
            renames.setdefault(old, Rename(old, new, times))
    return list(renames.values())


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


def _uses(terms: Iterable[str]) -> re.Pattern[str]:
    spellings = (r"\s+".join(map(re.escape, term.split())) for term in sorted(terms, key=len, reverse=True))
    return re.compile(rf"\b(?:{'|'.join(spellings)})\b")


def renamed(text: Respelt, renames: Sequence[Rename]) -> Respelt:
    """The old text in the new terms, and where each character came from."""
    new = {rename.old: rename.new for rename in renames}
    rules = [(_uses(new), lambda use: new[" ".join(use[0].split())])] if renames else []
    return rewritten(text, rules)
