"""How alike two stretches of text are, for aligning them. No parser or neural model is needed."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from treesim.common.words import WORD
from treesim.vectors.static import text_vectors
from treesim.workers.watch import checkpoint

_STEM = 5  # letters


@lru_cache(maxsize=1 << 12)
def _stems(text: str) -> Counter[str]:
    return Counter(word[:_STEM] for word in WORD.findall(text.lower()))


class Likeness:
    """A word counts for more, the fewer of the given texts have it."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts, self._having = 0, Counter[str]()
        self._vectors: dict[str, NDArray[np.float32]] = {}
        for text in texts:
            self._texts += 1
            self._having.update(_stems(text).keys())

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        missing = [text for text in dict.fromkeys(texts) if text not in self._vectors]
        self._vectors.update(zip(missing, text_vectors(missing)))
        return np.array([self._vectors[text] for text in texts])

    def _weight(self, stems: Counter[str]) -> float:
        return sum(count * math.log(1 + (self._texts + 1) / (self._having[stem] + 1)) for stem, count in stems.items())

    def __call__(self, a: str, b: str) -> float:
        """The mean of a cosine, which sees rewording, and of the share of common words, which sees what is missing."""
        checkpoint()
        x, y = _stems(a), _stems(b)
        shared = 2 * self._weight(x & y) / max(1e-9, self._weight(x) + self._weight(y))
        return 1.0 if a == b else (float(np.dot(*self.vectors([a, b]))) + shared) / 2

    def share_within(self, text: str, other: str, besides: str = "") -> float:
        """How much of a text stands in the other, in words that `besides` does not account for."""
        stems = _stems(text)
        return self._weight(stems & (_stems(other) - _stems(besides))) / max(1e-9, self._weight(stems))
