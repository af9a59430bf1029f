"""What is checked of a claim by code: its values, quotations, identifiers and the order of its steps."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from treesim.common.words import word_count
from treesim.config.rules import CODE_RULE, ORDER_RULE, QUOTATION_RULE, Rule
from treesim.datasets.transcripts import Turn
from treesim.languages.spelling import Span, tidy
from treesim.meaning.checks.values import with_counted
from treesim.meaning.comparison import Comparison
from treesim.meaning.verify.citations import CODE
from treesim.meaning.verify.library import Found, Library, terms_of
from treesim.meaning.verify.statements import Statement
from treesim.parsing.reading import Mention, Reading

_QUOTED = re.compile(rf'{CODE}|(?:(?<![\w"])"|[“„«「])(?P<words>[^"“”„«»「」\n]++)["“”»」]')
_LEFT_OUT = re.compile(r"\.\.\.|…|\[[^\]]*\]")  # of a quotation, or put into it
_SHORTEST_QUOTATION = 5  # words; fewer are a title, a label or a figure of speech
_CODE = re.compile(CODE)
_PLACEHOLDER = re.compile(r"<[^<>\n]*>|\{\w+\}|(?i:\b(?:your|my)[\w-]*)|\b\w+(?= = )|(?<!\S)#.*|^```\w*", re.MULTILINE)
_ADDRESS = re.compile(r"https?://[\w.-]*\w(?:/[\w./-]*\w)?|\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_IDENTIFIER = re.compile(r"(?<![\w-])--?[a-zA-Z][\w-]*|\b[a-zA-Z][a-zA-Z\d]*_\w+|\b[a-z]+[A-Z]\w+", re.ASCII)
_ONE_NAME = re.compile(r"`(/?[a-zA-Z][\w./-]*\w)`", re.ASCII)


class Objection(NamedTuple):
    rule: Rule
    words: str  # those of the answer
    span: Span | None = None  # where they stand, if that is known
    theirs: str = ""  # what a source has for them


class Given:
    """The texts that an answer may quote or take a name from: its sources, and what the user wrote."""

    def __init__(self, sources: Sequence[str], library: Library, turns: Sequence[Turn]) -> None:
        self._sources, self._library, self._turns = sources, library, turns

    @cached_property
    def text(self) -> str:
        """As it was written, and as it was read, which is without markup and escapes."""
        read = (passage.text for _, passage in self._library.places)
        return "\n".join([*self._sources, *read, *(turn.text for turn in self._turns if turn.is_users)]).lower()

    @cached_property
    def letters(self) -> str:
        return _letters(self.text)

    def has_name(self, name: str) -> bool:
        """Whole: `--keep` is not in `--keep-last`. An address may be written without its scheme."""
        bare = re.escape(name.lower().split("://")[-1].removeprefix("www."))
        return bool(re.search(rf"(?a)(?<![\w-]){bare}(?![\w-])", self.text))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def misquoted(answer: str, given: Given) -> Iterator[Objection]:
    """Case and punctuation aside. The strings of JSON are no quotations, nor is the question when it is restated."""
    if answer.lstrip().startswith(("{", '["', "[{")):
        return
    for found in _QUOTED.finditer(answer):
        words = found["words"] or ""
        is_quotation = word_count(tidy(words)) >= _SHORTEST_QUOTATION and not words.endswith("?")
        if is_quotation and not all(_letters(piece) in given.letters for piece in _LEFT_OUT.split(words)):
            yield Objection(QUOTATION_RULE, words, found.span("words"))


def unknown_names(answer: str, given: Given) -> Iterator[Objection]:
    """Addresses anywhere, and flags and identifiers in code; but no placeholder, and nothing that it defines."""
    names = {found.span(): found[0] for found in _ADDRESS.finditer(answer)}
    own = {found[0] for found in _PLACEHOLDER.finditer(answer)}
    for code in _CODE.finditer(answer):
        if code[0].startswith("```json"):  # whose keys are read as statements
            continue
        text = _PLACEHOLDER.sub(lambda found: " " * len(found[0]), code[0])
        spans = [one.span(1)] if (one := _ONE_NAME.fullmatch(text)) else [x.span() for x in _IDENTIFIER.finditer(text)]
        names |= {(code.start() + start, code.start() + end): text[start:end] for start, end in spans}
    for span, name in names.items():
        if name not in own and not given.has_name(name):
            yield Objection(CODE_RULE, name, span)


def out_of_order(statements: Sequence[Statement], evidence: Sequence[Found], library: Library) -> Iterator[Objection]:
    """A numbered step that its source has before the step that the answer has before it."""
    last, last_step = None, 0
    for statement, found in zip(statements, evidence):
        step = statement.passage.step
        if step < last_step:  # another list begins
            last = None
        if step and step != last_step and found.shown:
            place = library.places[found.shown[0]]
            is_same_list = last and (last.source, last.passage.context) == (place.source, place.passage.context)
            if last and is_same_list and 0 < place.passage.step < last.passage.step and place < last:
                yield Objection(ORDER_RULE, statement.passage.text, statement.passage.span, last.passage.text)
            last = place
        last_step = step


def other_values(pair: Comparison, premise: str) -> list[tuple[str, str]]:
    """A passage's value with the claim's for it, wherever no passage that was read has the claim's."""
    rivals = [(_quoted(pair.a, x), _quoted(pair.b, y)) for x, y in pair.mentions.rivals]
    known = f" {' '.join(re.findall(r'[^ ,.;:()]+', premise.lower()))} "
    return [(x, y) for x, y in rivals if f" {' '.join(re.findall(r'[^ ,.;:()]+', y.lower()))} " not in known]


def differs_only_in(pair: Comparison, value: str) -> bool:
    """Whether the passage has every other word of the claim, so that the two values are surely of one thing."""
    rest = set(terms_of(pair.b.text.replace(value, " ")))
    return len(rest - pair.b.language.stop_words) > 1 and rest <= set(terms_of(pair.a.text))


def _quoted(reading: Reading, mention: Mention) -> str:
    words = with_counted(reading, mention)
    return reading.text[reading.parse.starts[words.start] : reading.parse.ends[words[-1]]].rstrip(".")
