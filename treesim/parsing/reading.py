"""All that is known of one text. Each fact is worked out once, when it is first asked for."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from treesim.common.words import word_count
from treesim.config.registry import DEFAULT_LANGUAGE
from treesim.languages.annotation import NEGATION_TAG
from treesim.languages.placeholders import Placeholder, placeholders
from treesim.languages.quantity import Quantity
from treesim.languages.spelling import is_punctuation
from treesim.parsing.parse import Parse, dependents
from treesim.parsing.parse_texts import load_parses

_WITHIN_A_DATE = re.compile(r"[-/. ,]{0,3}| of | the ")
_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "X", "SYM"})
_PICTURE = re.compile("[\u2600-\u27bf\U0001f000-\U0001f3fa\U0001f400-\U0001faff]")  # without the skin tones


class Mention(NamedTuple):
    """A quantity with its bound's words, or all the parts of a date."""

    start: int
    end: int
    parts: list[Quantity]

    @property
    def kind(self) -> str:
        return self.parts[0].kind


class Reading:
    def __init__(self, parse: Parse) -> None:
        self.parse, self.text, self.language = parse, parse.text, parse.language
        self.forms = parse.forms()

    def __reduce__(self) -> tuple[type["Reading"], tuple[Parse]]:
        """A cluster's worker has its own `Language`."""
        return Reading, (self.parse,)

    @cached_property
    def below(self) -> list[list[int]]:
        """Each word's dependents, and last the roots."""
        return dependents(self.parse.heads)

    @cached_property
    def quantities(self) -> list[Quantity]:
        return self.language.read_quantities(self.parse)

    @cached_property
    def mentions(self) -> list[Mention]:
        found: list[Mention] = []
        for quantity in self.quantities:
            last = found[-1] if found else None
            if last and self._continues_date(last, quantity):
                found[-1] = Mention(last.start, quantity.end, [*last.parts, quantity])
            else:
                start = quantity.bound_start if quantity.bound_start >= (last.end if last else 0) else quantity.start
                found.append(Mention(start, quantity.end, [quantity]))
        return found

    def _continues_date(self, last: Mention, quantity: Quantity) -> bool:
        is_part = last.kind == quantity.kind == "date" and quantity.dimension != "time" and len(last.parts) < 3
        return is_part and bool(_WITHIN_A_DATE.fullmatch(self.text, last.end, quantity.start))

    @cached_property
    def placeholders(self) -> list[Placeholder]:
        return list(placeholders(self.text, self.language.code))

    @cached_property
    def value_words(self) -> frozenset[int]:
        return frozenset(word for mention in self.mentions for word in self.words_between(mention.start, mention.end))

    @cached_property
    def content(self) -> list[int]:
        """The words that say something of their own."""
        words = enumerate(zip(self.forms, self.parse.pos))
        glue = self.language.glue
        return [word for word, (form, pos) in words if pos in _CONTENT and not (form in glue or is_punctuation(form))]

    @cached_property
    def negations(self) -> list[int]:
        """Those that the language lists, and those that the parser found."""
        tagged = [word for word, tag in enumerate(self.parse.tags) if tag == NEGATION_TAG]
        found = [word for word in tagged if not self.language.is_idle_negation(self.forms, word)]
        return sorted({*self.language.negations(self.forms), *found})

    @cached_property
    def has_negation_word(self) -> bool:
        return not self.language.negation_words.isdisjoint(self.forms)

    @cached_property
    def is_question(self) -> bool:
        return self.language.is_question(self.forms)

    @cached_property
    def unreadable_words(self) -> frozenset[str]:
        return self.language.unreadable_words(self.text)

    @cached_property
    def pictures(self) -> frozenset[str]:
        return frozenset(_PICTURE.findall(self.text))

    @property
    def word_count(self) -> int:
        """To English, a run of another script is one word that it cannot read."""
        return self.text.count(" ") + 1 if self.language.code == DEFAULT_LANGUAGE else word_count(self.text)

    def words_between(self, start: int, end: int) -> range:
        """Those that overlap these characters."""
        return range(bisect_left(self.parse.ends, start + 1), bisect_left(self.parse.starts, end))

    def words_with(self, part: str) -> Iterator[range]:
        return (range(word, word + 1) for word, form in enumerate(self.forms) if part in form.casefold())


def load_readings(lines: bytes) -> list[Reading]:
    return list(map(Reading, load_parses(lines)))
