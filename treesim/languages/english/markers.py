"""Finding the markers of an English text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from treesim.languages.english.grammar import MODALS
from treesim.languages.english.marker_words import NEGATED_AFTER, NEGATED_BEFORE, SENSES
from treesim.languages.english.tenses import tenses
from treesim.languages.english.word_classes import is_question
from treesim.languages.markers import (
    CONNECTIVE,
    COORDINATOR,
    FOCUS,
    IDLE,
    LATER,
    MODALITY,
    PERSON,
    PREPOSITION,
    QUANTIFIER,
    Marker,
    Parsed,
)

Phrase = tuple[str, ...]


def _phrases() -> dict[Phrase, tuple[str, frozenset[str]]]:
    found: dict[Phrase, tuple[str, frozenset[str]]] = {}
    for kind, by_sense in SENSES.items():
        senses = defaultdict(set)
        for sense, listed in by_sense.items():
            for phrase in listed.split(", "):
                senses[tuple(phrase.split())].add(sense)
        found |= {phrase: (kind, frozenset(names)) for phrase, names in senses.items()}
    return found


_PHRASES = _phrases()
_LONGEST = {first: max(len(phrase) for phrase in _PHRASES if phrase[0] == first) for first, *_ in _PHRASES}
_OPTIONAL_SENSES = frozenset(
    {"certain", "none", "all", "some", "cause", "concession", "inclusion", "meanwhile", "condition"}
)
_NEGATIVE = frozenset({"not", "never", "no", "neither", "nobody", "nothing", "nor"})
_OPEN_QUESTIONS = frozenset({"how", "where", "what", "which"})


def read_markers(parse: Parsed, forms: Sequence[str]) -> list[Marker]:
    markers = [marker for words in _listed_phrases(forms) if (marker := _marker(parse, forms, words))]
    return markers + list(tenses(parse, forms, markers))


def _listed_phrases(forms: Sequence[str]) -> Iterator[range]:
    start = 0
    while start < len(forms):
        lengths = range(min(_LONGEST.get(forms[start], 0), len(forms) - start), 0, -1)
        length = next((n for n in lengths if tuple(forms[start : start + n]) in _PHRASES), 0)
        if length:
            yield range(start, start + length)
        start += length or 1


def _marker(parse: Parsed, forms: Sequence[str], words: range) -> Marker | None:
    """Nothing where the words serve as something else, as "May" and "the will" do."""
    (kind, senses), first, last = _PHRASES[tuple(forms[words.start : words.stop])], words.start, words[-1]
    pos, relation, is_one_word = parse.pos[first], parse.relations[first], len(words) == 1
    if is_one_word and kind != IDLE and (pos == "PROPN" or (pos == "NOUN" and kind != QUANTIFIER)):
        return None
    if kind == MODALITY:
        return _modal(parse, forms, words, senses)
    if kind == CONNECTIVE and is_one_word and (relation in ("root", "amod") or (first == 0 and _asks(forms))):
        return None
    if kind == PREPOSITION and is_one_word and relation != "case":
        return Marker(IDLE, words, senses, first) if relation == "mark" and forms[first] != "without" else None
    if kind == QUANTIFIER and forms[first] in ("most", "much") and parse.pos[parse.heads[first]] in ("ADJ", "ADV"):
        return None
    if kind == QUANTIFIER and first and forms[first - 1] == "how":
        return Marker(IDLE, words, frozenset({"degree"}), first)
    is_under_negation = not _NEGATIVE.isdisjoint(forms[max(0, first - 4) : first])
    if forms[first].startswith("any") and (is_under_negation or is_question(forms)):
        senses -= {"all"}
    if kind == PERSON and relation == "nsubj" and forms[0] in _OPEN_QUESTIONS and is_question(forms):
        senses |= {"anyone"}  # "how do I" and "how do you"
    if kind == IDLE and LATER in senses:
        return Marker(kind, words, senses, _next_verb(parse, words, default=first))
    head = first if kind == PERSON else _first_word_outside(parse, last, words)
    is_optional = kind in (PREPOSITION, COORDINATOR, PERSON) or not senses.isdisjoint(_OPTIONAL_SENSES)
    return Marker(kind, words, senses, head, is_optional and kind != FOCUS and "without" not in senses)


def _asks(forms: Sequence[str]) -> bool:
    return forms[0] in ("when", "where") and is_question(forms) and "," not in forms


def _first_word_outside(parse: Parsed, word: int, words: range) -> int:
    """The head of a phrase; or for one that heads its own, as "all of them" does, its next dependent."""
    below = (later for later in range(words.stop, min(words.stop + 5, len(parse.heads))) if parse.heads[later] in words)
    dependent = next((later for later in below if parse.relations[later] in ("nmod", "obl")), None)
    while word in words and parse.heads[word] >= 0:
        word = parse.heads[word]
    return word if dependent is None else dependent


def _modal(parse: Parsed, forms: Sequence[str], words: range, senses: frozenset[str]) -> Marker | None:
    first, form = words.start, forms[words.start]
    following = forms[words.stop] if words.stop < len(forms) else ""
    if len(words) == 1 and ((form == "need" and following != "not") or _is_active_verb(parse, first)):
        return None
    is_auxiliary = len(words) == 1 and (form in MODALS or form == "need")
    verb = _governed_verb(parse, words)
    clause_start = max((word + 1 for word in range(first) if parse.pos[word] in ("PUNCT", "SCONJ")), default=0)
    if following in ("not", "never") and (is_auxiliary or form in ("is", "are")):
        words = range(first, words.stop + 1)
        negated = NEGATED_BEFORE if form == "need" else NEGATED_AFTER
        senses = frozenset(negated.get(sense, sense) for sense in senses)
        senses |= {"unnecessary"} if form in ("may", "might") else set()
    elif _is_negated_before(forms[clause_start:first], is_auxiliary):
        negated = NEGATED_AFTER if is_auxiliary else NEGATED_BEFORE
        senses = frozenset(negated.get(sense, sense) for sense in senses)
    elif is_auxiliary and "not" in forms[words.stop : verb]:  # "can I not"
        senses = frozenset(NEGATED_AFTER.get(sense, sense) for sense in senses)
    if is_auxiliary and forms[0] in _OPEN_QUESTIONS and form != "must" and is_question(forms):
        senses |= {"possible", "advised"}  # "how can I" and "how should I" ask what "how do I" does
        return Marker(MODALITY, words, senses, verb, is_optional=True)
    return Marker(MODALITY, words, senses, verb, is_optional=not senses.isdisjoint({"certain", "never"}))


def _is_active_verb(parse: Parsed, word: int) -> bool:
    """As in "she recommended it", against "it is recommended"."""
    return parse.tags[word] == "VBD" and parse.pos[word] == "VERB"


def _is_negated_before(earlier: Sequence[str], is_auxiliary: bool) -> bool:
    """An auxiliary is negated by its subject, as in "nobody may", but not by the clause around it."""
    return bool(
        (_NEGATIVE - {"not"}).intersection(earlier[-5:]) if is_auxiliary else _NEGATIVE.intersection(earlier[-3:])
    )


def _governed_verb(parse: Parsed, words: range) -> int:
    head = parse.heads[words.start]
    if head >= 0 and parse.relations[words.start] in ("aux", "advmod"):
        return head
    subjects = (
        word for word in range(words.start) if parse.heads[word] == words.start and "subj" in parse.relations[word]
    )
    return _next_verb(parse, words, default=next(subjects, words.start))


def _next_verb(parse: Parsed, words: range, default: int) -> int:
    later = range(words.stop, min(words.stop + 6, len(parse.pos)))
    return next((word for word in later if parse.pos[word] == "VERB"), default)
