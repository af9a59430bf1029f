"""Quantities read whole: value, sign, scale, unit or currency, bound, and the word that they count."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from treesim.common.words import UNSPACED
from treesim.languages.english import numbers, units
from treesim.languages.english.dates import CALENDAR, dates
from treesim.languages.english.detection import is_foreign
from treesim.languages.english.foreign_words import is_plainly_english
from treesim.languages.english.negation import NEGATIONS
from treesim.languages.identifiers import addresses, codes, is_padded_code
from treesim.languages.quantity import INCLUSIVE, LOOSE, STRICT, Quantity, Tagged, without_overlap


def _any_of(spellings: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


def _bounds(table: dict[int, str]) -> dict[str, int]:
    return {words: bound for bound, listed in table.items() for words in listed.split(", ")}


_BOUNDS_BEFORE = _bounds({
    LOOSE: "over, above, exceed, exceeds, exceeded, exceeding, in excess of, upwards of",
    STRICT: ">, more than, greater than, higher than, older than, longer than, larger than, later than",
    INCLUSIVE: "≥, >=, at least, minimum of, no less than, not less than, no fewer than, not fewer than",
    -LOOSE: "under, below, up to, within",
    -STRICT: "<, less than, fewer than, lower than, younger than, shorter than, smaller than, earlier than",
    -INCLUSIVE: "≤, <=, at most, maximum of, no more than, not more than, no later than, not later than",
})  # fmt: skip
_BOUNDS_AFTER = _bounds({
    INCLUSIVE: "+, or more, or over, or above, or older, or higher, or greater, or later, and over, and above",
    -INCLUSIVE: "or less, or fewer, or under, or below, or younger, or lower, or earlier, and under, and below",
})  # fmt: skip
_FLAGS = re.IGNORECASE
_BOUND_BEFORE = re.compile(rf"(?<![\w<>=-])({_any_of(_BOUNDS_BEFORE)}) ?$|(?<=\w)([<>]=?) ?$", _FLAGS)
_BOUND_AFTER = re.compile(rf"(?: old)? ?({_any_of(_BOUNDS_AFTER)})(?! ?\d| than|\w)", _FLAGS)
_HEDGE = re.compile(r"(?:\b(?:about|around|approximately|roughly|nearly|almost|some) |[~≈] ?)$", _FLAGS)
_SIGN = r"(?:(?<![\w)%-])(?<!\d )[-−–](?=[\d$€£.])|minus )"
_CURRENCY_SIGN = _any_of(spelling for spelling in units.CURRENCY_OF if len(spelling) < 4)
_CURRENCY = rf"(?: (?:{_any_of(units.CURRENCY_OF)})|[$€£¥₹]|eur|usd|gbp|chf)(?!\w| ?\d)"  # not the "aud" of "baud"
_UNITS = _any_of(units.UNIT_SPELLINGS)
_DECIMAL_COMMA = rf"(?<![\d,])(?:(?<=[€£$])\d+,\d\d(?![.,]?\d)|\d+,\d\d?(?= ?(?:{_UNITS})(?!\w)))"
_NUMBER = re.compile(
    rf"(?P<sign>{_SIGN})?(?<![^\W_{UNSPACED}])(?:(?P<currency>{_CURRENCY_SIGN}) ?(?P<inner>-)?)?"
    rf"(?:(?P<digits>(?! )(?:{_DECIMAL_COMMA}|{numbers.DIGITS}))(?P<ordinal>st|nd|rd|th|'?s(?<=\d0s))?"
    rf"|(?P<words>{numbers.WORDS})|(?P<article>an?(?= (?!second))))",
    _FLAGS,
)
_SCALE = re.compile(
    rf"(?: of)?(?: an?)?[ -]?({_any_of(numbers.SCALES)})(?:(?=(?P<money>{_CURRENCY}))|(?![\w/]))", _FLAGS
)
_MAY_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d\d0")
_TIMES = re.compile(r" times\b", _FLAGS)
_AND_A_HALF = re.compile(r" and a half\b", _FLAGS)
_UNIT = re.compile(rf"(?P<of>(?: of)? an?)?(?: - |[ -])?(?P<unit>{_UNITS})(?![\w'])", _FLAGS)
_SYMBOL = re.compile(r" ?([^\W\d_]{1,5}(?:/[^\W\d_]{1,5})*[23]?)(?![\w'-])")
_UNLIKE_A_WORD = re.compile(r".[A-Z]|[/\dµΑ-ω]|^[^aeiouyAEIOUY]+$")
_VERSION = re.compile(r"(?<![\w.$€£])(v)?(\d+(?:\.\d+)+|(?<=v)\d+|(?<=version )\d+)(?!\d|\.\d)", _FLAGS)
_NUMBERED = frozenset("version release build upgrade update section clause chapter article paragraph rule".split())
_MAY_HAVE_ONE = re.compile(rf"[\d@¼-¾⅐-⅞]|://|www|\b(?:{numbers.WORDS}|noon|mid[dn]|an? (?:{_UNITS})\b)", _FLAGS)


def read_quantities(parse: Tagged) -> list[Quantity]:
    """In the order of the text, and without overlap."""
    text = parse.text
    groups: list[list[Quantity]] = []
    if _MAY_HAVE_ONE.search(text):
        groups += ([one] for one in addresses(text))
        groups += dates(text)
        groups += ([one] for found in (codes(text), _versions(parse), _amounts(parse)) for one in found)
    return without_overlap([*groups, *([one] for one in _calendar_words(parse))])


def _word_at(parse: Tagged, character: int) -> int:
    """The word that holds a character, or else the next."""
    return bisect_left(parse.ends, character + 1)


def _calendar_words(parse: Tagged) -> Iterator[Quantity]:
    for start, end, pos in zip(parse.starts, parse.ends, parse.pos):
        name = CALENDAR.get(form := parse.text[start:end].lower())
        if name and (pos == "PROPN" or (form == name and name not in ("may", "march", "august"))):
            yield Quantity(start, end, "date", (name,), "weekday" if name.endswith("day") else "month")


def _versions(parse: Tagged) -> Iterator[Quantity]:
    """3.10 comes after 3.9 if it numbers something."""
    for match in _VERSION.finditer(parse.text):
        word = _word_at(parse, match.start())
        is_named = word > 0 and parse.pos[word - 1] == "PROPN" and parse.lemmas[word - 1] not in units.CURRENCY_OF
        is_numbered = is_named or not _NUMBERED.isdisjoint(parse.lemmas[max(0, word - 2) : word])
        is_amount = _UNIT.match(parse.text, match.end()) or _SCALE.match(parse.text, match.end())
        is_dotted = match[2].count(".") > 1 and not re.match(numbers.CONTINENTAL, match[2])
        if match[1] or is_dotted or (is_numbered and not is_amount):
            number = re.sub(r"(\.0)+$", "", match[2])
            written = str(Fraction(number)) if re.fullmatch(r"\d{1,9}(\.\d{0,9}[1-9])?", number) else ""
            yield Quantity(*match.span(), "identifier", (number,), "version", written)


def _amounts(parse: Tagged) -> Iterator[Quantity]:
    position, previous = 0, None
    while match := _NUMBER.search(parse.text, position):
        position = max(match.end(), match.start() + 1)
        with suppress(ValueError, OverflowError):
            if amount := _amount(parse, match):
                is_rate = match["article"] and previous and parse.text[previous.end : amount.start] == " "
                position, previous = amount.end, amount
                if not is_rate:  # as in "twice a day"
                    counting = _in_context(parse, amount)
                    yield counting._replace(is_literal=_is_literal(parse, counting))


def _is_literal(parse: Tagged, amount: Quantity) -> bool:
    """A padded code, or a number such as 1.000 that may have been meant as thousands."""
    if not _MAY_BE_THOUSANDS.fullmatch(amount.digits):
        return not amount.dimension and is_padded_code(parse, amount.start, amount.digits)
    if amount.dimension in units.CURRENCY_OF.values() and amount.digits.endswith("00"):
        return True  # prices have no third decimal
    if amount.digits.endswith(".000") and re.match(r" ?\w", parse.text[amount.start + len(amount.digits) :]):
        is_counting = amount.counted and not amount.dimension
        return bool(is_counting) or not is_plainly_english(parse.text)
    return is_foreign(parse.text)


def _amount(parse: Tagged, match: re.Match[str]) -> Quantity | None:
    text, end, words = parse.text, match.end(), (match["words"] or "").lower()
    if match["digits"]:
        number = numbers.from_digits(match["digits"])
    else:
        number, length = numbers.from_words(words)
        end -= len(words) - length
        pos = parse.pos[min(_word_at(parse, match.start()), len(parse.pos) - 1)]
        if (words in ("one", "first", "second") and pos not in ("NUM", "ADJ")) or (words == "once" and pos != "ADV"):
            return None
    number, end = _and_a_half(text, number, end)
    short_scale = ""
    while not match["article"] and (scale := _SCALE.match(text, end)):
        name = scale[1].lower()
        is_unit = name == "md" or (len(name) == 1 and (scale[0] != scale[1] or scale[1] == "b"))
        if is_unit and not (match["currency"] or scale["money"]):
            break
        number, end, short_scale = number * numbers.SCALES[name], scale.end(), name
    named = None if match["ordinal"] or match["currency"] or numbers.is_ordinal(words) else _UNIT.match(text, end)
    if named and ((named["of"] and number >= 1) or (match["article"] and len(named["unit"]) < 3)):
        named = None
    if named:
        number, end = _and_a_half(text, number, named.end())
    elif match["article"] or (match["digits"] and re.match(r"[A-Za-z]{1,2}\d", text[end : end + 3])):
        return None
    number *= -1 if match["sign"] or match["inner"] else 1

    spelling = match["currency"] or (named["unit"] if named else "")
    readings = [(number, unit) for unit in units.readings(spelling)] or [(number, units.Unit(""))]
    if not spelling and (number.denominator > 1 and (words or "/" in match[0])):
        readings = [(number, units.Unit(units.RATIO))]
    elif short_scale == "m" and not spelling:
        readings.append((number / 10**6, units.readings("m")[0]))
    elif number < 100 and (match["ordinal"] or "").endswith("s") and match["digits"][-1] == "0":
        readings.append((number + (1900 if number > 10 else 2000), units.Unit("")))  # "the 80s"
    end, role = _role_of_number(text, match, end) if not spelling else (end, "")
    values = [amount * unit.factor + unit.offset for amount, unit in readings]
    unit = readings[0][1]
    return Quantity(
        start=match.start(),
        end=end,
        kind="quantity",
        values=tuple(f"{value} {unit.dimension}".strip() for value, (_, unit) in zip(values, readings)),
        dimension=unit.dimension or role,
        written=str(number),
        magnitude=float(values[0] - (units.FREEZING if unit.offset else 0)),
        other_magnitude=float(values[-1]) if len(values) > 1 and readings[-1][1].dimension == unit.dimension else 0.0,
        system=unit.system,
        symbol=_symbol(text, match.end()) if match["digits"] and not match["ordinal"] else "",
        digits=match["digits"] or "",
        is_vague=bool(match["article"]) or (end == match.end() and words in ("one", "first", "second", "once", "half")),
    )


def _symbol(text: str, number_end: int) -> str:
    """What follows a number, if it is shaped like a unit's symbol and not like a word."""
    match = _SYMBOL.match(text, number_end)
    return match[1] if match and _UNLIKE_A_WORD.search(match[1]) and match[1].lower() not in numbers.SCALES else ""


def _role_of_number(text: str, match: re.Match[str], end: int) -> tuple[int, str]:
    """Third, thrice and three have one value, but none is a spelling of another. Also return where it ends."""
    if times := _TIMES.match(text, end):
        return times.end(), "times"
    words = (match["words"] or "").lower()
    return end, "times" if words in numbers.TIMES else "rank" if match["ordinal"] or numbers.is_ordinal(words) else ""


def _and_a_half(text: str, number: Fraction, end: int) -> tuple[Fraction, int]:
    half = _AND_A_HALF.match(text, end)
    return (number + Fraction(1, 2), half.end()) if half else (number, end)


def _in_context(parse: Tagged, amount: Quantity) -> Quantity:
    """With its bound, and the last noun of the run that follows it."""
    text, first = parse.text, _word_at(parse, amount.start)
    if before := _BOUND_BEFORE.search(text, max(0, amount.start - 20), amount.start):
        # "Must not exceed 5" turns a bound round, which is the negation's business.
        earlier = parse.lemmas[max(0, first - 8) : _word_at(parse, before.start())]
        if NEGATIONS.isdisjoint(earlier):
            amount = amount._replace(bound=_BOUNDS_BEFORE[before[0].strip().lower()], bound_start=before.start())
    elif after := _BOUND_AFTER.match(text, amount.end):
        amount = amount._replace(bound=_BOUNDS_AFTER[after[1].lower()], end=after.end())
    if _HEDGE.search(text, max(0, amount.start - 16), amount.start):
        amount = amount._replace(is_hedged=True)
    counted = ""
    following = _word_at(parse, amount.end)
    for lemma, pos in zip(parse.lemmas[following : following + 5], parse.pos[following : following + 5]):
        if pos in ("NOUN", "PROPN"):
            counted = lemma
        elif counted or not (pos == "ADJ" or lemma == "of"):
            break
    return amount._replace(counted=counted)


def includes_bound(text: str, start: int, value: Quantity) -> bool:
    return abs(value.bound) == INCLUSIVE or text[start:].lower().startswith(("up to", "within", "upwards of"))
