"""Which content words of each text the other accounts for, and the edits that are left.

A word is accounted for by itself in any form or place, or by a word of its stem, a synonym or another spelling. Values
are left to the rules that compare them.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from treesim.meaning.mentions import Matched
from treesim.parsing.reading import Reading

_LONGEST_COMPOUND = 3
_RARE = 5e-7  # a frequency


class Account(NamedTuple):
    partner: dict[int, int]  # of each word of `a` that has one in `b`, content word or not
    open_a: list[int]  # content words without a partner
    open_b: list[int]
    gaps: list[tuple[range, range]]  # the stretches in which the texts differ, when read side by side


def account_for(a: Reading, b: Reading, mentions: Matched) -> Account:
    partner: dict[int, int] = {}
    gaps: list[tuple[range, range]] = []
    for step, i, k, j, m in Indel.opcodes(_keys(a), _keys(b)).as_list():
        if step == "equal":
            partner.update(zip(range(i, k), range(j, m)))
        elif gaps and (gaps[-1][0].stop, gaps[-1][1].stop) == (i, j):
            gaps[-1] = range(gaps[-1][0].start, k), range(gaps[-1][1].start, m)
        else:
            gaps.append((range(i, k), range(j, m)))
    ledger = _Ledger(a, b, partner)
    # A value that stands twice in each text has only its first place among the equal ones.
    are_all_equal = len(a.mentions) == len(b.mentions) and not any(mentions.lacking)
    for x, y in [*mentions.equal, *mentions.rivals, *(zip(a.mentions, b.mentions) if are_all_equal else ())]:
        ledger.settle(a.words_between(x.start, x.end), b.words_between(y.start, y.end))
    ledger.pair_by(lambda text, word: text.forms[word])
    ledger.pair_by(lambda text, word: text.parse.lemmas[word])
    ledger.pair_by(lambda text, word: text.language.stem(text.forms[word]), two_nouns=False)
    ledger.pair_by(lambda text, word: text.language.stem(text.parse.lemmas[word]), two_nouns=False)
    ledger.pair_compounds()
    if a.language is b.language and a.language.forgives_misspellings:
        ledger.pair_misspellings()
    ledger.pair_synonyms()
    return Account(partner, *ledger.open_words(), gaps)


def _keys(text: Reading) -> list[str]:
    return [lemma or form for lemma, form in zip(text.parse.lemmas, text.forms)]


class _Ledger:
    def __init__(self, a: Reading, b: Reading, partner: dict[int, int]) -> None:
        self.a, self.b, self.partner = a, b, partner
        self.free_a = set(range(len(a.forms))) - partner.keys()
        self.free_b = set(range(len(b.forms))) - set(partner.values())

    def open_words(self) -> tuple[list[int], list[int]]:
        return [w for w in self.a.content if w in self.free_a], [w for w in self.b.content if w in self.free_b]

    def settle(self, ours: Sequence[int], theirs: Sequence[int]) -> None:
        if ours and theirs:
            self.partner.update({word: theirs[-1] for word in ours if word in self.free_a})
        self.free_a -= set(ours)
        self.free_b -= set(theirs)

    def pair_by(self, key: Callable[[Reading, int], Hashable], two_nouns: bool = True) -> None:
        """Two nouns of one stem are seldom one thing: "engineer" and "engineering"."""
        waiting = defaultdict(list)
        for word in sorted(self.free_b):
            waiting[key(self.b, word)].append(word)
        for word in sorted(self.free_a):
            candidates = waiting.get(key(self.a, word))
            if candidates and (two_nouns or not self.a.parse.pos[word] == self.b.parse.pos[candidates[0]] == "NOUN"):
                self.settle([word], [candidates.pop(0)])

    def pair_compounds(self) -> None:
        """Words that are written together, apart or as initials: "login" and "log in", "US" and "United States"."""
        open_a, open_b = self.open_words()
        if open_a and open_b:
            theirs = {spelling: words for words in _runs(self.b, open_b) for spelling in _joined(self.b, words)}
            for words in _runs(self.a, open_a):
                if found := next((theirs[spelling] for spelling in _joined(self.a, words) if spelling in theirs), None):
                    self.settle(words, found)

    def pair_misspellings(self) -> None:
        """One of the two must be a rare spelling, and no name: "trail" and "trial" are two words."""
        open_a, open_b = self.open_words()
        for x in open_a:
            for y in (y for y in open_b if y in self.free_b):
                if _is_misspelt(self.a, x, self.b, y):
                    self.settle([x], [y])
                    break

    def pair_synonyms(self) -> None:
        """The longest phrases first. A phrase may be split, as "let her know" is."""
        open_a, open_b = self.open_words()
        if open_a and open_b:
            theirs = _with_senses(self.b, open_b)
            for words, senses in _with_senses(self.a, open_a):
                for other_words, other_senses in theirs:
                    is_open = self.free_a.intersection(words) and self.free_b.intersection(other_words)
                    if is_open and senses & other_senses:
                        self.settle(words, other_words)


def _with_senses(text: Reading, open_words: Sequence[int]) -> list[tuple[Sequence[int], frozenset[int]]]:
    phrases: list[Sequence[int]] = sorted(_runs(text, open_words), key=len, reverse=True)
    split = [(head, word) for word in open_words if 0 <= (head := text.parse.heads[word]) < word - 1]
    found = []
    for words in [*split, *phrases]:
        spellings = (" ".join(column[word] for word in words) for column in (text.parse.lemmas, text.forms))
        if senses := frozenset[int]().union(*map(text.language.senses_of, spellings)):
            found.append((words, senses))
    return found


def _runs(text: Reading, open_words: Sequence[int]) -> Iterator[range]:
    starts = {start for word in open_words for start in range(max(0, word - _LONGEST_COMPOUND + 1), word + 1)}
    runs = (range(start, start + size) for start in sorted(starts) for size in range(1, _LONGEST_COMPOUND + 1))
    is_open = set(open_words)
    return (run for run in runs if run.stop <= len(text.forms) and not is_open.isdisjoint(run))


def _joined(text: Reading, words: range) -> Iterator[str]:
    forms = [text.forms[word] for word in words]
    if all(form.replace(".", "").replace("-", "a").isalpha() for form in forms):
        yield "".join([*forms[:-1], text.parse.lemmas[words[-1]]]).replace("-", "").replace(".", "")
        yield "".join([text.parse.lemmas[words[0]], *forms[1:]]).replace("-", "").replace(".", "")
    written = [text.parse.words[word] for word in words]
    if len(words) > 1 and all(word.istitle() for word in written):
        yield "".join(word[0] for word in written)
    elif len(words) == 1 and written[0].isupper():
        yield written[0].replace(".", "")


def _is_misspelt(a: Reading, x: int, b: Reading, y: int) -> bool:
    ours, theirs = a.forms[x], b.forms[y]
    if ours[0] != theirs[0] or min(len(ours), len(theirs)) < 4 or not (ours + theirs).isalpha():
        return False
    if OSA.distance(ours, theirs) > 1 + (len(ours) > 7) or "PROPN" in (a.parse.pos[x], b.parse.pos[y]):
        return False
    rarer, commoner = sorted([a.language.frequency(ours), b.language.frequency(theirs)])
    return rarer * 30 < commoner or rarer < _RARE or OSA.distance(ours.replace("z", "s"), theirs.replace("z", "s")) == 0


def phrases_of(text: Reading, words: Sequence[int]) -> list[range]:
    """Words that have no other content word between them, as spans."""
    rank = {word: place for place, word in enumerate(text.content)}
    runs = (list(run) for _, run in groupby(enumerate(words), lambda item: rank[item[1]] - item[0]))
    return [range(run[0][1], run[-1][1] + 1) for run in runs]
