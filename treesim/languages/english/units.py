"""How units and currencies are written. Pint knows what the units are worth."""

from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from treesim.config import environment

# Pint would also read "cats", "in" and "a" as units, so those in everyday use are listed.
_NAMES = """
    millisecond microsecond nanosecond second minute hour day week fortnight month year decade century
    microgram milligram gram kilogram tonne ton ounce pound
    nanometer micrometer millimeter centimeter meter kilometer inch foot yard mile acre hectare
    milliliter centiliter deciliter liter gallon pint quart teaspoon tablespoon cup
    bit kilobit megabit gigabit byte kilobyte megabyte gigabyte terabyte petabyte
    milliwatt watt kilowatt megawatt gigawatt volt kilovolt millivolt ampere joule kilojoule calorie kilocalorie
    hertz kilohertz megahertz gigahertz bar millibar pascal kilopascal ohm kilohm megohm millimole micromole
""".split()
_SYMBOLS = """
    ms µs ns s sec min h hr yr µg mg g kg oz lb nm µm mm cm m km ft yd mi ha ml cl dl l tsp tbsp
    kB MB GB TB PB KiB MiB GiB kbit Mbit Gbit W kW mW MW GW Wh kWh MWh GWh V kV mV mA mAh kJ kcal
    Hz kHz MHz GHz Pa hPa kPa MPa psi mph kph km/h m/s rpm
    mol mmol µmol nmol Ω mΩ kΩ MΩ pF nF µF
""".split()
_RATES = {"bps": "bit", "b/s": "bit", "bit/s": "bit", "Bps": "B", "B/s": "B"}
_OTHER_SPELLINGS = {
    "feet": "foot", "inches": "inch", "centuries": "century", "mcg": "µg", "μg": "µg", "lbs": "lb", "secs": "s",
    "mins": "min", "hrs": "h", "yrs": "yr", "kgs": "kg", "kilo": "kg", "kilos": "kg", "amps": "ampere",
    "Mb": "Mbit", "Gb": "Gbit", "mbps": "Mbit/s", "gbps": "Gbit/s", "kbps": "kbit/s",
    **{f"{prefix}{rate}": f"{prefix.replace('K', 'k')}{unit}/s" for prefix in "kKMG" for rate, unit in _RATES.items()},
    "miles per hour": "mph", "miles an hour": "mph", "kilometers per hour": "kph", "kilometres per hour": "kph",
    **dict.fromkeys(["°c", "° c", "degrees celsius", "degrees c", "celsius"], "degC"),
    **dict.fromkeys(["°f", "° f", "degrees fahrenheit", "degrees f", "fahrenheit"], "degF"),
}  # fmt: skip
_SYSTEMS = {
    **dict.fromkeys("month year yr decade century".split(), "calendar"),
    **dict.fromkeys("ton ounce oz pound lb inch foot ft yard yd mile mi acre mph psi degF".split(), "imperial"),
    **dict.fromkeys("gallon pint quart teaspoon tsp tablespoon tbsp cup".split(), "imperial"),
}
# What else a word may mean, depending on who writes it.
_SECOND_READINGS = {
    "calorie": "kilocalorie", "pint": "imperial_pint", "quart": "imperial_quart", "gallon": "imperial_gallon",
    "ton": "tonne",
}  # fmt: skip
_BRITISH = {name[:-2] + "re": name for name in _NAMES if name.endswith(("meter", "liter"))}
_SPELLINGS = {
    **{symbol.lower(): symbol for symbol in _SYMBOLS},
    **{word + plural: name for word, name in (dict(zip(_NAMES, _NAMES)) | _BRITISH).items() for plural in ("", "s")},
    **{symbol: symbol for symbol in _SYMBOLS},
    **_OTHER_SPELLINGS,
}
_CURRENCIES = {
    "$": "$ us$ usd dollar dollars", "€": "€ eur euro euros", "£": "£ gbp", "¥": "¥ jpy yen", "₹": "₹ inr rupee rupees",
    "CNY": "cny rmb yuan", "CHF": "chf franc francs", "CAD": "cad c$", "AUD": "aud a$", "₽": "₽ rubles roubles",
}  # fmt: skip
CURRENCY_OF = {spelling: code for code, spellings in _CURRENCIES.items() for spelling in spellings.split()}
_LONGEST_SYMBOL = 3
RATIO = "ratio"
FREEZING = Fraction("273.15")  # people round temperatures in degrees from here, not in kelvins
_HUNDREDTHS = {**dict.fromkeys(["%", "percent", "per cent", "pct"], RATIO), "cent": "$", "cents": "$", "pence": "£"}
UNIT_SPELLINGS = [*_SPELLINGS, *CURRENCY_OF, *_HUNDREDTHS]


class Unit(NamedTuple):
    dimension: str
    factor: Fraction = Fraction(1)
    offset: Fraction = Fraction(0)
    system: str = ""


def readings(spelling: str) -> list[Unit]:
    """What a unit of `UNIT_SPELLINGS` may stand for, the likeliest first."""
    lowered = spelling.lower()
    if lowered in CURRENCY_OF:
        return [Unit(CURRENCY_OF[lowered])]
    if lowered in _HUNDREDTHS:
        return [Unit(_HUNDREDTHS[lowered], Fraction(1, 100))]
    name = _SPELLINGS.get(spelling) or _as_cased(spelling) or _SPELLINGS.get(lowered)
    names = [name, _SECOND_READINGS.get(name or "")]
    units = [_unit(each) for each in names if each]
    if name == "pound":
        units.append(Unit("£"))
    return units


def _as_cased(spelling: str) -> str:
    """People write "MG" and "mb" carelessly, but the case of a symbol such as "Mg" is meant."""
    is_mixed = len(spelling) <= _LONGEST_SYMBOL and not (spelling.islower() or spelling.isupper())
    return spelling if is_mixed and spelling.isalpha() and spelling in _registry() else ""


@cache
def _unit(name: str) -> Unit:
    zero, one = (_registry().Quantity(value, name).to_base_units() for value in (0, 1))
    factor, offset = (Fraction(f"{value:.12g}") for value in (one.magnitude - zero.magnitude, zero.magnitude))
    return Unit(str(one.units), factor, offset, _SYSTEMS.get(name, ""))


@cache
def _registry() -> Any:
    import pint

    try:
        return pint.UnitRegistry(cache_folder=environment.cache() / "units")
    except Exception:  # the cache is read-only, or another process is half-way through writing it
        return pint.UnitRegistry()
