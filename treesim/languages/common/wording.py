"""Answers, read by small tables."""

import re

from treesim.languages.answers import AnswerWording
from treesim.words import WORD


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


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
