"""wordfreq's short lists, in little memory.

Telling a text's language consults several lists, so a process that runs for long comes to hold all of them.
They are kept as sorted hashes, in a fraction of the room that wordfreq's own dictionaries take.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

from treesim.languages.language import frequency_list_of


def common_frequency(word: str, language_code: str) -> float:
    """0 for a word that is not among the language's common ones. The language must have a list."""
    keys, frequencies = _table(frequency_list_of(language_code))
    key = _key(word)
    place = bisect_left(keys, key)
    return frequencies[place] if place < len(keys) and keys[place] == key else 0.0


def _key(word: str) -> int:
    return hash(word.encode())  # as strings, "慢" and "ba" have the same hash


@cache
def _table(list_name: str) -> tuple[Sequence[int], Sequence[float]]:
    import numpy as np  # imported here, so that starting up stays quick
    from wordfreq import available_languages, cB_to_freq, read_cBpack

    bands = read_cBpack(available_languages("small")[list_name])  # each a centibel rarer than the one before
    keys = np.fromiter((_key(word) for band in bands for word in band), np.int64)
    frequencies = np.repeat([cB_to_freq(-rank) for rank in range(len(bands))], list(map(len, bands)))
    order = keys.argsort()
    return keys[order].data, frequencies[order].data  # as plain buffers, which are quicker to search for one word
