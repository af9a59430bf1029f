"""Formulas in LaTeX or plain text, compared by value.

Lark parses them and mpmath works them out, with each variable at a few fixed points. No text is ever run as code. Every
step is bounded in size and looks at the clock, so the time limit needs no signal, and holds in any thread.
"""

import re
import threading
import time
import unicodedata
import zlib
from functools import cache, lru_cache
from typing import Any, NamedTuple

FUNCTIONS = "arcsin arccos arctan sinh cosh tanh sin cos tan cot sec csc exp ln log abs".split()
LONGEST = 400  # characters
SECONDS = 0.5  # of CPU time for one formula
_DIGITS, _EQUAL_DIGITS = 60, 40
_LARGEST_BITS = 10_000  # of any value on the way
_POINTS = 3
_ROUNDED_FROM = 3  # significant digits, from which a decimal stands for the exact value

_GRAMMAR = rf"""
?start: sum | items
items: sum ("," sum)+
?sum: product | sum "+" product -> add | sum "-" product -> subtract
?product: signed | product "*" signed -> multiply | product "/" signed -> divide
?signed: joined | "-" signed -> negate | "+" signed
?joined: power | joined power -> multiply
?power: postfix | postfix "^" exponent
?exponent: power | "-" power -> negate
?postfix: atom | postfix "!" -> factorial | postfix "%" -> percent
?atom: NUMBER -> number | LETTER -> variable | "π" -> pi | "∞" -> infinity | group | "(" sum ")" | "[" sum "]"
    | "\\frac" group group -> divide | "\\binom" group group -> binomial
    | "√" atom -> sqrt | "√" "[" sum "]" group -> root
    | FUNCTION argument -> call | FUNCTION "^" atom argument -> call_to_power
    | FUNCTION "_" atom argument -> log_to_base
    | sequence | "\\{{" items "\\}}"
?argument: atom | NUMBER (LETTER | PI) -> scaled
!sequence: ("(" | "[") items (")" | "]")
?group: "{{" sum "}}"
PI: "π"
FUNCTION.2: /{"|".join(FUNCTIONS)}/
NUMBER: /\d+(\.\d+)?|\.\d+/
LETTER: /[a-zA-Zα-ορ-ω](_\d|_\{{\w+\}})?/
%ignore " "
"""
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\\[dt](frac|binom)", r"\\\1"),
        (r"\\frac ?(\d|\{[^{}]*\}) ?(\d)", r"\\frac{\1}{\2}"),
        (r"\\frac ?(\d)", r"\\frac{\1}"),
        (r"(?<![\d.^])(\d+) ?(\\frac\{\d+\}\{\d+\})", r"(\1+\2)"),  # a mixed number
        (r"\\[lr]?vert", "|"),
        (r"\|([^|]+)\|", r"abs(\1)"),
        (r"\*\*", "^"),
        (r"\\times|\\cdot|[×·⋅]", "*"),
        (r"\\div|[÷⁄]", "/"),
        (r"[−–]", "-"),
        (r"\\?sqrt", "√"),
        (r"\\?pi", "π"),
        (r"\\infty", "∞"),
        (r"\\theta", "θ"),
        (r"\\alpha", "α"),
        (r"\\beta", "β"),
        (r"\\lambda", "λ"),
        (rf"\\({'|'.join(FUNCTIONS)})", r"\1"),
    )
]
_SUPERSCRIPT = re.compile("[⁻⁰¹²³⁴-⁹]+")
_VULGAR_FRACTION = re.compile(r"(\d*)([¼-¾⅐-⅞])")
_WITH_THOUSANDS = re.compile(r"(?<![\d,(\[])\d{1,3}(?:,\d{3})+(?![\d,])")
_DECIMAL = re.compile(r"-?\d*\.(\d+)")
_contexts = threading.local()


class Several(NamedTuple):
    """A point or an interval, with its brackets; or without any, a set."""

    brackets: str
    items: tuple[Any, ...]


def are_equal(a: str, b: str) -> bool:
    """One that cannot be worked out, or not in time, equals only its own spelling."""
    a, b = _plain(a), _plain(b)
    if a.replace(" ", "") == b.replace(" ", ""):
        return True
    values_a, values_b = _values(a), _values(b)
    if not values_a or not values_b:
        return False
    slack = 0.0 if _DECIMAL.fullmatch(a) and _DECIMAL.fullmatch(b) else _rounding(a) or _rounding(b)
    return all(_is_close(x, y, slack) for x, y in zip(values_a, values_b))


def _plain(formula: str) -> str:
    formula = _SUPERSCRIPT.sub(lambda match: f"^({unicodedata.normalize('NFKC', match[0])})", formula)
    formula = _VULGAR_FRACTION.sub(lambda m: f"({m[1] or 0}+{unicodedata.normalize('NFKC', m[2])})", formula)
    formula = _WITH_THOUSANDS.sub(lambda match: match[0].replace(",", ""), formula)
    for pattern, plain in _SPELLINGS:
        formula = pattern.sub(plain, formula)
    return formula.strip()


def _rounding(decimal: str) -> float:
    """How far a decimal may be from the value that it was rounded from."""
    match = _DECIMAL.fullmatch(decimal)
    is_precise = match and len(decimal.replace(".", "").lstrip("-0")) >= _ROUNDED_FROM
    return 0.5 * 10.0 ** -len(match[1]) if match and is_precise else 0.0


def _is_close(x: Any, y: Any, slack: float) -> bool:
    if not isinstance(x, Several) and not isinstance(y, Several):
        return bool(x == y or abs(x - y) <= slack + min(abs(x), abs(y), 1e20) / 10**_EQUAL_DIGITS + _noise(x, y))
    if not (isinstance(x, Several) and isinstance(y, Several)) or (x.brackets, len(x.items)) != (
        y.brackets,
        len(y.items),
    ):
        return False
    if x.brackets:
        return all(_is_close(p, q, slack) for p, q in zip(x.items, y.items))
    return all(any(_is_close(p, q, slack) for q in b.items) for a, b in ((x, y), (y, x)) for p in a.items)


def _noise(x: Any, y: Any) -> float:
    """The sine of π comes out a hair from 0."""
    return 10.0 ** (5 - _DIGITS) if x == 0 or y == 0 else 0.0


@lru_cache(maxsize=1 << 12)
def _values(formula: str) -> tuple[Any, ...]:
    """At each point; nothing if it cannot be worked out."""
    from lark import LarkError

    if len(formula) > LONGEST:
        return ()
    try:
        parser = _parser()
        deadline = time.thread_time() + SECONDS
        tree = parser.parse(formula)
        return tuple(_Evaluation(point, deadline).of(tree) for point in range(_POINTS))
    except (LarkError, ArithmeticError, ValueError, TypeError, TimeoutError, RecursionError):
        return ()


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr")


def _arithmetic() -> Any:
    """mpmath changes its precision as it works, so each thread has its own."""
    if not hasattr(_contexts, "mp"):
        import mpmath

        _contexts.mp = mpmath.mp.clone()
        _contexts.mp.dps = _DIGITS
    return _contexts.mp


class _Evaluation:
    def __init__(self, point: int, deadline: float) -> None:
        self.mp, self.point, self.deadline = _arithmetic(), point, deadline
        mp = self.mp
        self.operations = {
            "add": mp.fadd,
            "subtract": mp.fsub,
            "multiply": mp.fmul,
            "divide": mp.fdiv,
            "negate": mp.fneg,
            "percent": lambda x: x / 100,
            "power": self._power,
            "factorial": lambda x: mp.factorial(self._small(x)),
            "binomial": lambda n, k: mp.binomial(self._small(n), self._small(k)),
            "sqrt": mp.sqrt,
            "root": self._root,
            "number": mp.mpf,
            "variable": self._variable,
            "scaled": lambda number, name: mp.mpf(number) * self._variable(name),
            "pi": lambda: +mp.pi,
            "infinity": lambda: mp.inf,
            "call": self._call,
            "call_to_power": self._call_to_power,
            "log_to_base": lambda _, base, x: mp.log(x, base),
            "items": lambda *items: Several("", items),
            "sequence": lambda opening, listed, closing: Several(opening + closing, listed.items),
        }

    def of(self, node: Any) -> Any:
        if isinstance(node, str):
            return str(node)
        operands = [self.of(child) for child in node.children]
        if time.thread_time() > self.deadline:
            raise TimeoutError
        value = self.operations[node.data](*operands)
        if (
            not isinstance(value, Several)
            and self.mp.isfinite(value)
            and value
            and abs(self.mp.mag(value)) > _LARGEST_BITS
        ):
            raise OverflowError
        return value

    def _small(self, value: Any) -> Any:
        if abs(value) > _LARGEST_BITS:
            raise OverflowError
        return value

    def _variable(self, name: str) -> Any:
        constants = {"e": self.mp.e, "i": self.mp.j, "π": self.mp.pi}
        if name in constants:
            return +constants[name]
        return self.mp.mpf(zlib.crc32(f"{re.sub('[{}]', '', name)} {self.point}".encode()) ** 2 % 9973) / 4001 + 0.25

    def _power(self, base: Any, exponent: Any) -> Any:
        return self.mp.power(base, self._small(exponent))

    def _root(self, degree: Any, value: Any) -> Any:
        is_real = value < 0 and degree % 2 == 1
        return -self._power(-value, 1 / degree) if is_real else self._power(value, 1 / degree)

    def _call(self, name: str, value: Any) -> Any:
        if name == "abs":
            return abs(value)
        return getattr(self.mp, name.replace("arc", "a"))(value if name in ("ln", "log") else self._small(value))

    def _call_to_power(self, name: str, exponent: Any, value: Any) -> Any:
        return self._power(self._call(name, value), exponent)
