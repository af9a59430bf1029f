"""Questions and answers, read by small tables."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from treesim.languages.answers import AnswerWording
from treesim.languages.markers import YES_OR_NO
from treesim.words import WORD

_LONGEST = 3  # words in a phrase


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


@dataclass(frozen=True)
class Questions:
    # By what they ask for, as in English; under "" those that may ask for anything.
    phrases: Mapping[str, str]
    within: int = 4  # the first words, among which one of them stands
    particles: frozenset[str] = frozenset()  # which end a question in place of a question mark

    def _asking(self, forms: Sequence[str]) -> tuple[range, str] | None:
        sought = {each: what for what, listed in self.phrases.items() for each in listed.replace(" ", "").split(",")}
        for start in range(min(self.within, len(forms))):
            for stop in range(min(start + _LONGEST, len(forms)), start, -1):
                if (phrase := "".join(forms[start:stop])) in sought:
                    return range(start, stop), sought[phrase]
        return None

    def is_question(self, forms: Sequence[str]) -> bool:
        return not (self.particles | {"?"}).isdisjoint(forms[-2:])

    def asks_for(self, forms: Sequence[str]) -> frozenset[str]:
        if not self.is_question(forms):
            return frozenset()
        asking = self._asking(forms)
        return frozenset(asking[1].split() if asking else {YES_OR_NO})

    def asking_words(self, forms: Sequence[str]) -> range:
        asking = self._asking(forms)
        return asking[0] if asking else range(0)


def answer_wording(stop_words: frozenset[str], yes: str = "", no: str = "", lead: str = "") -> AnswerWording:
    """`yes` and `no` are patterns."""
    polar = re.compile(rf"(?:({yes or '(?!)'})|{no or '(?!)'})(?:\s*[,.!;:。–—-]+\s*|$)", re.IGNORECASE)

    def key_words(text: str, asserted_only: bool = False) -> list[str]:
        found = WORD.findall(text.lower())
        return [word for word in found if word not in stop_words] or found

    def polarity(text: str) -> tuple[bool | None, str]:
        opening = polar.match(text)
        return (bool(opening[1]), text[opening.end() :]) if opening else (None, text)

    return AnswerWording(key_words=key_words, polarity=polarity, answer_lead=lead)
