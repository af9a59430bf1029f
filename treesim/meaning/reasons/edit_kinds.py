"""What kind of change an edit is. This words a reason, and has no say in the label."""

from treesim.meaning.comparison import AlignedPair, Edit
from treesim.parsing.reading import Reading

_POLAR = frozenset({"ADJ", "ADV", "VERB", "ADP", "SCONJ"})
_VERBAL = frozenset({"VERB", "AUX"})
_LONGEST_OF_A_CLASS = 4  # words


def kind_of(pair: AlignedPair, edit: Edit) -> str:
    sides, language = [(pair.a, edit.a), (pair.b, edit.b)], pair.a.language
    forms = [[text.forms[word] for word in words] for text, words in sides]
    tags = [{text.parse.pos[word] for word in words if text.forms[word] not in language.glue} for text, words in sides]
    negated = [sum(word in words for word in text.negations) % 2 for text, words in sides]
    if negated[0] != negated[1]:
        return "negation"
    if forms[0] == forms[1] and not (language.negation_words | language.quantifiers).isdisjoint(forms[0]):
        return "scope"
    if _is_other_tense(sides):
        return "tense"
    if _is_other_number(sides):
        return "quantifier"
    classes = {} if pair.is_translation else {"modality": language.modal_words, "quantifier": language.quantifiers}
    for kind, members in classes.items():
        is_short = max(map(len, forms)) <= _LONGEST_OF_A_CLASS
        if is_short and members.intersection(forms[0]) != members.intersection(forms[1]):
            return kind
    if any(words and text.forms[words.start] in text.language.condition_words for text, words in sides):
        return "condition"
    if not (edit.a and edit.b):
        return "omitted" if edit.a else "added"
    for kind, tag in (("name", "PROPN"), ("quantity", "NUM")):
        if tag in tags[0] & tags[1]:
            return kind
    return "opposite" if pair.opinion.relation == "contradicts" and all(side & _POLAR for side in tags) else "other"


def _is_other_tense(sides: list[tuple[Reading, range]]) -> bool:
    """Forms of one verb, or of none but auxiliaries, of which the modal ones are the same."""
    are_verbs = [bool(words) and all(text.parse.pos[word] in _VERBAL for word in words) for text, words in sides]
    if not all(are_verbs):  # a parser may take one of the forms for a noun
        return any(are_verbs) and _are_forms_of_one_word(sides)
    ours, theirs = (
        {text.parse.lemmas[word] for word in words if text.parse.pos[word] == "VERB" or _is_modal(text, word)}
        for text, words in sides
    )
    return ours == theirs


def _is_other_number(sides: list[tuple[Reading, range]]) -> bool:
    return _are_forms_of_one_word(sides) and all(text.parse.pos[words[0]] == "NOUN" for text, words in sides)


def _are_forms_of_one_word(sides: list[tuple[Reading, range]]) -> bool:
    (a, ours), (b, theirs) = sides
    if not len(ours) == len(theirs) == 1:
        return False
    return a.parse.lemmas[ours[0]] == b.parse.lemmas[theirs[0]] and a.forms[ours[0]] != b.forms[theirs[0]]


def _is_modal(text: Reading, word: int) -> bool:
    return text.forms[word] in text.language.modal_words - text.language.future_words
