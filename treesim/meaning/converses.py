"""Texts that say one thing from its two ends: "Ana sold it to Ben" and "Ben bought it from Ana"."""

from itertools import product

from treesim.meaning.accounting import Account
from treesim.parsing.reading import Reading

_MOST_EDITED = 12  # words of a text


def find_converse(a: Reading, b: Reading, account: Account) -> tuple[int, int] | None:
    """A word of each text that are converses, if the two parties changed sides with them and no voice did."""
    taken = set(account.partner.values())
    ours = [word for word in range(len(a.forms)) if word not in account.partner]
    theirs = [word for word in range(len(b.forms)) if word not in taken]
    for x, y in product(ours, theirs) if max(len(ours), len(theirs)) <= _MOST_EDITED else ():
        spellings = ({a.forms[x], b.forms[y]}, {a.parse.lemmas[x], b.parse.lemmas[y]})
        if any(frozenset(words) in a.language.converses for words in spellings) and _parties_cross(a, x, b, y):
            return x, y
    return None


def _parties_cross(a: Reading, x: int, b: Reading, y: int) -> bool:
    """Each subject comes after the other text's converse word, and is not the thing that passes between them."""
    subject_a, subject_b = _subject(a, x), _subject(b, y)
    others_a, others_b = _other_party(a, x), _other_party(b, y)
    return bool(subject_a and subject_b) and subject_a != subject_b and subject_a <= others_b and subject_b <= others_a


def _subject(text: Reading, word: int) -> set[str]:
    """The lemmas of the active subject of a word's clause."""
    while word >= 0:
        for dependent in text.below[word]:
            if text.parse.relations[dependent] == "nsubj":
                modifiers = [w for w in text.below[dependent] if text.parse.relations[w] in ("amod", "compound")]
                return {text.parse.lemmas[w] for w in modifiers or [dependent]}
        word = text.parse.heads[word]
    return set()


def _other_party(text: Reading, word: int) -> set[str]:
    relations, dependents = text.parse.relations, text.below[word]
    has_third = any(relations[dependent] in ("obl", "iobj") for dependent in dependents)
    thing = {dependent for dependent in dependents if relations[dependent] == "obj" and has_third}
    return {text.parse.lemmas[later] for later in range(word + 1, len(relations)) if later not in thing}
