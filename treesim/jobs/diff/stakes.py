"""What is at stake in each entry, by the kinds of its differences and by the values, names and duties in it."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from treesim.jobs.diff.entries import CELL, ITEM, TERM, Change
from treesim.jobs.diff.excerpts import WHOLE_WORD, whole_word_edits
from treesim.jobs.diff.review import passages
from treesim.languages.documents import DocumentWording
from treesim.languages.language import Language
from treesim.workers.watch import tracked

# Weightiest first.
_ORDER = (
    OBLIGATIONS := "Obligations and rights",
    QUANTITIES := "Quantities and dates",
    NAMES := "Names and defined terms",
    OPPOSITES := "Opposites",
    REFERENCES := "Cross-references and headings",
    WHOLE_OBLIGATIONS := "Obligations and rights that came or went",
    TERMS := "Terms of obligations and rights",
    REMOVED := "Removed",
    ADDED := "Added",
    OTHER := "Other changes",
    MOVED := "Moved",
    REWORDED := "Reworded",
)
_TOPIC_OF_KIND = {
    **dict.fromkeys(("quantity", "date", CELL), QUANTITIES),
    **dict.fromkeys(("name", TERM), NAMES),
    **dict.fromkeys(("negation", "opposite", "role"), OPPOSITES),
    **dict.fromkeys(("reference", "heading", ITEM), REFERENCES),
}
_OF_FORCE = frozenset({"modality", "negation", "condition", "role"})  # whether a duty holds, and for whom
_MONEY = re.compile(r"[$£€¥₹]\s?\d|\d\s?[$£€¥₹%]|\b[A-Z]{3} ?\d{1,3}(?:[.,]\d{3})+")
_COUNTED = re.compile(r"(?<![\w.(])\(?\d[\d,]*(?:\.\d+)?\)?(?=[ -](\w+)(?: (\w+))?)")  # 30 days, (10) business days
_SHORTEST_STEM, _SHORTEST_UNIT = 4, 3  # letters; "in" and "a" are units too


class Topic(NamedTuple):
    name: str
    entries: list[int]  # places in the diff's changes

    @property
    def is_of_meaning(self) -> bool:
        return self.name not in (REWORDED, MOVED)


class _Stake(NamedTuple):
    """Lower sorts first."""

    topic: int
    weight: int  # minus the evidence, within its topic


def topics_of(changes: Sequence[Change], language: Language | None) -> list[Topic]:
    """Sentences that came, went or moved together stay together, and rank as the weightiest of them."""
    scales = _Scales(language.documents, language.measure_words) if language else _Scales(DocumentWording())
    stakes = {entry: stake for entry, change in enumerate(tracked(changes)) if (stake := scales.weigh(change))}
    ranked = sorted((min(stakes[entry] for entry in group), group) for group in passages(changes, list(stakes)))
    topics: dict[str, list[int]] = {}
    for stake, group in ranked:
        topics.setdefault(_ORDER[stake.topic], []).extend(group)
    return [Topic(name, entries) for name, entries in topics.items()]


class _Scales(NamedTuple):
    wording: DocumentWording
    measure_words: frozenset[str] = frozenset()

    def weigh(self, change: Change) -> _Stake | None:
        """None for an entry that no summary lists."""
        if change.status == "unchanged" or change.note:
            return _Stake(_ORDER.index(MOVED), 0) if change.moved else None
        text = f"{change.old} {change.new}"
        binds = not self.wording.binding_words.isdisjoint(re.findall(r"\w+", text.lower()))
        has_money, has_measure = bool(_MONEY.search(text)), self._has_measure(text)
        if change.status == "reworded":
            topics = {REWORDED}
        elif change.status == "changed":
            topics = self._topics_of_edits(change, binds)
        elif has_money or has_measure:
            topics = {OBLIGATIONS if binds else QUANTITIES}
        else:
            topics = {WHOLE_OBLIGATIONS if binds else ADDED if change.new else REMOVED}
        return _Stake(min(map(_ORDER.index, topics)), -(4 * has_money + 2 * binds + has_measure + len(topics)))

    def _topics_of_edits(self, change: Change, binds: bool) -> set[str]:
        kinds = {difference.kind for difference in change.differences}
        topics = {TERMS if binds else OTHER, *(_TOPIC_OF_KIND[kind] for kind in kinds & _TOPIC_OF_KIND.keys())}
        if binds and kinds & _OF_FORCE:
            topics.add(OBLIGATIONS)
        for ours, theirs in whole_word_edits(*change.compared_texts()):
            old, new = WHOLE_WORD.findall(change.old, *ours), WHOLE_WORD.findall(change.new, *theirs)
            follows_number = re.search(r"\d\)?\s*$", change.old[: ours[0]]) and self._has_measure(change.old)
            if follows_number or (any(map(self._is_unit, old)) and any(map(self._is_unit, new))):
                topics.add(QUANTITIES)
            if {word.lower() for word in {*old} ^ {*new}} & self.wording.binding_words and len(old) == len(new) == 1:
                topics.add(OBLIGATIONS)
            if any(self._negates(a, b) or self._negates(b, a) for a, b in product(old, new)):
                topics.add(OPPOSITES)
            follows_word = re.search(r"[^\W\d]\s*$", change.old[: ours[0]])  # so its capital marks a name
            if follows_word and old and new and old != new and all(word.istitle() for word in old + new):
                topics.add(NAMES)
        return topics

    def _has_measure(self, text: str) -> bool:
        return any(self._is_unit(word) for words in _COUNTED.findall(text) for word in words)

    def _is_unit(self, word: str) -> bool:
        word = word.lower()
        return len(word) >= _SHORTEST_UNIT and word in self.measure_words and word not in self.wording.binding_words

    def _negates(self, word: str, stem: str) -> bool:
        prefix = word.lower().removesuffix(stem.lower())
        return len(stem) >= _SHORTEST_STEM and prefix != word.lower() and prefix in self.wording.negating_prefixes
