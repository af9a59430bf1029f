"""Addresses and codes, which are written alike in every language."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from treesim.languages.quantity import Quantity, Tagged

_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+|\b(?:https?://|www\.)[^\s<>\"]*[\w/]")
_CODE = re.compile(r"(?<![\w.-])(?=[\w-]*\d)[A-Za-z\d]+(?:[-_][A-Za-z\d]+)*")
_CODE_DIGITS = 3  # with fewer, as in b2b and h2o, it is a word


def addresses(text: str) -> Iterator[Quantity]:
    return (Quantity(*match.span(), "identifier", (match[0].lower(),), "address") for match in _ADDRESS.finditer(text))


def is_padded_code(parse: Tagged, start: int, digits: str) -> bool:
    """Of a number without a unit. Two digits are padded in dates too, so they are a code only after a noun."""
    if not re.fullmatch(r"0\d+", digits):
        return False
    before = bisect_right(parse.ends, start) - 1
    follows_noun = before >= 0 and parse.pos[before] in ("NOUN", "PROPN", "X")
    return len(digits) > 2 or (follows_noun and not re.match(r"[-/.:]\d", parse.text[start + 2 : start + 4]))


def codes(text: str) -> Iterator[Quantity]:
    for match in _CODE.finditer(text):
        code, digits = match[0], sum(map(str.isdigit, match[0]))
        # 500mg, 1990s and 300-page are numbers with something after them.
        is_mixed = re.search(r"[A-Za-z]\d|^[A-Z]+[-_]\d", code) and not re.match(r"(?i)(usd|eur|gbp)\d+$", code)
        if (is_mixed and digits >= _CODE_DIGITS) or re.fullmatch(r"\d+(-\d+){2,}|\d{31,}", code):
            yield Quantity(*match.span(), "identifier", (re.sub("[-_]", "", code.lower()),), "code")
