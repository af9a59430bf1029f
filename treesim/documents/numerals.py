"""The numbers of lists, as letters and as Roman numerals."""

_ROMAN = (
    *(("m", 1000), ("cm", 900), ("d", 500), ("cd", 400), ("c", 100), ("xc", 90), ("l", 50), ("xl", 40)),
    *(("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1)),
)
_LARGEST = 3999


def numeral(number: int, style: str) -> str:
    """`style` is how the list writes its first number: 1, 01, a, A, i or I."""
    if style.lower() not in ("a", "i") or not 0 < number <= _LARGEST:
        return str(number).zfill(len(style))
    written = ""
    if style.lower() == "a":
        rounds, letter = divmod(number - 1, 26)
        written = chr(ord("a") + letter) * (rounds + 1)
    else:
        for letters, value in _ROMAN:
            times, number = divmod(number, value)
            written += letters * times
    return written.upper() if style.isupper() else written
