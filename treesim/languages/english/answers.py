"""How answers are worded: yes and no, refusals, and the words that are asserted."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from treesim.languages.english.grammar import FORMS_OF_BE, FORMS_OF_HAVE, MODALS
from treesim.languages.english.negation import NEGATIONS
from treesim.languages.english.stop_words import STOP_WORDS

_POLAR = re.compile(r"(?:(yes|yeah|yep)|no|nope)(?:\s*[,.!;:–—-]+\s*|$)", re.IGNORECASE)
_AUXILIARIES = FORMS_OF_BE | FORMS_OF_HAVE | MODALS | {"do", "does", "did"}
_CONDITION = re.compile(r"\b(?:but|only|unless|except|if|provided|as long as)\b", re.IGNORECASE)
_UNABLE = r"(?:(?:can|could|will) not|(?:am|are|was|were) (?:not able|unable) to)"
_FIND_OUT = r"say|tell|find|confirm|determine|verify|establish|be (?:sure|certain)"
_REFUSAL = re.compile(
    rf"\bI (?:\w+ )?{_UNABLE} (?:\w+ )?(?:answer|help(?! but)|provide|share|assist|remember|recall|{_FIND_OUT})"
    rf"|\bwe (?:\w+ )?{_UNABLE} (?:\w+ )?(?:{_FIND_OUT})\b|^unable to (?:{_FIND_OUT})\b|\b(?:I|we) do not know"
    r"|\bI (?:am not (?:\S+ )?(?:sure|certain)|have no (?:idea|way|information)|"
    r"do not have (?:\w+ )?(?:information|access))",
    re.IGNORECASE,
)
_SILENT_SOURCE = re.compile(
    r"\b(?:context|text|passage|documents?|sources?|information|results)(?: \w+)? (?:does|do) not "
    r"(?:say|state|mention|specify|confirm|indicate|contain)|\b(?:can|could) not be (?:determined|confirmed|verified)"
    r"|\b(?:unclear|uncertain|unknown|not (?:clear|known|certain)) (?:whether|if)"
    r"|\b(?:impossible|not possible|not enough information) to (?:say|tell|know|confirm|determine)",
    re.IGNORECASE,
)
_NEXT_CLAUSE = re.compile(
    r"(?:[,;:]| ?[—–]| -) ?(?=(?:but|so|however|though|although|yet|therefore|thus|hence|which (?:means|leaves)|"
    r"(?:and )?it (?:is|was|must)|I (?:think|believe|would say)|my (?:best )?guess)\b)|;|:| (?=but\b|(?:and )?so it\b)",
    re.IGNORECASE,
)
_CONCESSION = re.compile(r"(?:while|although|though|even though|since|as|because)\b[^,]*,", re.IGNORECASE)
_APOLOGY = re.compile(
    r"\b(?:sorry|apologi[sz]e|apologies|unfortunately|afraid|as an? (?:AI|language))\b", re.IGNORECASE
)
_LAST_POLARITY = re.compile(r"(?:\banswer(?: is:?|:) |\\boxed\{)\"?(?:(yes)|no)(?=[.,;!}\"]|$)", re.IGNORECASE)
_CONCLUSION = re.compile(
    r"(?i:\banswer(?: is:?|:) (?:option )?)\(?([A-Z](?=[.):,] )|[^\s()]+?(?: [A-Z]\w*)*(?=\)?\.?$))"
)
_FINAL = re.compile(r"\bfinal answer(?: is:?|:) (.+)|\\boxed\{([^{}]+)\}", re.IGNORECASE)
_TRUTH = re.compile(
    r"(?:^|\b(?:answer|statement|claim|this|that|it) is )(not )?(true|false)(?=[.,;:!]|$)", re.IGNORECASE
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


def without_refusals(sentence: str, impersonal: bool) -> str:
    """A caveat does not cancel the clause beside it: "I cannot be sure, but it is Paris"."""
    if not _declines(sentence, impersonal):
        return sentence
    concession = _CONCESSION.match(sentence)
    starts = {0, concession.end() if concession else 0, *(match.end() for match in _NEXT_CLAUSE.finditer(sentence))}
    clauses = [sentence[start:end] for start, end in pairwise([*sorted(starts), len(sentence)])]
    return "".join(" " * len(c) if _declines(c, impersonal) or _APOLOGY.search(c) else c for c in clauses)


def _declines(text: str, impersonal: bool) -> bool:
    return is_refusal(text) or bool(impersonal and _SILENT_SOURCE.search(text))


def last_polarity(text: str) -> bool | None:
    given = list(_LAST_POLARITY.finditer(text))
    return bool(given[-1][1]) if given else None


def conclusion(said: Sequence[str], reference: str) -> str:
    """The final answer; or the last letter, number or name that "the answer is", if the reference is of that kind."""
    if reference.lower() in ("true", "false") and (truth := _TRUTH.search(" ".join(said))):
        return "true" if (truth[2].lower() == "true") != bool(truth[1]) else "false"
    if final := [found[1] or found[2] for found in map(_FINAL.search, said) if found]:
        return final[-1]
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
