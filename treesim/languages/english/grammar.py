"""The function words that roles and parses turn on."""

FORMS_OF_BE = frozenset("be am is are was were been being 's 're 'm".split())
FORMS_OF_HAVE = frozenset("have has had having 've 'd".split())
MODALS = frozenset("can ca could may might must shall should will wo would ought 'll 'd".split())
# By relation: "gave her a book" is "gave a book to her".
IMPLIED_PREPOSITIONS = {"iobj": "to", "nmod:poss": "of"}
# Frequency lists do not split contractions as parsers do.
FULL_FORMS = {
    "n't": "not", "'s": "is", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would",
    "ca": "can", "wo": "will",
}  # fmt: skip
