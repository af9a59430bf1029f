"""From a source's examples to those that are trained on, and those that are held out."""

import random
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest

from scipy.cluster.hierarchy import DisjointSet

from treesim.languages.spelling import tidy
from treesim.training.examples import Example

_LONGEST_PAIR = 700  # characters; longer ones cost much and teach little
_LONGEST_WITH_EVIDENCE = 2000
_MOST_HELD_OUT = 240
_SENTENCE = re.compile(r"[^.!?:|\n]{70,}")  # one that is long enough to tell the source that it is from


def letters(text: str) -> str:
    """By which a text is known again, however it is punctuated."""
    return re.sub(r"\W+", "", text.lower())


def usable(examples: Iterable[Example], test_texts: Collection[str]) -> list[Example]:
    """Each once, and none with a text of a test set, which are given as their `letters`."""
    tidied = (example._replace(a=tidy(example.a), b=tidy(example.b)) for example in examples)
    distinct = {(example.task, example.a, example.b): example for example in tidied}
    return [
        example
        for (_, a, b), example in distinct.items()
        if a and b and a != b and not any(text in test_texts for text in _texts_of(example))
    ]


def sentences_of(source: str) -> list[str]:
    """As their `letters`. By these a source is known again in the evidence that was taken from it."""
    return list(map(letters, _SENTENCE.findall(source)))


def _texts_of(example: Example) -> list[str]:
    evidence = sentences_of(example.a) if example.task == "supported" else []
    texts = [letters(example.a), letters(example.b), *evidence]
    return list(filter(None, texts)) if example.task == "claims" else texts  # which may have no context


def labelled_examples(a: Sequence[str], b: Sequence[str], labels: Sequence[float]) -> list[Example]:
    """Pairs that share a text are one group, or else a held-out figure would be of texts that were trained on."""
    groups = DisjointSet(map(letters, [*a, *b]))
    for x, y in zip(a, b):
        groups.merge(letters(x), letters(y))
    return [Example(groups[letters(x)], x, y, float(label)) for x, y, label in zip(a, b, labels)]


def halves(groups: Sequence[str], seed: int) -> list[bool]:
    """Whether each row is in the first half. A group stays together, unless it is most of the rows."""
    chance, sizes = random.Random(seed), Counter(groups)
    if max(sizes.values()) > len(groups) / 2:
        return chance.sample([place % 2 == 0 for place in range(len(groups))], len(groups))
    shuffled, counts, is_first = chance.sample(list(sizes), len(sizes)), {True: 0, False: 0}, {}
    for group in sorted(shuffled, key=sizes.__getitem__, reverse=True):
        is_first[group] = counts[True] <= counts[False]
        counts[is_first[group]] += sizes[group]
    return [is_first[group] for group in groups]


def is_held_out(example: Example, share: float) -> bool:
    return zlib.crc32(example.group.encode()) / 2**32 < share


def split(
    examples: Iterable[Example], count: int, held_out_share: float, seed: int
) -> tuple[list[Example], list[Example]]:
    """Up to `count` to train on, as evenly labelled as the source allows; and a sample of other groups."""
    shuffled = [example for example in examples if _is_short_enough(example)]
    random.Random(seed).shuffle(shuffled)
    held_out = [example for example in shuffled if is_held_out(example, held_out_share)]
    rest = [example for example in shuffled if not is_held_out(example, held_out_share)]
    return _evenly_labelled(rest)[:count], _evenly_labelled(held_out)[:_MOST_HELD_OUT]


def _is_short_enough(example: Example) -> bool:
    return len(example.a) + len(example.b) <= (_LONGEST_WITH_EVIDENCE if example.task == "supported" else _LONGEST_PAIR)


def _evenly_labelled(examples: list[Example]) -> list[Example]:
    yes, no = [e for e in examples if e.label > 0.5], [e for e in examples if e.label <= 0.5]
    return [example for both in zip_longest(yes, no) for example in both if example]
