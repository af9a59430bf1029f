"""The content words that are not accounted for, as phrases that were replaced, left out or added."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from treesim.meaning.accounting import Account, phrases_of
from treesim.parsing.reading import Reading

_NARROWING = ("amod", "compound", "conj", "nummod", "advmod")


class ContentEdits(NamedTuple):
    replaced: list[tuple[range, range]]
    only_a: list[range]
    only_b: list[range]
    open_a: list[int]  # the words of all these
    open_b: list[int]

    @property
    def total(self) -> int:
        return len(self.replaced) + len(self.only_a) + len(self.only_b)


def content_edits(a: Reading, b: Reading, account: Account, links: Mapping[int, int]) -> ContentEdits:
    """Two phrases are one replacement if they stand in one gap, or if the trees link words of theirs."""
    all_a, all_b = phrases_of(a, account.open_a), phrases_of(b, account.open_b)
    gap_a = {word: gap for gap, (words, _) in enumerate(account.gaps) for word in words}
    gap_b = {word: gap for gap, (_, words) in enumerate(account.gaps) for word in words}

    def are_linked(x: range, y: range) -> bool:
        return any(links.get(word, -1) in y for word in x)

    def share_a_gap(x: range, y: range) -> bool:
        return gap_a.get(x.start, -1) == gap_b.get(y.start)

    replaced = []
    for is_replaced in (are_linked, share_a_gap):
        for x in list(all_a):
            if y := next((y for y in all_b if is_replaced(x, y)), None):
                replaced.append((x, y))
                all_a.remove(x)
                all_b.remove(y)
    open_a, open_b = _telling(a, account.open_a, b), _telling(b, account.open_b, a)

    def tells(phrase: range, words: Sequence[int]) -> bool:
        return any(word in phrase for word in words)

    return ContentEdits(
        [(x, y) for x, y in replaced if tells(x, open_a) or tells(y, open_b)],
        [x for x in all_a if tells(x, open_a)],
        [y for y in all_b if tells(y, open_b)],
        open_a,
        open_b,
    )


def _telling(text: Reading, words: Sequence[int], other: Reading) -> list[int]:
    """Not a light word, nor one that only repeats what the other text says once or with a pronoun."""
    parse, said = text.parse, set(other.parse.lemmas)
    light = text.language.light_words
    return [
        word
        for word in words
        if parse.lemmas[parse.heads[word] if parse.relations[word] == "compound:prt" else word] not in light
        and (parse.lemmas[word] not in said or parse.relations[word] in _NARROWING)
    ]
