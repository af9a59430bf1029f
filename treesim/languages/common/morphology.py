"""A parser's parts of speech and morphology, as the tags that all languages share."""

from collections.abc import Collection, Mapping

from treesim.languages.annotation import NEGATION_TAG, Annotation

# Beside the Penn Treebank's: VBF is a verb in the future, and VBC one in the conditional or subjunctive.
_OF_POS = {
    "PROPN": "NNP", "ADJ": "JJ", "ADV": "RB", "ADP": "IN", "SCONJ": "IN", "CCONJ": "CC", "DET": "DT", "PRON": "PRP",
    "NUM": "CD", "PART": "RP", "INTJ": "UH", "PUNCT": ".", "SYM": "SYM",
}  # fmt: skip
_OF_TENSE = {"Past": "VBD", "Imp": "VBD", "Pres": "VBZ", "Fut": "VBF"}
_OF_VERB_FORM = {"Part": "VBN", "Ger": "VBG"}


def shared_tag(pos: str, features: Mapping[str, str]) -> str:
    if pos in ("VERB", "AUX"):
        if features.get("VerbForm") != "Fin":
            return _OF_VERB_FORM.get(features.get("VerbForm", ""), "VB")
        return "VBC" if features.get("Mood") in ("Cnd", "Sub") else _OF_TENSE.get(features.get("Tense", ""), "VB")
    if pos == "NOUN":
        return "NNS" if features.get("Number") == "Plur" else "NN"
    if pos == "ADV" and features.get("Polarity") == "Neg":
        return NEGATION_TAG
    return "WP" if pos == "PRON" and "Rel" in features.get("PronType", "") else _OF_POS.get(pos, "X")


def with_shared_tags(parsed: Annotation) -> Annotation:
    return parsed._replace(tags=list(map(shared_tag, parsed.pos, parsed.features)))


def with_passives(parsed: Annotation, auxiliaries: Collection[str]) -> Annotation:
    """For treebanks that do not mark them: a participle with an auxiliary of these lemmas."""
    relations = list(parsed.relations)
    passive = set()
    for word, head in enumerate(parsed.heads):
        if relations[word] == "aux" and parsed.lemmas[word] in auxiliaries and parsed.tags[head] == "VBN":
            passive.add(head)
            relations[word] = "aux:pass"
    for word, head in enumerate(parsed.heads):
        if relations[word] == "nsubj" and head in passive:
            relations[word] = "nsubj:pass"
        elif relations[word] == "obj" and head in passive:  # its agent
            relations[word] = "obl"
    return parsed._replace(relations=relations)
