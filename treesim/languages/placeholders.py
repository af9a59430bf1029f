"""The placeholders of a program's messages, which are written alike in every language."""

from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import NamedTuple

import regex
from babel import localedata
from babel.numbers import format_percent

from treesim.languages.identifiers import addresses

_NAME = r"[A-Za-z_]\w*(?:[.-]\w+)*"
_PRINTF = r"[-+#0]?\d{0,2}(?:\.\d\d?)?(?:ll?|z)?[sdiufgxX@](?![a-z]{3})"
_IN_LATEX = r"\\[a-zA-Z]+ ?(?:\[\w*\]|\{[^{}]*\})*|\^|\b\w_"
_FORMS = (
    rf"\{{\{{\{{? ?[-#/$.]? ?(?:{_NAME}|\d\d?)(?: ?[|,][^{{}}]{{1,40}})? ?\}}?\}}\}}",  # Mustache, Jinja, i18next
    rf"\{{ ?(?:{_NAME}|\d\d?), ?(?P<branches>plural|select|selectordinal)(?=,)",  # ICU
    rf"(?<!{_IN_LATEX})[$%#]?\{{(?: ?\${_NAME} ?|(?:{_NAME}|\d\d?)"  # Python, .NET, Java, shell, Ruby, Fluent
    r"(?:![rsa])?(?::[^{}\s]{1,20}|, ?(?:number|date|time)[^{}]{0,20})?)\}",
    r"(?<!\w)(?P<unnumbered>\{(?::[^{}\s]{1,20})?\})",
    rf"(?<![\d%])(?:%[A-Z_]{{2,}}\d?%|%(?:\d\d?\$|\({_NAME}\)){_PRINTF}|(?P<unnumbered>%{_PRINTF}))",
    r"(?<![\w%])(?P<like_percent>%L?[1-9])(?![\w$]|[.,]\d)",  # Qt
    r"(?<![\w$])\$(?:[A-Z_]{2,}\d?\$|(?![A-Z]+\b)[A-Za-z_]{3,}\b(?![$(^{]))",  # WebExtensions, PHP
    r"(?<!\S):[a-z][a-z_]{2,}\b(?!:)",  # Laravel
    r"</?\d\d?/?>",  # the tags of i18next and Lingui
)
_PLACEHOLDER = regex.compile(f"(?=[{{%$#:<])(?:{'|'.join(_FORMS)})")


class Placeholder(NamedTuple):
    start: int
    end: int
    name: str  # the same for two that show the same argument in the same way, such as a first %s and %1$s


def placeholders(text: str, language_code: str) -> Iterator[Placeholder]:
    positions, has_branches = count(), False
    for match in _PLACEHOLDER.finditer(text):
        start, name = match.start(), match[0].replace(" ", "")
        # In "{n, plural, one {file} other {files}}", every second level of braces holds text.
        is_branch = has_branches and (text.count("{", 0, start) - text.count("}", 0, start)) % 2
        has_branches = has_branches or bool(match["branches"])
        is_percent = match["like_percent"] and _puts_percent_first(language_code)
        is_escape = name[0] == "%" and any(address.start <= start < address.end for address in addresses(text))
        if is_branch or is_percent or is_escape:
            continue
        if match["unnumbered"]:
            name = f"%{next(positions) + 1}${name[1:]}" if name[0] == "%" else f"{{{next(positions)}{name[1:]}"
        yield Placeholder(start, match.end(), name)


@cache
def _puts_percent_first(language_code: str) -> bool:
    """As Turkish does."""
    return localedata.exists(language_code) and format_percent(0.5, locale=language_code).startswith("%")
