"""One dependency scheme for all parsers: Universal Dependencies, with a few subtypes kept."""

from collections.abc import Sequence

from treesim.languages.language import Language
from treesim.parsing.parse import dependents

_KEPT_SUBTYPES = {"nsubj:pass", "csubj:pass", "aux:pass", "obl:agent", "nmod:poss", "acl:relcl", "compound:prt"}
_RENAMED = {
    "acomp": "xcomp", "agent": "obl", "attr": "xcomp", "auxpass": "aux:pass", "csubjpass": "csubj:pass",
    "dative": "iobj", "dobj": "obj", "flat": "compound", "intj": "discourse", "meta": "dep", "neg": "advmod",
    "npadvmod": "obl", "nsubjpass": "nsubj:pass", "oprd": "xcomp", "pcomp": "advcl", "pobj": "obl",
    "poss": "nmod:poss", "preconj": "cc", "predet": "det", "prep": "obl", "prt": "compound:prt",
    "quantmod": "advmod", "relcl": "acl:relcl", "nmod:desc": "compound",
}  # fmt: skip
NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM", "SYM", "DET", "X"})


def shared_relations(
    words: Sequence[str], tags: Sequence[str], heads: Sequence[int], relations: Sequence[str], language: Language
) -> list[str]:
    """Rename the relations of a tree whose heads are already content words."""
    shared = []
    for head, relation in zip(heads, relations):
        if relation not in _KEPT_SUBTYPES:
            base = relation.partition(":")[0]
            relation = _RENAMED.get(relation) or _RENAMED.get(base, base)
        shared.append("root" if head < 0 else relation)
    # Not every treebank marks the agent of a passive, and parsers find one in "has travelled by train".
    passive = {head for head, relation in zip(heads, shared) if relation.endswith(":pass")}
    perfect = {
        heads[word]
        for word, form in enumerate(words)
        if shared[word] == "aux" and form.lower() in language.forms_of_have
    }
    for word, head in enumerate(heads):
        if (
            shared[word] == "case"
            and words[word].lower() == language.agent_marker
            and shared[head] in ("obl", "obl:agent")
        ):
            verb = heads[head]
            lender = heads[verb] if shared[verb] == "conj" and verb not in passive | perfect else verb
            if lender in perfect - passive:
                shared[head] = "obl"
            elif tags[verb] == language.past_participle_tag:
                shared[head] = "obl:agent"
    return shared


def names_headed_last(heads: Sequence[int], relations: Sequence[str]) -> tuple[list[int], list[str]]:
    """Universal Dependencies heads a name on its first word. The last, as in spaCy, is the one that stands for it."""
    last = {head: word for word, head in enumerate(heads) if relations[word].startswith("flat") and 0 <= head < word}
    last = {first: word for first, word in last.items() if not relations[first].startswith("flat")}
    new_heads, new_relations = [last.get(head, head) for head in heads], list(relations)
    for first, word in last.items():
        new_heads[word], new_relations[word] = last.get(heads[first], heads[first]), relations[first]
        new_heads[first], new_relations[first] = word, "compound"
    return new_heads, new_relations


def content_heads(
    lemmas: Sequence[str],
    pos: Sequence[str],
    spacy_heads: Sequence[int],
    spacy_relations: Sequence[str],
    language: Language,
) -> tuple[list[int], list[str]]:
    """Restructure a spaCy tree, in which prepositions and copulas are heads and conjuncts form chains."""
    heads, relations = list(spacy_heads), list(spacy_relations)
    children = dependents(heads)

    def attach(word: int, head: int) -> None:
        children[heads[word]].remove(word)
        children[head].append(word)
        heads[word] = head

    def promote(word: int, old_head_relation: str) -> None:
        old = heads[word]
        attach(word, heads[old])
        for sibling in list(children[old]):
            attach(sibling, word)
        attach(old, word)
        relations[word], relations[old] = relations[old], old_head_relation

    for word in reversed(range(len(heads))):
        complements = [child for child in children[word] if relations[child] in ("pobj", "pcomp")]
        if not complements or pos[word] in ("NOUN", "PROPN"):
            continue
        complement = min(complements)
        clausal = relations[complement] == "pcomp" and pos[complement] in ("VERB", "AUX")
        if relations[word] == "agent":
            relations[word] = "obl:agent"
        elif relations[word] in ("prep", "dative"):
            under_noun = pos[heads[word]] in NOMINAL
            relations[word] = ("acl" if under_noun else "advcl") if clausal else "nmod" if under_noun else "obl"
        promote(complement, "mark" if clausal else "case")

    for word, lemma in enumerate(lemmas):
        if lemma != language.copula:
            continue
        ordered = sorted(children[word])
        predicates = [child for child in ordered if relations[child] in ("attr", "acomp")]
        if any(relations[child] == "expl" for child in ordered):
            for child in predicates:
                relations[child] = "nsubj"
        elif predicates := predicates or [c for c in ordered if c > word and relations[c] == "obl"]:
            promote(predicates[-1] if predicates[0] < word else predicates[0], "cop")

    for word, head in enumerate(list(heads)):
        if relations[word] == "cc":
            later = [child for child in children[head] if child > word and relations[child] == "conj"]
            if later:
                attach(word, min(later))
        elif relations[word] == "aux" and lemmas[word] == language.infinitive_marker:
            relations[word] = "mark"
    for word in range(len(heads)):
        while relations[word] == "conj" and relations[heads[word]] == "conj":
            attach(word, heads[heads[word]])
    return heads, relations
