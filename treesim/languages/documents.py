"""The words by which a language's documents show their structure."""

from dataclasses import dataclass

Words = frozenset[str]
NEVER = "(?!)"


@dataclass(frozen=True)
class DocumentWording:
    """Words are in lower case, and patterns are regular expressions."""

    # Where sentences end.
    openers: Words = frozenset()  # with a capital these start a sentence, and are nobody's name
    titles: Words = frozenset()  # abbreviations that stand before a name, and so end no sentence
    before_numbers: Words = frozenset()  # abbreviations only where a number follows
    before_ordinals: Words = frozenset()  # after which a number's dot makes an ordinal, as in "am 3. Mai"
    lettered: Words = frozenset()  # things that go by a letter, which is then no initial

    # Numbering and headings.
    clause_words: Words = frozenset()  # as in "Section 4"
    amount_words: Words = frozenset()  # after which a number is an amount, beside the language's units
    minor_words: Words = frozenset()  # which have no capital in a title
    conjunctions: Words = frozenset()  # which may end an item of a list
    ordinal_suffixes: Words = frozenset()
    page_number: str = r"\d+(?: ?/ ?\d+)?"

    binding_words: Words = frozenset()  # which show that a sentence obliges, permits or forbids
    negating_prefixes: Words = frozenset()

    # Definitions.
    before_definition: str = NEVER  # what stands between a term and its meaning
    before_term: str = NEVER  # what gives a name to the thing before it

    # Cross-references.
    further_reference: str = NEVER  # what stands between the numbers of "Sections 4 and 5"
    of_another_document: str = NEVER  # what follows the number in "section 3 of the Act"
