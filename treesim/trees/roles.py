"""Who does what to whom: the facts about each word that the aligned scorer compares.

Passives get the roles of their actives, and a conjunct or apposition takes the place of the word it is
joined to, so that neither change of wording looks like a change of meaning.
"""

from collections.abc import Sequence

from treesim.parsing.parse import Parse, top_down
from treesim.parsing.reading import Reading
from treesim.trees.forest import AGENT, NO_ROLE, NONE, OBLIQUE, PATIENT, REMOVED, ROLE_NAMES, TOPIC, symbol

_ROLES = {
    "nsubj": AGENT, "csubj": AGENT, "obl:agent": AGENT,
    "obj": PATIENT, "nsubj:pass": PATIENT, "csubj:pass": PATIENT,
    "iobj": OBLIQUE, "obl": OBLIQUE,
}  # fmt: skip
_SLOTS = {
    **{relation: ROLE_NAMES[role] for relation, role in _ROLES.items()},
    "nmod": "oblique", "nmod:poss": "oblique", "compound": "modifier", "amod": "modifier", "nummod": "modifier",
}  # fmt: skip
_FUNCTION = frozenset({"det", "case", "mark", "cc", "aux", "aux:pass", "cop", "punct", "expl", "fixed"})
_JOINED = ("conj", "appos")


def describe_words(reading: Reading, kept: Sequence[int]) -> dict[str, list[int]]:
    """The fields of `SYNTAX` but for `value`, for the kept words."""
    parse, forms, language, below = reading.parse, reading.forms, reading.language, reading.below
    heads, relations, size = parse.heads, parse.relations, len(forms)
    order = top_down(below)
    is_verb = [pos == "VERB" or (pos == "AUX" and form not in language.modals) for pos, form in zip(parse.pos, forms)]
    prepositions = {heads[word]: forms[word] for word in reversed(range(size)) if relations[word] == "case"}
    governor, slot, marker = list(heads), ["root"] * size, [""] * size
    role, predicate, adverbial = [NO_ROLE] * size, [NONE] * size, [NONE] * size
    for word in order:
        head, relation = heads[word], relations[word]
        if head < 0:
            continue
        preposition = language.implied_prepositions.get(relation) or prepositions.get(word, "")
        adverbial[word] = word if relation in ("obl", "advcl", "advmod") else adverbial[head]
        if relation in _JOINED:
            governor[word], slot[word] = governor[head], slot[head]
            role[word], predicate[word], marker[word] = (role[head], predicate[head], preposition or marker[head])
            if preposition and slot[word].startswith("oblique"):
                slot[word] = f"oblique {preposition}"
            continue
        slot[word] = _SLOTS.get(relation, relation)
        if slot[word] == "oblique":
            slot[word] += f" {preposition}"
        if relation in _ROLES:
            role[word] = TOPIC if _ROLES[relation] == AGENT and not is_verb[head] else _ROLES[relation]
            predicate[word], marker[word] = head, preposition if role[word] == OBLIQUE else ""
        elif not is_verb[word] or slot[word] == "modifier":
            role[word], predicate[word], marker[word] = role[head], predicate[head], marker[head]

    leaf = [REMOVED] * size + [NONE]  # so that leaf[NONE] is NONE
    for index, word in enumerate(kept):
        leaf[word] = index
    conjunct, group, outer = _coordination(parse, below, order, leaf)
    negated = _negation_scope(reading, order, is_verb)
    return {
        "lemma": [symbol(parse.lemmas[word]) for word in kept],
        "slot": [symbol(slot[word]) for word in kept],
        "marker": [symbol(marker[word]) for word in kept],
        "governor": [leaf[governor[word]] for word in kept],
        "predicate": [leaf[predicate[word]] for word in kept],
        "adverbial": [adverbial[word] for word in kept],
        "conjunct": [conjunct[word] for word in kept],
        "group": [group[word] for word in kept],
        "outer": [outer[word] for word in kept],
        "role": [role[word] for word in kept],
        "content": [relations[word] not in _FUNCTION for word in kept],
        "negated": [negated[word] for word in kept],
    }


def _coordination(
    parse: Parse, below: Sequence[Sequence[int]], order: Sequence[int], leaf: Sequence[int]
) -> tuple[list[int], list[int], list[int]]:
    """The sentences of a text count as conjuncts too."""
    size = len(parse.heads)
    group = dict.fromkeys(below[-1], size) if len(below[-1]) > 1 else {}
    for word in order:
        if parse.relations[word] in _JOINED:
            group[word] = group.setdefault(parse.heads[word], parse.heads[word])
    conjunct, outer = [NONE] * (size + 1), [NONE] * size
    for word in order:
        head = parse.heads[word]
        outer[word] = outer[head] if parse.relations[word] in _JOINED else conjunct[head]
        conjunct[word] = leaf[word] if word in group and leaf[word] >= 0 else outer[word]
    return conjunct, [group.get(word, NONE) for word in range(size)], outer


def _negation_scope(reading: Reading, order: Sequence[int], is_verb: Sequence[bool]) -> list[bool]:
    """A negation covers its clause, but not the clauses coordinated with it or added to it."""
    parse, forms = reading.parse, reading.forms
    negated = [False] * len(forms)
    if not reading.negations:
        return negated
    heads, relations = parse.heads, parse.relations
    copular = {heads[word] for word, relation in enumerate(relations) if relation == "cop"}
    for word in reading.negations:
        if forms[word] in reading.language.phrase_negations and heads[word] >= 0:
            word = heads[word]
        else:
            while heads[word] >= 0 and not is_verb[word] and word not in copular:
                word = heads[word]
        negated[word] = True
    for word in order:
        own_clause = (is_verb[word] or word in copular) and relations[word] in ("conj", "advcl", "parataxis")
        if heads[word] >= 0 and not own_clause:
            negated[word] |= negated[heads[word]]
    return negated
