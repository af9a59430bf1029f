"""One claim, with the sentences that bear on it. This is what a rule of `verify` looks at."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

import numpy as np

from treesim.kernels.leaves import Floats
from treesim.languages.spelling import is_punctuation
from treesim.meaning.comparison import Comparison
from treesim.meaning.entailment import TextPair
from treesim.meaning.mentions import spelt_like
from treesim.meaning.support.claims import Statement
from treesim.meaning.support.library import Library, Place
from treesim.meaning.support.terms import arcs_between, terms_of
from treesim.parsing.parse import EMPTY
from treesim.parsing.reading import Reading

_MOST_SENTENCES, _MOST_WORDS = 4, 110  # of a premise
_LEAST_GAIN = 0.08  # the share of a claim that one more sentence must bring
_FIGURE_AT_FIRST = 0.25  # the closest sentence should be about the same thing, whatever figure it gives
_IF_ADJACENT = 1.4  # a word in the next sentence is likelier to be about the same thing
_MOST_OF_IT = 0.5
_SURE = 8.0  # log-odds


class ClaimCase(Comparison):
    """`b` is the claim, and `a` the sentence of the sources that comes closest to it."""

    def __init__(self, statement: Statement, claim: Reading, question: Reading, library: Library) -> None:
        self.statement, self.question, self.library = statement, question, library
        self.terms = terms_of(claim)
        self.weights = np.array([term.weight for term in self.terms])
        self._candidates, self._table = library.matches(self.terms, library.of_other_records(claim))
        self._chosen = self._covering()
        self.closest = library.places[self._candidates[self._chosen[0]]] if self._chosen else None
        self.entailment, self.contradiction = -_SURE, -_SURE
        self._shown = [self._candidates[row] for row in self._chosen]
        super().__init__(self.closest.passage.reading if self.closest else Reading(EMPTY), claim)

    def _covering(self) -> list[int]:
        """Rows of the table, each of which brings the most of what those before it lack."""
        chosen, had, words = list[int](), np.zeros(len(self.terms)), 0
        lengths = np.array([self._length(index) for index in self._candidates])
        while self._candidates and len(chosen) < _MOST_SENTENCES:
            weights = self.weights * [_FIGURE_AT_FIRST if term.is_figure and not chosen else 1 for term in self.terms]
            gains = np.maximum(self._table - had, 0) @ weights / weights.sum()
            # Of two that bring as much, the one that is more about the claim, and then the shorter.
            merits = gains + 0.1 * gains.max() * self.shares - 1e-4 * lengths
            row = int(np.argmax(merits * np.where(self._next_to(chosen), _IF_ADJACENT, 1)))
            words += lengths[row]
            if chosen and (gains[row] < _LEAST_GAIN or words > _MOST_WORDS):
                break
            chosen.append(row)
            had = np.maximum(had, self._table[row])
        return chosen

    def _next_to(self, rows: list[int]) -> list[bool]:
        adjacent = {self._candidates[row] + step for row in rows for step in (-1, 1)}
        return [index in adjacent for index in self._candidates]

    def _length(self, index: int) -> int:
        return len(self.library.places[index].passage.reading.forms)

    @cached_property
    def shares(self) -> Floats:
        """Of the claim, in each candidate."""
        shares: Floats = self._table @ self.weights / (self.weights.sum() or 1)
        return shares

    @cached_property
    def in_sources(self) -> Floats:
        """For each term, how well any sentence has it."""
        found: Floats = self._table.max(axis=0, initial=0)
        return found

    def is_new(self, term: int, below: float) -> bool:
        """Whether no source has it so well, not even a record about something else."""
        is_spelt_there = any(spelling in self.library for spelling in self.terms[term].spellings)
        return bool(self.in_sources[term] < below) and not is_spelt_there

    @cached_property
    def in_evidence(self) -> Floats:
        found: Floats = self._table[self._chosen].max(axis=0, initial=0)
        return found

    @cached_property
    def in_closest(self) -> Floats:
        found: Floats = self._table[self._chosen[:1]].max(axis=0, initial=0)
        return found

    def share(self, found: Floats, without: Sequence[int] = ()) -> float:
        """Of the claim's weight, leaving some of its words out."""
        weights = self.weights * [term.word not in without for term in self.terms]
        return float(found @ weights / weights.sum()) if weights.any() else 0.0

    def rivals_for(self, words: range) -> list[tuple[float, Place]]:
        """The candidates with their share of the claim apart from these words, highest first."""
        shares = [(self.share(row, words), self.library.places[i]) for row, i in zip(self._table, self._candidates)]
        return sorted(shares, key=lambda item: -item[0])

    @property
    def structure(self) -> float:
        """The share of the arcs of the claim's tree whose two terms stand in one sentence of the sources."""
        table, arcs = self._table, arcs_between(self.terms, self.b)
        return fmean([np.minimum(table[:, below], table[:, above]).max(initial=0) for below, above in arcs] or [1])

    @property
    def evidence(self) -> list[Place]:
        """Closest first."""
        return [self.library.places[index] for index in self._shown]

    @property
    def is_closest_a_field(self) -> bool:
        """Then `a` is our wording, and not the source's."""
        return bool(self.closest and self.closest.passage.field)

    @cached_property
    def is_quoted(self) -> bool:
        """The closest sentence is the claim, word for word."""
        a, b = ([form for form in text.forms if not is_punctuation(form)] for text in (self.a, self.b))
        return a == b

    def premises(self, attempt: int) -> list[int]:
        """First the sentences that cover the claim. Then the closest with its context and the next best. Then
        the closest alone, as other sentences distract the entailment model."""
        chosen = [self._candidates[row] for row in self._chosen]
        if not chosen or attempt == 0:
            return chosen
        if attempt == 2:
            return chosen[:1] if len(chosen) > 1 and self.share(self.in_closest) >= _MOST_OF_IT else []
        places = self.library.places
        before = [chosen[0] - 1] if chosen[0] and places[chosen[0] - 1].source == places[chosen[0]].source else []
        runners_up = [self._candidates[row] for row in np.argsort(-self.shares, kind="stable")[:2]]
        wider = list(dict.fromkeys([chosen[0], *before, *runners_up]))
        return [] if set(wider) == set(chosen) else wider

    def query(self, premises: Sequence[int]) -> TextPair:
        readings = [self.library.places[index].passage.reading for index in sorted(premises)]
        sentences = (spelt_like(reading, self.b) for reading in readings if reading.text)
        return " ".join(map(_with_stop, sentences)), _with_stop(self.b.text[:1].upper() + self.b.text[1:])

    def hear(self, premises: list[int], entailment: float, contradiction: float) -> None:
        """Take the entailment model's reply, if it is the best so far."""
        entailment, contradiction = np.clip([entailment, contradiction], -_SURE, _SURE).tolist()
        if entailment >= self.entailment:
            self.entailment, self.contradiction = entailment, contradiction
            self._shown = premises if entailment > 0 else self._shown


def _with_stop(sentence: str) -> str:
    return sentence if sentence.rstrip("\"')").endswith((".", "?", "!")) else f"{sentence}."
