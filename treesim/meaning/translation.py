"""Two texts in two languages, whose words can be paired only by their vectors."""

from treesim.kernels.aligned.links import AlignedText
from treesim.meaning.accounting import Account
from treesim.meaning.mentions import Matched
from treesim.parsing.reading import Reading

_MOSTLY = 0.5


def is_translation(a: Reading, b: Reading) -> bool:
    """Not so two texts with mostly the same words, of which one was taken for a neighbouring language."""
    if a.language is b.language:
        return False
    ours, theirs = ({word for word in text.parse.words if word.isalpha() and not word[0].isupper()} for text in (a, b))
    return len(ours & theirs) < _MOSTLY * max(len(ours), len(theirs), 1)


def account_across(
    a: Reading, b: Reading, aligned: tuple[AlignedText, AlignedText], mentions: Matched, alike_from: float
) -> Account:
    """A word is accounted for by one whose vector is alike. Values are left to the rules that compare them."""

    def open_words(side: int, text: Reading) -> list[int]:
        values = (pair[side] for pair in (*mentions.equal, *mentions.rivals))
        settled = {word for value in values for word in text.words_between(value.start, value.end)}
        return [w for w in text.content if w not in settled and aligned[side].closest.get(w, 1.0) < alike_from]

    open_a, open_b = open_words(0, a), open_words(1, b)
    partner = {x: y for x, y in aligned[0].partner.items() if x not in open_a and y not in open_b}
    return Account(partner, open_a, open_b, [])
