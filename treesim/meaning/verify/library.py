"""The passages of an answer's sources, and the choice of those that bear on a statement."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treesim.common.words import WORD
from treesim.documents.passages import PROSE, VALUE, Passage, as_context
from treesim.kernels.leaves import Floats
from treesim.languages.language import Language
from treesim.vectors.static import text_vectors

Embed = Callable[[Sequence[str]], NDArray[np.float32]]  # texts to unit vectors
_TERM = re.compile(rf"\d+(?:[.,]\d+)*|{WORD.pattern}")
_NAME = re.compile(r"(?<=[\w,] )[^\W\d_][\w-]*")
_UNRELATED, _SYNONYMOUS = 0.3, 0.8  # cosines of words
_NEIGHBOURS = 5
_STOP_WORD = 0.1  # of another word's weight
_CANDIDATES = 40
# A passage's merit is the share of the statement that it newly covers, and these.
_BY_SHARE, _BY_MEANING, _BY_TOPIC, _IF_ADJACENT = 0.3, 0.3, 0.15, 0.06
_LEAST_MERIT, _LEAST_IF_THOROUGH = 0.07, 0.03
_BRINGS_FROM = 0.12  # what a further passage must add to be shown
# The first needs this share of the statement, or this cosine. A cell or a field has few words, and needs less.
_BEARS_FROM, _AKIN_FROM, _VALUE_BEARS_FROM = 0.33, 0.45, 0.08


class Place(NamedTuple):
    source: int
    passage: Passage


class Found(NamedTuple):
    read: list[int]  # the places that the judge reads, in the order of the sources
    shown: list[int]  # those of them that bear on the statement, best first
    share: float = 0.0  # of the statement's words, in the best
    closest: Sequence[int] = ()  # the first that was chosen, unless it is unrelated


def terms_of(text: str) -> list[str]:
    return list(dict.fromkeys(term.replace(",", "") for term in _TERM.findall(text.lower())))


def size_of(text: str) -> int:
    """In bytes, of which a token has about as many in every script."""
    return len(text.encode(errors="replace"))


def _own(passages: Sequence[Passage]) -> list[Passage]:
    """Without the headings and lead-ins that the next passage carries, and without repetitions."""
    carried = [following.context for following in passages[1:]]
    kept = (each for each, context in zip(passages, [*carried, ()]) if as_context(each.text) not in context)
    first: dict[tuple[str, int], Passage] = {}
    for each in kept:
        first.setdefault((each.in_context, each.block if each.kind == VALUE else 0), each)
    return list(first.values())


class Library:
    def __init__(self, sources: Sequence[Sequence[Passage]], language: Language, embed: Embed = text_vectors) -> None:
        self.places = [Place(number, passage) for number, passages in enumerate(sources) for passage in _own(passages)]
        self.language, self._embed = language, embed
        texts = [passage.in_context for _, passage in self.places]
        holders = defaultdict(list)
        for index, text in enumerate(texts):
            for term in terms_of(text):
                holders[term].append(index)
        self._holders, self._vectors = dict(holders), embed(texts)
        self._is_value = np.array([passage.kind == VALUE for _, passage in self.places], int)
        self._words = [term for term in holders if term.isalpha()]
        self._word_vectors = text_vectors(self._words)

    @cached_property
    def titles(self) -> set[str]:
        """The words that head some passages and not others."""
        contexts = [set(terms_of(" ".join(context))) for context in {passage.context for _, passage in self.places}]
        return set[str]().union(*contexts) - set.intersection(*contexts or [set()]) - self.language.stop_words

    def names_in(self, text: str) -> list[str]:
        """The titles that a text uses as names, as in "What does Pro cost?"."""
        return [word for word in dict.fromkeys(_NAME.findall(text)) if word.istitle() and word.lower() in self.titles]

    def find(
        self, statement: str, topic: str, room: int, among: Collection[int] | None = None, is_thorough: bool = False
    ) -> Found:
        """Greedily covers the statement's rare words with passages that fill at most `room` bytes."""
        if not self.places:
            return Found([], [])
        table, about = self._weighted_matches(statement), self._weighted_matches(topic).sum(axis=0)
        cosines = np.maximum(self._vectors @ self._embed([statement])[0], 0)
        shares = table.sum(axis=0)
        standing = _BY_SHARE * shares + _BY_MEANING * cosines + _BY_TOPIC * about
        allowed = np.arange(len(self.places)) if among is None else np.array(sorted(among), int)
        best = allowed[np.argsort(-(shares + standing)[allowed], kind="stable")[:_CANDIDATES]].tolist()
        of_each_term = [int(allowed[np.argmax((row * (1 + standing))[allowed])]) for row in table if len(allowed)]
        left = dict.fromkeys([*best, *of_each_term])
        covered = np.zeros((len(table), 2))  # by any passage, and by values, which prose on the matter must not hide
        read, shown, contexts = list[int](), list[int](), set[tuple[str, ...]]()
        while left:
            rows = list(left)
            gains = np.maximum(table[:, rows] - covered[:, self._is_value[rows]], 0).sum(axis=0)
            merits = gains + standing[rows] + [_IF_ADJACENT * self._is_beside(row, read[:3]) for row in rows]
            row, gain = rows[int(np.argmax(merits))], gains[np.argmax(merits)]
            if read and merits.max() < (_LEAST_IF_THOROUGH if is_thorough else _LEAST_MERIT):
                break
            for index in [row, *(self._antecedents(row) if gain >= _BRINGS_FROM else ())]:
                passage = self.places[index].passage
                size = size_of(passage.text if passage.context in contexts else passage.in_context)
                if index not in read and (size <= room or not read):
                    read.append(index)
                    contexts.add(passage.context)
                    room, covered = room - size, np.maximum(covered, table[:, [index]] * [1, self._is_value[index]])
                left.pop(index, None)
            bears = shares[row] >= _BEARS_FROM or cosines[row] >= _AKIN_FROM
            bears = bears or (self._is_value[row] and gain >= _VALUE_BEARS_FROM)
            if row in read and ((gain >= _BRINGS_FROM and shown) or (bears and not shown)):
                shown.append(row)
        closest = [index for index in read[:1] if cosines[index] >= _UNRELATED]
        return Found(sorted(read), shown, float(shares[shown[0]]) if shown else 0.0, closest)

    def likeness(self, text: str, places: Sequence[int]) -> list[tuple[float, float]]:
        """Its cosine with each passage's own words, and the share of its words that the passage has."""
        vectors = self._embed([text, *(self.places[index].passage.text for index in places)])
        shares = self._weighted_matches(text).sum(axis=0)
        return [(float(vector @ vectors[0]), float(shares[index])) for vector, index in zip(vectors[1:], places)]

    def _is_beside(self, index: int, others: Sequence[int]) -> bool:
        source, passage = self.places[index]
        return any(
            self.places[other].source == source
            and (abs(other - index) == 1 or self.places[other].passage.block == passage.block)
            for other in others
        )

    def _antecedents(self, index: int) -> list[int]:
        """The sentences before it in its paragraph, in which its "it" is likely to be named."""
        source, passage = self.places[index]
        before = [other for other in (index - 1, index - 2) if other >= 0 and self.places[other].source == source]
        within = [other for other in before if self.places[other].passage.block == passage.block]
        opens_with_stop_word = terms_of(passage.text)[:1] and terms_of(passage.text)[0] in self.language.stop_words
        return (
            within[: 2 if size_of(passage.text) < 80 else 1] if passage.kind == PROSE and opens_with_stop_word else []
        )

    def _weighted_matches(self, text: str) -> Floats:
        """Term × passage: how well it has the term or a like one, times the term's share of the text's weight."""
        terms = terms_of(text)
        table = np.zeros((len(terms), len(self.places)))
        cosines = text_vectors(terms) @ self._word_vectors.T if terms and self._words else np.zeros((len(terms), 0))
        likeness = np.clip((cosines - _UNRELATED) / (_SYNONYMOUS - _UNRELATED), 0, 0.9)
        weights = np.zeros((len(terms), 1))
        for term, row, alike, weight in zip(terms, table, likeness, weights):
            related = np.flatnonzero(alike)
            for word in related[np.argsort(alike[related], kind="stable")[-_NEIGHBOURS:]]:
                row[self._holders[self._words[word]]] = alike[word]
            row[self._holders.get(term, [])] = 1
            rarity = math.log(1 + len(self.places) / max(1.0, row.sum()))
            weight[0] = rarity * (_STOP_WORD if term in self.language.stop_words else 1)
        weighted: Floats = table * weights / (weights.sum() or 1)
        return weighted

    def premise(self, places: Sequence[int]) -> str:
        """As the judge reads them: what passages stand under is given once, and a step keeps its number."""
        parts, last = list[str](), Place(-1, Passage((0, 0), ""))
        for place in (self.places[index] for index in places):
            passage, is_same_source = place.passage, place.source == last.source
            is_new = not is_same_source or passage.context != last.passage.context
            if is_new and parts:
                parts.append("|")
            if is_new and passage.context:
                has_same_top = (
                    is_same_source and len(passage.context) > 2 and passage.context[0] in last.passage.context
                )
                parts.append(" > ".join(passage.context[has_same_top:]) + ":")
            if passage.step and not (is_same_source and passage.block == last.passage.block):
                parts.append(f"({passage.step})")
            parts.append(passage.text + "." * passage.text[-1].isalnum())
            last = place
        return " ".join(parts)
