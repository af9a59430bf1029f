"""Trees as flat arrays, the one form that the kernels read.

Within a tree of L leaves, node i < L is the POS node above leaf i, and the phrases follow, children
before parents. Strings are stored as 64-bit hashes, so two forests compare without a shared table.
"""

import hashlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Semantic roles of the phrase that a word belongs to.
NO_ROLE, AGENT, PATIENT, OBLIQUE, TOPIC = range(5)
ROLE_NAMES = ("no role", "agent", "patient", "oblique", "topic")
# References between leaves are indices within the tree, or one of these.
NONE, REMOVED = -1, -2

SYNTAX = np.dtype(
    [
        ("lemma", "i8"),
        ("slot", "i8"),  # how the word attaches to its governor
        ("marker", "i8"),  # the preposition of its phrase
        ("value", "i8"),  # of the quantity that it is part of, or 0
        ("governor", "i4"),
        ("predicate", "i4"),  # the verb that gives its phrase a role
        ("adverbial", "i4"),  # the head of the movable phrase that it lies in
        ("conjunct", "i4"),  # the nearest conjunct that it lies in
        ("group", "i4"),  # for a conjunct: its coordination
        ("outer", "i4"),  # for a conjunct: the conjunct that the coordination lies in
        ("role", "i4"),
        ("content", "i2"),
        ("negated", "i2"),  # the flags are this wide to leave no padding, whose bytes would be random
    ],
    align=True,
)

# The fields of `languages.quantity.Quantity`, with strings as hashes and 0 for none.
QUANTITY = np.dtype(
    [
        ("value", "i8"),
        ("other_value", "i8"),  # its second reading
        ("dimension", "i8"),
        ("written", "i8"),
        ("system", "i8"),
        ("counted", "i8"),
        ("magnitude", "f8"),
        ("other_magnitude", "f8"),
        ("first", "i4"),  # its leaves
        ("end", "i4"),
        ("bound", "i8"),
    ]
)


class Forest(NamedTuple):
    # One item a tree; the starts have one more.
    fingerprint: NDArray[np.int64]
    leaf_start: NDArray[np.int64]
    phrase_start: NDArray[np.int64]
    quantity_start: NDArray[np.int64]
    # One item a leaf.
    position: NDArray[np.int32]  # in the parse
    row: NDArray[np.int32]  # of the vector table
    weight: NDArray[np.float64]
    form: NDArray[np.int64]
    identity: NDArray[np.int64]  # leaves that share it have similarity 1, vector or not
    tag: NDArray[np.int64]
    syntax: NDArray[np.void]
    # One item a phrase; the starts have one more.
    label: NDArray[np.int64]
    production: NDArray[np.int64]
    child_start: NDArray[np.int64]
    children: NDArray[np.int32]
    # One item a quantity.
    quantity: NDArray[np.void]

    @property
    def size(self) -> int:
        return len(self.fingerprint)

    def leaves_of(self, tree: int) -> slice:
        return slice(self.leaf_start[tree], self.leaf_start[tree + 1])


@lru_cache(maxsize=1 << 16)
def symbol(string: str) -> int:
    return int.from_bytes(hashlib.blake2b(string.encode(), digest_size=8).digest(), "little", signed=True) >> 1


def tag_symbol(tag: str) -> int:
    """Kept apart from phrase labels, as some treebanks use X for both."""
    return symbol(" " + tag)
