"""Symbol fonts and equations, as text."""

from string import ascii_letters

from treesim.documents.builder import TICKED, UNTICKED
from treesim.documents.word.file import Element, name_of

_FONTS = {
    "symbol": {
        **dict(zip(ascii_letters, "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ")),
        **dict(zip("\xa3\xb3\xb1\xb4\xb8\xb9\xbb\xb0\xa5\xae\xac\xb7\xd6\xd2\xd3\xd4", "≤≥±×÷≠≈°∞→←•√®©™")),
        **{same: same for same in "0123456789 !#%&()*+,-./:;<=>?[]_{|}"},
    },
    "wingdings": {**dict.fromkeys("\xa8opq", UNTICKED), **dict.fromkeys("\xfd\xfex", TICKED), "\xfc": "✓", "\xfb": "✗"},
    "wingdings 2": {"\xa3": UNTICKED, **dict.fromkeys("QRST", TICKED), "P": "✓", "O": "✗"},
}
_PRIVATE = range(0xF000, 0xF100)  # where Word keeps the characters of symbol fonts


def in_font(text: str, font: str, is_symbol: bool = False) -> str:
    """What the characters show. One that is not known is given by its font and code."""
    if not is_symbol and font.lower() not in _FONTS:
        return text
    known = _FONTS.get(font.lower(), {})

    def shown(character: str) -> str:
        code = ord(character) - _PRIVATE.start * (ord(character) in _PRIVATE)
        is_unicode = character.isspace() or code > 0xFF
        return known.get(chr(code)) or (character if is_unicode else f"[{font} {code:02X}]")

    return "".join(map(shown, text))


# What stands before each argument of a structure.
_SIGNS = {"den": "/", "sup": "^", "sub": "_", "lim": "_", "deg": "root ", "mr": ";"}


def equation_text(element: Element) -> str:
    """On one line, such as (a+b)/2."""
    name = name_of(element)
    if name == "t":
        return str(element.text or "")
    if name.endswith("Pr"):
        signs = (child for child in element if name_of(child).lower().endswith("chr") or name_of(child) == "type")
        return "".join(value for sign in signs for value in sign.attrib.values())
    inside = "".join(map(equation_text, element))
    if name in ("oMath", "oMathPara", "r", "f", "sSup", "sSub", "sSubSup", "func", "fName") or not inside:
        return inside
    if name in ("e", "num", *_SIGNS):
        is_one_of_many = name == "e" and len(element.getparent().findall(element.tag)) > 1
        return _SIGNS.get(name, "") + (inside if inside.isalnum() and not is_one_of_many else f"({inside})")
    return {"d": "", "rad": "√"}.get(name, name) + f"({inside})"
