"""Content words that the other text does not account for. In a pair that is not close, most words are such."""

from collections.abc import Iterator
from itertools import combinations

from treesim.meaning.comparison import AlignedPair, Edit
from treesim.parsing.reading import Reading

_ROLES = {
    "conj": "item", "appos": "item", "advcl": "clause", "acl": "modifier", "acl:relcl": "modifier", "amod": "modifier",
    "compound": "modifier", "nummod": "modifier", "nmod": "modifier", "nmod:poss": "modifier", "obl": "modifier",
    "advmod": "modifier",
}  # fmt: skip
_LONGEST_QUOTED = 8
# Log-odds beyond `harmless_from`. Entailment models take a near neighbour for a synonym.
_FOR_ONE_WORD, _FOR_A_LONG_TEXT = 1.5, 1.0


def item_on_one_side(pair: AlignedPair) -> Iterator[Edit]:
    return _on_one_side(pair, "item")


def clause_on_one_side(pair: AlignedPair) -> Iterator[Edit]:
    return _on_one_side(pair, "clause")


def modifier_on_one_side(pair: AlignedPair) -> Iterator[Edit]:
    return _on_one_side(pair, "modifier")


def words_on_one_side(pair: AlignedPair) -> Iterator[Edit]:
    return _on_one_side(pair, "")


def _on_one_side(pair: AlignedPair, role: str) -> Iterator[Edit]:
    """If each text has words of its own, they may stand for each other, and `replaced_word` judges them."""
    content = pair.content
    # Entailment models overlook an item of a list, and a modifier in a text that is otherwise the same.
    stands_out = role == "item" or (role and pair.edited_places == 1)
    if pair.is_close and bool(content.only_a) != bool(content.only_b) and (stands_out or not pair.is_vouched_for()):
        text, side = (pair.a, 0) if content.only_a else (pair.b, 1)
        for phrase in content.only_a or content.only_b:
            top = _top(text, phrase)
            may_repeat = role != "item" and (content.replaced or not role)
            if _role(text, top, phrase) == role and not (may_repeat and pair.is_synonym(side, phrase)):
                words = _with_connective(text, top, phrase)
                yield Edit(b=words) if side else Edit(a=words)


def _top(text: Reading, phrase: range) -> int:
    """The word by which a phrase hangs in its tree."""
    return next((word for word in reversed(phrase) if text.parse.heads[word] not in phrase), phrase.start)


def _role(text: Reading, top: int, phrase: range) -> str:
    relations = text.parse.relations
    opens_list = any(relations[word] == "conj" and word not in phrase for word in text.below[top])
    return "item" if opens_list else _ROLES.get(relations[top], "")


def _with_connective(text: Reading, top: int, phrase: range) -> range:
    opening = [
        word for word in text.below[top] if text.parse.relations[word] in ("case", "mark") and word < phrase.start
    ]
    start = min(opening, default=phrase.start)
    return range(start, phrase.stop) if phrase.stop - start <= _LONGEST_QUOTED else phrase


def replaced_word(pair: AlignedPair) -> Iterator[Edit]:
    """By one that is not shown to be a synonym."""
    content = pair.content
    is_turned = len(pair.a.negations) != len(pair.b.negations) and pair.weaker_way > 0  # "closed" and "not open"
    if pair.is_close and not (pair.converse or is_turned):
        for x, y in [*content.replaced, *zip(content.only_a, content.only_b)]:
            if not ((pair.is_synonym(0, x) and pair.is_synonym(1, y)) or _is_part_of_a_rewording(pair, x, y)):
                yield Edit(x, y)


def _is_part_of_a_rewording(pair: AlignedPair, x: range, y: range) -> bool:
    """One word for another, with nothing else touched, never is."""
    if len(x) == len(y) == 1:
        return pair.edited_places > 1 and pair.is_vouched_for(_FOR_ONE_WORD)
    return pair.is_vouched_for()


def unaccounted_in_long_text(pair: AlignedPair) -> Iterator[Edit]:
    """One changed word hides among the reworded ones, so entailment must be sure of them all."""
    is_sure = pair.weaker_way >= pair.settings.harmless_from + _FOR_A_LONG_TEXT
    if pair.is_long and pair.content.total and not (is_sure or pair.converse):
        yield pair.whole


def exchanged_roles(pair: AlignedPair) -> Iterator[Edit]:
    """Two nouns, each in the other's place and role, which entailment models often pass."""
    swapped = pair.aligned[0].blamed.get("swap", ())
    moved = sorted(link for link in pair.links if link.is_verbatim and link.a in swapped)
    nouns = [link for link in moved if pair.a.parse.pos[link.a] in ("NOUN", "PROPN")]
    for x, y in () if pair.converse or pair.account.open_a or pair.account.open_b else combinations(nouns, 2):
        if _slot(pair.a, x.a) == _slot(pair.b, y.b) != _slot(pair.a, y.a) == _slot(pair.b, x.b):
            yield Edit(range(x.a, x.a + 1), range(y.b, y.b + 1))
            return


def _slot(text: Reading, word: int) -> tuple[str, ...]:
    """A word's relation to a verb, with its preposition."""
    parse = text.parse
    governor = parse.heads[word]
    if governor < 0 or parse.pos[governor] != "VERB":
        return ()
    prepositions = (parse.lemmas[below] for below in text.below[word] if parse.relations[below] == "case")
    return parse.relations[word], parse.lemmas[governor], *prepositions
