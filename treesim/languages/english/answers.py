"""How answers are worded: yes and no, refusals, and the words that are asserted."""

import re
import unicodedata
from collections.abc import Sequence

from treesim.languages.english.grammar import FORMS_OF_BE, FORMS_OF_HAVE, MODALS
from treesim.languages.english.negation import NEGATIONS
from treesim.languages.english.stop_words import STOP_WORDS

_POLAR = re.compile(r"(?:(yes|yeah|yep)|no|nope)(?:\s*[,.!;:–—-]+\s*|$)", re.IGNORECASE)
_AUXILIARIES = FORMS_OF_BE | FORMS_OF_HAVE | MODALS | {"do", "does", "did"}
_CONDITION = re.compile(r"\b(?:but|only|unless|except|if|provided|as long as)\b", re.IGNORECASE)
_REFUSAL = re.compile(
    r"\bI (?:\w+ )?(?:(?:can|could|will) not|am (?:not able|unable) to) (?:\w+ )?(?:answer|help|say|tell|provide|find|"
    r"confirm|determine|verify|share|assist)|\bI (?:do not know|am not (?:sure|certain)|have no (?:idea|way))",
    re.IGNORECASE,
)
_CONCLUSION = re.compile(
    r"(?i:\banswer(?: is:?|:) (?:option )?)\(?([A-Z](?=[.):,] )|[^\s()]+?(?: [A-Z]\w*)*(?=\)?\.?$))"
)
_SHAPES = (re.compile(r"[A-Z]"), re.compile(r"[-$€£]?\d[\d.,]*%?"), re.compile(r"[A-Z][a-z]+(?: [A-Z]\w*)*"))
_TOKEN = re.compile(r"[^\W_]+|[,;:.!?()]")
_ENDS_NEGATION = frozenset([*",;:.!?()", "but", "and", "until", "than"])
_OTHER_PERSON = {"i": "you", "my": "your", "me": "you", "am": "are"}


def polarity(text: str) -> tuple[bool | None, str]:
    """Whether a text opens with yes or with no, and the rest of it."""
    opening = _POLAR.match(text)
    return (bool(opening[1]), text[opening.end() :]) if opening else (None, text)


def has_condition(text: str) -> bool:
    return bool(_CONDITION.search(text))


def is_refusal(sentence: str) -> bool:
    return bool(_REFUSAL.search(sentence))


def conclusion(said: Sequence[str], reference: str) -> str:
    """The last letter, number or name that "the answer is", if the reference is one of that kind."""
    given = [found[1] for found in map(_CONCLUSION.search, said) if found]
    is_rival = given and any(shape.fullmatch(given[-1]) and shape.fullmatch(reference) for shape in _SHAPES)
    return given[-1] if is_rival else ""


def as_statement(words: Sequence[str], subject_end: int, is_true: bool) -> str:
    """What a yes or a no says, for a question that opens with its auxiliary and then its subject."""
    if not words or words[0].lower() not in _AUXILIARIES or subject_end < 2:
        return ""
    ordered = [*words[1:subject_end], words[0].lower(), *["not"] * (not is_true), *words[subject_end:]]
    statement = " ".join(_OTHER_PERSON.get(word.lower(), word) for word in ordered if word != "?")
    return f"{statement[0].upper()}{statement[1:]}."


def key_words(text: str, asserted_only: bool = False) -> list[str]:
    """In lower case and without accents. With `asserted_only`, not those that follow a negation in their phrase."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(c))
    tokens = _TOKEN.findall(re.sub(r"(?<=\b\w)\.(?=\w\b)|(?<=\d),(?=\d)", "", bare))
    words, negated = [], False
    for token, following in zip(tokens, [*tokens[1:], ""]):
        negated = token not in _ENDS_NEGATION and (negated or (token in NEGATIONS and following != "only"))
        if token.isalnum() and not (negated and asserted_only):
            words.append(token)
    return [word for word in words if word not in STOP_WORDS] or words
