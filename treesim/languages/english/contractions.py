"""Contractions written out, with any apostrophe or none, so that each has one spelling and keeps its negation."""

import re

from treesim.languages.spelling import APOSTROPHES

_AUXILIARIES = "do|does|did|is|are|was|were|has|have|had|would|could|should|must|might|need|ca|wo|sha|ai"
_STEMS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_SUBJECTS = "i|you|he|she|it|we|they|that|this|there|here|what|who|where|when|why|how|could|would|should|might|must|let"
_ENDINGS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "s": "is"}
# Those that are no other word without their apostrophe, as "well", "ill" and "its" are.
_UNMARKED = "im|ive|(?:you|they)(?:re|ve|ll)|(?:we|could|would|should)ve|(?:he|she|that|there|what)s|itll"
_PERFECT = {
    "s": (re.compile(r" (?:\w+ly |not |never |just |always )?(?:been|got|had)\b", re.IGNORECASE), "has"),
    "d": (re.compile(r" (?:\w+ly |not |never |just )?(?:been|got|had|better|\w+[^e]ed|\w{2,}en)\b"), "had"),
}

CONTRACTION = re.compile(
    rf"\b(?:(?P<auxiliary>{_AUXILIARIES})(?:n| n(?=[{APOSTROPHES}]))[{APOSTROPHES}]?t|(?P<cannot>can)not"
    rf"|(?P<subject>{_SUBJECTS})[{APOSTROPHES}]?(?P<ending>{'|'.join(_ENDINGS)}))\b",
    re.IGNORECASE | re.ASCII,
)


def written_out(match: re.Match[str]) -> str:
    """The full form of a match of `CONTRACTION`."""
    written = match[0]
    if not match["subject"]:
        auxiliary = (match["auxiliary"] or match["cannot"]).lower()
        full = f"{_STEMS.get(auxiliary, auxiliary)} not"
    elif written.isalpha() and (not re.fullmatch(_UNMARKED, written.lower()) or written.isupper()):
        return written
    elif (subject := match["subject"].lower()) == "let":
        full = "let us"
    else:
        ending = match["ending"].lower()
        perfect, verb = _PERFECT.get(ending, (None, ""))
        full = f"{subject} {verb if perfect and perfect.match(match.string, match.end()) else _ENDINGS[ending]}"
    starts_sentence = match.string[: match.start()][-2:] in ("", ". ", "? ", "! ")
    keeps_capital = written[0].isupper() and (starts_sentence or not written.isupper())
    return full.capitalize() if keeps_capital or full.startswith("i ") else full
