"""The words after which a full stop ends a sentence only if the next word plainly starts one."""

ABBREVIATIONS = frozenset(
    """st jr sr esq ft art sec fig vol ch pp approx incl excl al inc ltd co corp bros assn univ dept govt ave blvd rd
    ph.d jan feb mar apr jun jul aug sep sept oct nov dec""".split()
)
