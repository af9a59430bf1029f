"""The words after which a full stop ends no sentence."""

ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st jr sr gen col lt sgt sen rep gov rev hon mt ft no nos art sec fig vol ch pp vs cf approx
    inc ltd co corp dept jan feb mar apr jun jul aug sep sept oct nov dec""".split()
)
