"""Numbers in digits and in words, with exact values."""

import re
import unicodedata
from fractions import Fraction

SCALES = {
    "dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12,
    "lakh": 10**5, "crore": 10**7, "lakhs": 10**5, "crores": 10**7,
    "k": 10**3, "m": 10**6, "mn": 10**6, "mln": 10**6, "bn": 10**9, "b": 10**9,
    "bln": 10**9, "tn": 10**12, "mio": 10**6, "mio.": 10**6, "mrd": 10**9, "mrd.": 10**9, "md": 10**9,
}  # fmt: skip
_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand""".split()
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth""".split()
_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
TIMES = {"once": 1, "twice": 2, "thrice": 3}

_FRACTION = r"\d{0,9} ?[¼-¾⅐-⅞]|(?:\d{1,9} )?\d\d?/[1-9]\d?(?![\d/])"
_GROUPED = r"(?:[1-9]\d?(?:,\d\d)+,\d{3}|\d{1,3}(?:,\d{3})+)(?!\d)"  # in India, by twos
# Grouped by full stops, so that it is no English number. With four groups it may be an address.
CONTINENTAL = r"[1-9]\d{0,2}(?:(?:\.\d{3})+,\d\d?|(?:\.\d{3}){2}(?:\.000)?)(?![.,]?\d)"
DIGITS = rf"{_FRACTION}|{CONTINENTAL}|(?:{_GROUPED}|\d+)(?:\.\d+)?(?:e[-+]?\d\d?\b)?|\.\d+"
_CARDINAL = rf"(?:{'|'.join(_CARDINALS)})\b"
_ORDINAL = rf"(?:{'|'.join(_ORDINALS)})\b"
_LARGE = r"(?:million|billion)\b"
WORDS = (
    rf"(?:an?|{_CARDINAL})[ -](?:{'|'.join(_DENOMINATORS)})s?\b(?:(?<=s)|(?<=half)|(?= of\b)|(?!\s\w))|half\b"
    rf"|(?:(?:twenty|thirty)[ -])?{_ORDINAL}|(?:{'|'.join(TIMES)})\b|(?:an? )?(?=dozen\b|{_LARGE})"
    rf"|(?:a (?=hundred|thousand))?{_CARDINAL}(?:(?: {_LARGE},?)?(?: - |[ -]| and | point ){_CARDINAL}){{0,12}}"
    rf"(?: {_LARGE})?"
)


def is_ordinal(words: str) -> bool:
    return words.endswith(tuple(_ORDINALS))


def from_digits(written: str) -> Fraction:
    if not written[-1].isdecimal():
        whole = Fraction(written[:-1].strip() or 0)
        return whole + Fraction(unicodedata.numeric(written[-1])).limit_denominator(10)
    if re.fullmatch(rf"{CONTINENTAL}|\d+,\d\d?", written):
        return Fraction(written.replace(".", "").replace(",", "."))
    return sum(map(Fraction, written.replace(",", "").split()), Fraction(0))


def from_words(written: str) -> tuple[Fraction, int]:
    """The value of the longest number with which a match of `WORDS` starts, and its length in characters."""
    from text_to_num import alpha2digit

    words = list(re.finditer(r"\w+", written.lower()))
    forms = ["one" if word[0] in ("a", "an") else word[0] for word in words]
    if len(forms) <= 1 and (simple := {"": 1, "half": 0.5, **TIMES}.get("".join(forms))):
        return Fraction(simple), len(written)
    if len(forms) == 2 and (denominator := _DENOMINATORS.get(forms[1].removesuffix("s"))):
        is_rank = forms[0] in ("twenty", "thirty") and is_ordinal(forms[1])
        if not is_rank:
            return from_words(forms[0])[0] / denominator, len(written)
    for count in range(_before_range(forms), 0, -1):
        digits = re.fullmatch(r"([\d.]+)(?:st|nd|rd|th)?", alpha2digit(" ".join(forms[:count]), "en", threshold=0))
        if digits:
            return Fraction(digits[1]), words[count - 1].end()
    raise ValueError(written)


def _before_range(forms: list[str]) -> int:
    """How many words to read: "two hundred and five" is one number; "two hundred and five hundred" is two."""
    for index, form in enumerate(forms):
        if form == "and":
            before, later = forms[index - 1], forms[index + 1 :]
            if before not in SCALES or before in later:
                return index
    return len(forms)
