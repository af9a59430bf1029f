"""The sources of an answer, indexed by word, so that a claim meets only the sentences that share some with it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treesim.kernels.leaves import Floats
from treesim.languages.quantity import Quantity
from treesim.meaning.support.sources import Owner, SourceSentence
from treesim.meaning.support.terms import Term, spellings_in
from treesim.parsing.reading import Reading
from treesim.vectors.static import text_vectors

_NEIGHBOURS = 4
_UNRELATED, _SYNONYMOUS = 0.3, 0.8  # cosines
_CANDIDATES = 24
_MANY_FIELDS = 15


class Passage:
    """One sentence of a source, read."""

    def __init__(self, sentence: SourceSentence, reading: Reading) -> None:
        self.span, self.field, self.owner, self.reading = sentence.span, sentence.field, sentence.owner, reading

    @cached_property
    def spellings(self) -> frozenset[str]:
        return spellings_in(self.reading)


class Place(NamedTuple):
    source: int
    passage: Passage


def _spaced(text: str) -> str:
    """Its words, each between spaces, so that a name is found only whole."""
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])


class Library:
    def __init__(self, sources: Sequence[Sequence[Passage]]) -> None:
        self.places = [Place(number, passage) for number, passages in enumerate(sources) for passage in passages]
        holders = defaultdict(list)
        for index, (_, passage) in enumerate(self.places):
            for spelling in passage.spellings:
                holders[spelling].append(index)
        self._holders = dict(holders)
        self._neighbours: dict[str, list[tuple[str, float]]] = {}

    def __contains__(self, spelling: str) -> bool:
        return spelling in self._holders

    def holding(self, spelling: str) -> list[Passage]:
        return [self.places[index].passage for index in self._holders.get(spelling, ())]

    @cached_property
    def quantities(self) -> list[Quantity]:
        return list({quantity for _, passage in self.places for quantity in passage.reading.quantities})

    @cached_property
    def fields(self) -> dict[str, list[int]]:
        """Those that are true, false or null, by each ending of their key, written as one word."""
        found = defaultdict(list)
        for index, (_, passage) in enumerate(self.places):
            if (field := passage.field) and not isinstance(field.value, str):
                words = field.key.split()
                for start in range(len(words)):
                    found["".join(words[start:])].append(index)
        return dict(found)

    @cached_property
    def has_dossier(self) -> bool:
        """Whether a source has many fields and prose too, as a listing with its reviews does.

        Answers sum those up in words that no one sentence entails.
        """
        fields = Counter(source for source, passage in self.places if passage.field)
        return any(fields[source] >= _MANY_FIELDS for source, passage in self.places if not passage.field)

    @cached_property
    def _lemmas(self) -> tuple[list[str], NDArray[np.float32]]:
        lemmas = {lemma for _, passage in self.places for lemma in passage.reading.parse.lemmas if lemma.isalpha()}
        ordered = sorted(lemmas)
        return ordered, text_vectors(ordered)

    def neighbours(self, lemma: str) -> list[tuple[str, float]]:
        """The sources' words that are most like it, each with how far it can stand in for it."""
        lemmas, vectors = self._lemmas
        if lemma not in self._neighbours and lemmas:
            likeness = np.clip((vectors @ text_vectors([lemma])[0] - _UNRELATED) / (_SYNONYMOUS - _UNRELATED), 0, 1)
            related = np.flatnonzero(likeness)
            nearest = related[np.argsort(-likeness[related], kind="stable")[:_NEIGHBOURS]]
            self._neighbours[lemma] = [(lemmas[index], float(likeness[index])) for index in nearest]
        return self._neighbours.get(lemma, [])

    @cached_property
    def _owned(self) -> dict[Owner, list[int]]:
        """The fields of each named record, whose name is spelt as `_spaced` does."""
        found = defaultdict(list)
        for index, (_, passage) in enumerate(self.places):
            if passage.owner:
                found[passage.owner._replace(name=_spaced(passage.owner.name))].append(index)
        return dict(found)

    def of_other_records(self, claim: Reading) -> list[int]:
        """What one record says is no evidence for a claim that names another of its kind."""
        text = _spaced(claim.text)
        kinds = {owner.keys for owner in self._owned if owner.name in text}
        others = (fields for owner, fields in self._owned.items() if owner.keys in kinds and owner.name not in text)
        return [index for fields in others for index in fields]

    def matches(self, terms: Sequence[Term], passed_over: list[int]) -> tuple[list[int], Floats]:
        """The likeliest sentences, and for each how well it has each term, from 0 to 1."""
        table = np.zeros((len(terms), len(self.places)))
        for row, term in zip(table, terms):
            similar = [] if term.is_figure else self.neighbours(term.lemma)
            for spelling, likeness in [*reversed(similar), *((spelling, 1.0) for spelling in term.spellings)]:
                row[self._holders.get(spelling, [])] = likeness
        table[:, passed_over] = 0
        merits = np.array([term.weight for term in terms]) @ table
        best = np.argsort(-merits, kind="stable")[:_CANDIDATES].tolist()
        # A word may be in none of those, and still be in the sources.
        of_each_term = [int(np.argmax(merits * (row == row.max()))) for row in table if row.any()]
        chosen = [index for index in dict.fromkeys([*best, *of_each_term]) if merits[index] > 0]
        return chosen, table[:, chosen].T
