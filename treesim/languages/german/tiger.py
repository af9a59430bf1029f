"""The TIGER treebank's labels as those of spaCy's English model, from which `parsing.universal` goes on."""

from treesim.languages.annotation import Annotation
from treesim.languages.common.morphology import with_passives, with_shared_tags

_RENAMED = {
    "sb": "nsubj", "oa": "dobj", "oa2": "dobj", "og": "dobj", "da": "dative", "pd": "attr", "ep": "expl", "ph": "expl",
    "ng": "neg", "svp": "prt", "cp": "mark", "cm": "mark", "pm": "mark", "rc": "relcl", "ag": "poss", "pg": "prep",
    "sbp": "agent", "app": "appos", "pnc": "compound", "nmc": "compound", "cd": "cc", "ju": "cc", "cj": "conj",
    "par": "parataxis", "re": "ccomp", "rs": "ccomp", "oc": "ccomp", "punct": "punct", "ROOT": "ROOT", "dm": "intj",
}  # fmt: skip
_MODIFIERS = {
    "ADP": "prep", "VERB": "advcl", "AUX": "advcl", "NOUN": "npadvmod", "PROPN": "npadvmod", "PRON": "npadvmod",
}  # fmt: skip
_IN_NOUN_PHRASE = {"DET": "det", "ADJ": "amod", "NUM": "nummod", "ADV": "advmod"}


def in_shared_scheme(parsed: Annotation) -> Annotation:
    heads = list(parsed.heads)
    relations = [_relation(parsed, word) for word in range(len(heads))]
    for word, head in enumerate(parsed.heads):
        if parsed.relations[word] == "cj" and parsed.relations[head] == "cd":  # a conjunct hangs from its "und"
            heads[word] = parsed.heads[head]
    for verb in range(len(heads)):
        while _is_under_auxiliary(parsed, verb, heads[verb], relations[verb]):
            auxiliary = heads[verb]
            heads = [verb if head == auxiliary else head for head in heads]
            heads[verb], heads[auxiliary] = heads[auxiliary], verb
            relations[verb], relations[auxiliary] = relations[auxiliary], "aux"
    return with_passives(with_shared_tags(parsed._replace(heads=heads, relations=relations)), {"werden"})


def _relation(parsed: Annotation, word: int) -> str:
    label, pos, head = parsed.relations[word], parsed.pos[word], parsed.heads[word]
    if label != "nk":
        return _RENAMED.get(label) or _MODIFIERS.get(pos, "advmod")
    if parsed.pos[head] == "ADP" and (pos not in _IN_NOUN_PHRASE or parsed.heads.count(head) == 1):
        return "pobj"
    return "poss" if parsed.tags[word] == "PPOSAT" else _IN_NOUN_PHRASE.get(pos, "compound")


def _is_under_auxiliary(parsed: Annotation, verb: int, head: int, relation: str) -> bool:
    """In TIGER "hat" and "muss" are the heads of their clauses."""
    is_bare = parsed.tags[verb].endswith(("PP", "INF"))
    return relation == "ccomp" and is_bare and head >= 0 and parsed.tags[head].startswith(("VA", "VM"))
