"""Approximate dependencies for trees that come with constituents only."""

from collections.abc import Sequence

from treesim.parsing.parse import Parse
from treesim.parsing.universal import shared_relations

Node = tuple[str, int]  # a label or tag, and its head word
# The labels that head a phrase, in order of preference. Content words win, as in Universal Dependencies.
_HEADS = {
    "VP": ("VP", "VB", "MD"),
    "S": ("VP", "S", "ADJP", "NP"),
    "PP": ("NP", "S", "PP", "ADJP"),
    "ADJP": ("JJ", "VB", "ADJP"),
    "ADVP": ("RB", "ADVP"),
    "ROOT": ("S", "VP", "NP"),
}
_BY_LABEL = {
    "DT": "det", "PDT": "det", "CD": "nummod", "QP": "nummod", "PRP$": "nmod:poss", "POS": "case", "CC": "cc",
    "MD": "aux", "RB": "advmod", "ADVP": "advmod", "PRT": "compound:prt", "RP": "compound:prt", "EX": "expl",
}  # fmt: skip


def dependencies(parse: Parse) -> tuple[list[int], list[str]]:
    heads, relations = [-1] * len(parse.words), ["root"] * len(parse.words)
    # At each position, the largest finished node that starts there, and where it ends.
    finished = [((tag, word), word + 1) for word, tag in enumerate(parse.tags)]
    for label, start, end in reversed(parse.phrases):
        children, position = list[Node](), start
        while position < end:
            child, position = finished[position]
            children.append(child)
        chosen = _head_child(label, children, parse)
        head_label, head = children[chosen]
        coordinated = False
        for index, (child_label, word) in enumerate(children):
            coordinated |= index > chosen and child_label == "CC"
            if index != chosen:
                conjunct = coordinated and child_label[:2] == head_label[:2]
                heads[word] = head
                relations[word] = "conj" if conjunct else _relation(label, children[index], head, parse)
        finished[start] = ((label, head), end)
    passives = {heads[word] for word, relation in enumerate(relations) if relation == "aux:pass"}
    relations = [f"{r}:pass" if r == "nsubj" and head in passives else r for head, r in zip(heads, relations)]
    return heads, shared_relations(parse.words, parse.tags, heads, relations, parse.language)


def _head_child(label: str, children: Sequence[Node], parse: Parse) -> int:
    labels = [child_label for child_label, _ in children]
    if label == "VP" and "VP" not in labels and parse.lemmas[children[0][1]] in parse.language.forms_of_be:
        preferred: Sequence[str] = ("ADJP", "NP", "PP", "VB")
    elif label == "VP" and labels[0].startswith("VB") and "CC" in labels:
        preferred = ("VB",)
    else:
        preferred = _HEADS.get("S" if label.startswith("S") else label, ())
    if not preferred:
        first_conjunct = labels[: labels.index("CC") or None] if "CC" in labels else labels
        if nouns := [index for index, child_label in enumerate(first_conjunct) if child_label.startswith("NN")]:
            return nouns[-1]
    for prefix in preferred or ("NP", "PRP", "CD", "JJ"):
        for index, child_label in enumerate(labels):
            if child_label.startswith(prefix):
                return index
    return next((index for index, (_, word) in enumerate(children) if parse.pos[word] != "PUNCT"), 0)


def _relation(parent: str, child: Node, head: int, parse: Parse) -> str:
    label, word = child
    in_clause = parent == "VP" or parent.startswith("S")
    if parse.pos[word] == "PUNCT":
        return "punct"
    if label in _BY_LABEL:
        return _BY_LABEL[label]
    if label in ("IN", "TO"):
        return "case" if parent == "PP" else "mark"
    if label.startswith("VB") and parent == "VP":
        if parse.lemmas[word] not in parse.language.forms_of_be:
            return "aux"
        return "aux:pass" if parse.tags[head] == "VBN" else "aux" if parse.tags[head].startswith("VB") else "cop"
    if label == "PP":
        return "obl" if in_clause else "nmod"
    if label.startswith(("NP", "NN", "PRP", "WHNP")):
        if in_clause:
            return "obj" if parent == "VP" else "nsubj"
        return "appos" if word > head else "nmod:poss" if label == "NP" else "compound"
    if label.startswith(("S", "VP")):
        return "acl" if not in_clause else "ccomp" if parent == "VP" else "advcl"
    if label.startswith(("JJ", "ADJP", "VB")):
        return "xcomp" if in_clause else "amod"
    return "dep"
