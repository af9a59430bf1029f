"""The Penn Treebank's tags, and the universal ones."""

TAG_OF_POS = {"VERB": "VB", "AUX": "VB", "NOUN": "NN", "PROPN": "NNP", "ADJ": "JJ", "ADV": "RB", "ADP": "IN"}
_POS_BY_TAG_PREFIX = {
    "NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "WRB": "ADV",
    "PRP": "PRON", "WP": "PRON", "WDT": "PRON", "EX": "PRON", "DT": "DET", "PDT": "DET", "IN": "ADP",
    "RP": "ADP", "TO": "PART", "POS": "PART", "CC": "CCONJ", "CD": "NUM", "UH": "INTJ", "SYM": "SYM",
    "$": "SYM", "HYPH": "PUNCT",
}  # fmt: skip


def pos_of_tag(tag: str) -> str:
    for prefix, pos in _POS_BY_TAG_PREFIX.items():
        if tag.startswith(prefix):
            return pos
    return "X" if tag[:1].isalpha() else "PUNCT"
