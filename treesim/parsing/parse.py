"""The record that every parser produces."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec

from treesim.config.registry import DEFAULT_LANGUAGE
from treesim.errors import InputError
from treesim.languages import language_named
from treesim.languages.language import Language
from treesim.languages.spelling import tidy

MAX_CHARACTERS = 50_000
MAX_WORDS = 5_000
MAX_DEPTH = 5_000
MAX_CELL = 1_000_000  # characters in any cell of a table, a text or not

Span = tuple[str, int, int]
_TOKEN = re.compile(r"[^\W_]+|\S")


class TooLongError(InputError):
    """A text is past the limits."""


class Parse(NamedTuple):
    """One text, of any number of sentences. The sequences from `words` to `ends` have one item a word."""

    text: str
    words: Sequence[str]
    lemmas: Sequence[str]
    tags: Sequence[str]  # Penn Treebank
    pos: Sequence[str]  # Universal Dependencies
    heads: Sequence[int]  # -1 for the root of a sentence
    relations: Sequence[str]
    starts: Sequence[int]  # character offsets into `text`
    ends: Sequence[int]
    phrases: Sequence[Span]  # (label, first word, last word + 1), parents before children
    weights: Sequence[float] | None = None  # only from files that bring their own
    language_code: str = DEFAULT_LANGUAGE

    @property
    def language(self) -> Language:
        return language_named(self.language_code)

    def forms(self, lowercase: bool = True) -> list[str]:
        """The words as they are counted, looked up and compared."""
        return [(word.lower() if lowercase else word).replace("’", "'") for word in self.words]

    def dumps(self) -> bytes:
        # These bytes are keys of the sentence cache, whose entries for the default language name none.
        return msgspec.json.encode(self[:-1] if self.language_code == DEFAULT_LANGUAGE else tuple(self))

    @classmethod
    def loads(cls, data: bytes | str) -> "Parse":
        return cls(*msgspec.json.decode(data))


Text = str | Parse
EMPTY = Parse("", [], [], [], [], [], [], [], [], [])


def plain(text: Text) -> str:
    return text if isinstance(text, str) else text.text


def checked(text: Any, where: str) -> Text:
    """A text ready to parse. `where` names it in errors. None and NaN are empty texts."""
    if isinstance(text, Parse):
        words, characters = len(text.words), len(text.text)
    elif isinstance(text, str):
        text = tidy(text) if len(text) <= MAX_CELL else text
        characters = len(text)
        words = len(_TOKEN.findall(text)) if MAX_WORDS < characters <= MAX_CHARACTERS else 0
    elif text is None or str(text) in ("nan", "<NA>"):
        return ""
    else:
        raise InputError(f"{where}: expected a text, got {type(text).__name__} {text!r:.40}.")
    if characters > MAX_CHARACTERS or words > MAX_WORDS:
        size = f"{words:,} words" if words > MAX_WORDS else f"{characters:,} characters"
        raise TooLongError(
            f"{where}: the text has {size}; the limits are {MAX_WORDS:,} words (punctuation counts) "
            f"and {MAX_CHARACTERS:,} characters. Split it into shorter passages."
        )
    ready: Text = text
    return ready


def distinct(texts: Iterable[Text]) -> tuple[list[Text], list[int]]:
    """Each text once, and the place in that list of each given one."""
    found: dict[str | bytes, tuple[int, Text]] = {}
    places = [found.setdefault(t if isinstance(t, str) else t.dumps(), (len(found), t))[0] for t in texts]
    return [text for _, text in found.values()], places


def joined(words: Sequence[str]) -> tuple[str, list[int], list[int]]:
    """A text and character offsets for words that came without one."""
    starts, position = [], 0
    for word in words:
        starts.append(position)
        position += len(word) + 1
    return " ".join(words), starts, [start + len(word) for start, word in zip(starts, words)]


def dependents(heads: Sequence[int]) -> list[list[int]]:
    """Each word's dependents in text order. The extra last list, at index -1, holds the roots."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads):
        children[head].append(word)
    return children


def top_down(children: Sequence[Sequence[int]]) -> list[int]:
    """The words, each after its head. Words on a cycle are left out."""
    order = list(children[-1])
    for word in order:
        order.extend(children[word])
    return order
