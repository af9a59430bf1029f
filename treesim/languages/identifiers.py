"""Addresses and codes, which are written alike in every language."""

import re
from collections.abc import Iterator

from treesim.languages.quantity import Quantity

_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+|\b(?:https?://|www\.)[^\s<>\"]*[\w/]")
_CODE = re.compile(r"(?<![\w.-])(?=[\w-]*\d)[A-Za-z\d]+(?:[-_][A-Za-z\d]+)*")
_CODE_DIGITS = 3  # with fewer, as in b2b and h2o, it is a word


def addresses(text: str) -> Iterator[Quantity]:
    return (Quantity(*match.span(), "identifier", (match[0].lower(),), "address") for match in _ADDRESS.finditer(text))


def codes(text: str) -> Iterator[Quantity]:
    for match in _CODE.finditer(text):
        code, digits = match[0], sum(map(str.isdigit, match[0]))
        # 500mg, 1990s and 300-page are numbers with something after them.
        is_mixed = re.search(r"[A-Za-z]\d|^[A-Z]+[-_]\d", code) and not re.match(r"(?i)(usd|eur|gbp)\d+$", code)
        if (is_mixed and digits >= _CODE_DIGITS) or re.fullmatch(r"\d+(-\d+){2,}|\d{31,}", code):
            yield Quantity(*match.span(), "identifier", (re.sub("[-_]", "", code.lower()),), "code")
