"""How common each word is: counted in a corpus, or estimated from background frequencies."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from treesim.config.registry import DETECTED
from treesim.config.settings import Settings
from treesim.errors import InputError
from treesim.languages import language_named
from treesim.languages.language import RAREST, Language
from treesim.storage.manifest import read_versioned

_BACKGROUND_DOCUMENTS = 1e8


@dataclass(frozen=True)
class Statistics:
    documents: float
    document_frequency: dict[str, float]
    probability: dict[str, float]
    by_language: bool = False  # then it is empty, and each text's words are estimated in its own language

    def smooth_idf(self, word: str) -> float:
        return math.log((1 + self.documents) / (1 + self.document_frequency.get(word, 0))) + 1

    def idf(self, word: str) -> float:
        """ln(N/df) within [0, 10]. Half a document stands in for none, and keeps any word from zero."""
        documents = max(self.documents, 1)
        frequency = min(self.document_frequency.get(word, 0.5), documents - 0.5)
        return min(math.log(documents / frequency), 10.0)

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not False}

    def for_text(self, words: Iterable[str], language: Language, settings: Settings) -> "Statistics":
        return _estimate(words, language, language.frequency, settings) if self.by_language else self


def saved_statistics(model: Path) -> Statistics:
    if not (saved := read_versioned(model, "a saved model").get("statistics")):
        raise InputError(f"{model} is a saved model without statistics. For `statistics`, name a corpus.")
    return Statistics(**saved)


@dataclass
class Tally:
    documents: int = 0
    occurrences: Counter[str] = field(default_factory=Counter)
    containing: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, documents: Iterable[list[str]]) -> "Tally":
        tally = cls()
        for words in documents:
            tally.documents += bool(words)
            tally.occurrences.update(words)
            tally.containing.update(dict.fromkeys(words, 1))
        return tally

    def add(self, other: "Tally") -> None:
        self.documents += other.documents
        self.occurrences.update(other.occurrences)
        self.containing.update(other.containing)

    def statistics(self) -> Statistics:
        size = self.occurrences.total()
        return Statistics(
            self.documents, dict(self.containing), {word: n / size for word, n in self.occurrences.items()}
        )


def count(documents: Iterable[list[str]]) -> Statistics:
    return Tally.of(documents).statistics()


def estimate(words: Iterable[str], settings: Settings, word_counts: Path | None) -> Statistics:
    """Background statistics for these words, from a file of counts or else from wordfreq.

    Only word frequencies are known, so df/N is estimated as 1 − exp(−L·p).
    """
    if settings.language == DETECTED and not word_counts:
        return Statistics(_BACKGROUND_DOCUMENTS, {}, {}, by_language=True)
    language = language_named(settings.language)
    return _estimate(words, language, _listed_frequency(word_counts) if word_counts else language.frequency, settings)


def _estimate(
    words: Iterable[str], language: Language, frequency: Callable[[str], float], settings: Settings
) -> Statistics:
    probability = {
        word: max(frequency(language.full_forms.get(word.lower(), word.lower())), RAREST)
        for word in dict.fromkeys(words)
    }
    containing = {
        word: -math.expm1(-settings.document_length * p) * _BACKGROUND_DOCUMENTS for word, p in probability.items()
    }
    return Statistics(_BACKGROUND_DOCUMENTS, containing, probability)


@cache
def _listed_frequency(path: Path) -> Callable[[str], float]:
    """Frequencies from a file of `word count` lines."""
    counts = {word: int(n) for word, n in map(str.split, path.read_text("utf-8").strip().split("\n"))}
    total = sum(counts.values())
    return lambda word: counts.get(word, 0) / total
