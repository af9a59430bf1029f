"""The numbers and formulas of a text, each read whole: there is no 6 in 6√2."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from treesim.languages.quantity import Quantity
from treesim.meaning.grade.formulas import FUNCTIONS
from treesim.parsing.reading import Reading

BOX = re.compile(r"\\(?:boxed|fbox) ?\{")
_DELIMITED = re.compile(r"\$\$.{1,400}?\$\$|\$(?! )[^$]{1,400}(?<! )\$(?!\d)|\\\(.{1,400}?\\\)|\\\[.{1,400}?\\\]")
_NUMBER = r"(?:\d\d?(?:,\d\d)+,\d{3}|\d{1,3}(?:,\d{3})+)(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<!\w)\.\d+"
_NUMERAL = re.compile(rf"[-−–]?(?:{_NUMBER})")
_NEXT_WORD = re.compile(r"(?:[$}]|\\\))* ?(?!in\b)(°?[a-zA-Zµ]+(?:/[a-z]+)?(?:[²³]|\^[23])?)")
_BOTH_SIGNS = re.compile(r"(?:±|\\pm) ?$")
_TOKEN = re.compile(rf"(?P<number>{_NUMBER})|(?P<command>\\[a-zA-Z]+|\\.)|(?P<word>[a-zA-Z]+)|\S")
_SIGNS = frozenset("+-−–*/^×·⋅÷_√π∞θαβλ⁻⁰¹²³⁴⁵⁶⁷⁸⁹½⅓⅔¼¾")
_OPENING, _CLOSING = ("(", "[", "{", r"\{"), (")", "]", "}", r"\}")
_BETWEEN_FORMULAS = re.compile(
    r"\\(?:[()\[\]\\]|boxed|fbox|approx|pm|q?quad|[lgn]eq?|in|to|implies|\w*arrow|begin|end)"
)
_NAMES = frozenset([*FUNCTIONS, "sqrt", "pi"])
# Without one of these, "1914-18" and "24/7" are no arithmetic.
_SURELY_MATHS = re.compile(r"[\\√π^×·⋅÷⁰¹²³⁴-⁹]|sqrt|\dpi|[\w)] ?[+*] ?[\w(]")
_OPERATOR_BEFORE, _OPERATOR_AFTER = (
    re.compile(r"(?:[+*/^√π\d)]|[+*/−-] |[ (]-)$"),
    re.compile(r"[+*/^²³(]| [+*/−-] |-\d"),
)
_LONGEST_PRODUCT = 3  # letters, as in "mgh"


class Figure(NamedTuple):
    start: int
    end: int
    formula: str  # a plain quantity's is its number
    quantity: Quantity | None = None
    unit: Quantity | None = None  # one of the unit that follows it


class Final(NamedTuple):
    """The letter or the figure that an answer settles on."""

    start: int
    end: int
    is_right: bool


class _OneOf(NamedTuple):
    """The text "1 km", as much parsed as reading its quantity needs."""

    text: str
    starts: Sequence[int] = (0, 2)
    lemmas: Sequence[str] = ("1", "")
    pos: Sequence[str] = ("NUM", "NOUN")

    @property
    def ends(self) -> Sequence[int]:
        return 1, len(self.text)


def is_surely_maths(text: str) -> bool:
    return bool(_SURELY_MATHS.search(text))


def figures_of(reading: Reading, expects_formula: bool) -> list[Figure]:
    text = reading.text
    plain = [_plain_figure(q, text, reading) for q in reading.quantities if q.written and not q.is_vague]
    in_maths = _maths_characters(text)
    formulas = [
        Figure(start, end, text[start:end], unit=_unit_after(text, end, reading))
        for start, end in _runs(text, in_maths, reading, expects_formula)
        if not any(figure.start <= start and end <= figure.end for figure in plain)
        and not re.fullmatch(rf"[-−–+]?(?:{_NUMBER})", text[start:end])
        and _is_formula(text, start, end, start in in_maths or expects_formula)
    ]
    outside = [x for x in plain if not any(x.start < y.end and y.start < x.end for y in formulas)]
    signed = sorted((_signed(figure, text, reading) for figure in (*outside, *formulas)), key=lambda x: x.start)
    return signed[:1] + [figure for before, figure in pairwise(signed) if figure.end > before.end]  # not "below zero"


def _plain_figure(quantity: Quantity, text: str, reading: Reading) -> Figure:
    numeral = _NUMERAL.match(text, quantity.start)
    unit = _unit_after(text, numeral.end(), reading) if numeral and quantity.dimension else None
    return Figure(quantity.start, quantity.end, _number_of(quantity, text), quantity, unit)


def _signed(figure: Figure, text: str, reading: Reading) -> Figure:
    """With a sign that the reader of quantities does not know."""
    cues, nearby = reading.language.answer_cues, max(0, figure.start - 20)
    if both := _BOTH_SIGNS.search(text, nearby, figure.start):
        return Figure(both.start(), figure.end, f"±{figure.formula}", unit=figure.unit)
    if minus := cues.minus_next.search(text, nearby, figure.start):
        return Figure(minus.start(), figure.end, f"-({figure.formula})", unit=figure.unit)
    if minus := cues.minus_last.match(text, figure.end):
        return Figure(figure.start, minus.end(), f"-({figure.formula.lstrip('-')})", unit=figure.unit)
    return figure


def _unit_after(text: str, end: int, reading: Reading) -> Quantity | None:
    word = _NEXT_WORD.match(text, end)
    found = reading.language.read_quantities(_OneOf(f"1 {word[1]}")) if word else []
    if not word or not found or found[0].kind != "quantity" or not found[0].dimension:
        return None
    return found[0]._replace(start=word.start(1), end=word.end(1))


def _number_of(quantity: Quantity, text: str) -> str:
    """A decimal keeps its digits, which tell how far it was rounded."""
    written = text[quantity.start : quantity.end]
    if re.fullmatch(r"-?\d*\.\d+(?: [a-zA-Z]{1,2})?", written):
        return written.split()[0]
    return f"({quantity.written})%" if written.endswith("%") else quantity.written


def _is_formula(text: str, start: int, end: int, is_expected: bool) -> bool:
    run = text[start:end]
    if run.isalpha() and run != "π":
        return False  # the name of an unknown
    in_equation = text[:start].rstrip().endswith("=") or text[end:].lstrip().startswith("=")
    is_term = re.fullmatch(r"\d+[xyzn]", run) and not re.match(r" \w", text[end:])  # and not "2x faster"
    return is_expected or in_equation or bool(is_term) or is_surely_maths(run)


def _maths_characters(text: str) -> set[int]:
    inside = {place for match in _DELIMITED.finditer(text) for place in range(*match.span())}
    for box in BOX.finditer(text):
        inside.update(range(box.end(), box_end(text, box.end())))
    return inside


def box_end(text: str, start: int) -> int:
    """Where the brace that opens before `start` closes."""
    depth = 1
    for brace in re.compile("[{}]").finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return len(text)


def _runs(text: str, in_maths: set[int], reading: Reading, expects_formula: bool) -> Iterator[tuple[int, int]]:
    """The longest stretches of mathematical tokens."""
    boxes = {place for box in BOX.finditer(text) for place in (box.end() - 1, box_end(text, box.end()))}
    units = {place for q in reading.quantities if (unit := _unit_characters(q, text, reading)) for place in unit}
    run: list[re.Match[str]] = []
    depth = 0
    for token in _TOKEN.finditer(text):
        is_inside = token.start() in in_maths
        is_part = token.start() not in boxes and token.start() not in units and _is_part(token, is_inside, depth)
        is_part = is_part or (token[0] == "!" and (is_inside or expects_formula or text.startswith(" =", token.end())))
        is_apart = run and run[-1].end() < token.start() and not is_inside and _stand_apart(run[-1], token)
        if is_apart or not is_part:
            yield from _trimmed(run)
            run, depth = [], 0
        if is_part:
            run.append(token)
            depth += (token[0] in _OPENING) - (token[0] in _CLOSING)
    yield from _trimmed(run)


def _unit_characters(quantity: Quantity, text: str, reading: Reading) -> range:
    """The "m^2" of "25 m^2" is no formula."""
    unit = re.compile(r"[-−\d.,]+ ([a-zA-Z]+)(?:/[a-z]+)?(?:\^\{?-?\d\}?|[²³])?").match(text, quantity.start)
    return range(unit.start(1), unit.end()) if unit and quantity.end > unit.start(1) else range(0)


def _is_part(token: re.Match[str], is_inside: bool, depth: int) -> bool:
    if token["command"]:
        return not _BETWEEN_FORMULAS.fullmatch(token[0])
    if word := token["word"]:
        text, (start, end) = token.string, token.span()
        before = text[max(0, start - 6) : start]
        if word in _NAMES or (len(word) == 1 and before.rstrip(" (").endswith(tuple(FUNCTIONS))):
            return True
        is_operand = is_inside or depth > 0 or _OPERATOR_BEFORE.search(before) or _OPERATOR_AFTER.match(text, end)
        is_tight = not (before.endswith(" ") and text.startswith(" ", end))
        is_product = len(word) <= _LONGEST_PRODUCT and (is_inside or (is_tight and depth == 0))
        return bool(is_operand) and (len(word) == 1 or is_product)
    if token[0] == "|":
        return is_inside
    if token[0] == ",":
        return depth > 0 or is_inside
    return bool(token["number"]) or token[0] in _SIGNS or token[0] in (*_OPENING, *_CLOSING)


def _stand_apart(first: re.Match[str], second: re.Match[str]) -> bool:
    """In prose a space between two operands is no product."""
    is_operator = (set("+-−–*/^×·⋅÷,") | _NAMES).__contains__
    return not (is_operator(first[0]) or is_operator(second[0]) or first["command"] or second["command"]) or (
        second[0] in _NAMES and not is_operator(first[0]) and not first["number"]
    )


def _trimmed(run: list[re.Match[str]]) -> Iterator[tuple[int, int]]:
    """Without the brackets and the signs of the prose around it."""
    while run:
        balance = sum((token[0] in _OPENING) - (token[0] in _CLOSING) for token in run)
        is_dash = len(run) > 1 and run[0][0] in "-–" and run[0].end() < run[1].start()
        is_aside = len(run) == 3 and (run[0][0], run[2][0]) == ("(", ")")
        if run[0][0] in (*"*/^×·÷_,!", *_CLOSING) or is_dash or is_aside or (balance > 0 and run[0][0] in _OPENING):
            run = run[1:]
        elif run[-1][0] in (*"+-−–*/^×·÷_,", *_OPENING) or (balance < 0 and run[-1][0] in _CLOSING):
            run = run[:-1]
        else:
            yield run[0].start(), run[-1].end()
            return
