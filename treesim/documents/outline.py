"""A document's headings and numbered clauses, and the one that each sentence stands under."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from treesim.documents.document import CELL_BORDER, CODE_LINE, INDENT, PART, Document
from treesim.documents.splitting import UNDERLINE, Sentence, split_document
from treesim.languages.language import Language

_LONGEST_TITLE = 9  # words
_WORD = re.compile(r"[^\W\d_][\w'’-]*")
UNMARKED = 7  # the level of a title that only looks like one: below every marked heading


@dataclass(eq=False)
class Clause:
    """What a heading or a number opens."""

    first: int  # its first sentence
    title: str
    address: tuple[str, ...]  # the number by which others refer to it, such as D, 4 or 8, 1, a
    parent: "Clause | None"
    level: int  # of a heading; 0 for an item
    style: str  # items of one list have the same
    end: int = 0  # of its sentences, with those of its subclauses
    section: "Clause | None" = field(init=False)  # itself, or the nearest above it that has a title

    def __post_init__(self) -> None:
        self.section = self if self.title else self.parent.section if self.parent else None

    @property
    def number(self) -> str:
        return "".join(f"({part})" if part.islower() else f".{part}" for part in self.address).lstrip(".")

    @property
    def name(self) -> str:
        return f"{self.number} {self.title}".strip()


class Outline(NamedTuple):
    document: Document
    sentences: list[Sentence]
    clauses: list[Clause]
    clause_of: list[Clause | None]  # for each sentence, the innermost
    part_of: list[str]  # for each sentence, such as "footnote"; empty for running text

    def section_of(self, sentence: int) -> Clause | None:
        clause = self.clause_of[sentence]
        return clause.section if clause else None

    def is_heading(self, sentence: int) -> bool:
        section = self.section_of(sentence)
        return section is not None and section.first == sentence

    def heading_of(self, sentence: int) -> str:
        section = self.section_of(sentence)
        return ", ".join(filter(None, [section.name if section else "", self.part_of[sentence]]))


def outline_of(document: Document, language: Language, sentences: list[Sentence] | None = None) -> Outline:
    sentences = split_document(document.text, language, document.marks) if sentences is None else sentences
    outline = Outline(document, sentences, [], [], [])
    has_marked = any(sentence.level for sentence in sentences)
    code = {mark.start for mark in document.marks if mark.kind == CODE_LINE}
    items = {mark.start for mark in document.marks if mark.kind == INDENT}
    parts = [mark for mark in reversed(document.marks) if mark.kind == PART]
    current: Clause | None = None
    for index, sentence in enumerate(sentences):
        while parts and parts[-1].end <= sentence.start:
            parts.pop()
        part = parts[-1].value if parts and parts[-1].start <= sentence.start else ""
        if sentence.opens_block and not part and sentence.start not in code:
            is_marked = sentence.level or sentence.start in items
            level = sentence.level if is_marked else _unmarked_level(sentences, index, language, has_marked)
            if level or (sentence.label and sentence.label.number):
                # A list within a list may number its items in the same way.
                style = _style(sentence, current) + sentence.depth
                current = _opened(index, sentence, level, style, current, language)
                outline.clauses.append(current)
        # Notes and text boxes stand where they are anchored. Other parts belong to no clause.
        clause = current if part in ("", "footnote", "endnote", "text box") else None
        outline.clause_of.append(clause)
        outline.part_of.append(part)
        while clause:
            clause.end, clause = index + 1, clause.parent
    return outline


def _is_title(text: str, language: Language) -> bool:
    words = _WORD.findall(text)
    has_capitals = all(word[0].isupper() or word in language.documents.minor_words for word in words)
    is_whole = not text.endswith((",", ";")) and CELL_BORDER not in text
    return 0 < len(words) <= _LONGEST_TITLE and text[0].isupper() and has_capitals and is_whole


def _unmarked_level(sentences: list[Sentence], index: int, language: Language, has_marked: bool) -> int:
    """Of a heading that the format does not mark: after #, underlined, or a title on a line by itself."""
    sentence, following = sentences[index], sentences[index + 1] if index + 1 < len(sentences) else None
    if sentence.label and sentence.label.text.startswith("#"):
        return sentence.label.text.count("#")
    if sentence.label or not following or not following.opens_block or UNDERLINE.fullmatch(sentence.key):
        return 0
    if sentence.key.endswith((".", "!")):
        return 0
    if UNDERLINE.fullmatch(following.key):
        return 1 if following.key[0] == "=" else 2
    first, *others = sentence.key.split()
    is_short_line = not has_marked and len(others) < 4 and first.istitle() and sentence.key[-1].isalpha()
    is_title = _is_title(sentence.key, language) or (is_short_line and CELL_BORDER not in sentence.key)
    has_text = following.label is not None or following.key.endswith((".", ":", ";"))
    return UNMARKED if is_title and has_text and not re.search(r":.", sentence.key) else 0


def _style(sentence: Sentence, current: Clause | None) -> str:
    if not (sentence.label and (number := sentence.label.number)):
        return ""
    last = number[-1]
    if len(number) > 1 or last[0].isdecimal():
        word = sentence.label.word if len(number) == 1 else ""
        bracket = "(" if sentence.label.text.endswith(")") else ""
        return f"{word}{bracket}{len(number)}"
    # (i) is a letter after (h), and otherwise a Roman numeral.
    follows_letter = len(last) == 1 and current is not None and current.address[-1:] == (chr(ord(last) - 1),)
    style = "i" if not last.lower().strip("ivx") and not follows_letter else "a"
    return sentence.label.word + (style.upper() if last.isupper() else style)


def _opened(
    index: int, sentence: Sentence, level: int, style: str, current: Clause | None, language: Language
) -> Clause:
    number = sentence.label.number if sentence.label else ()
    chain = []
    while current:
        chain.append(current)
        current = current.parent
    if level:
        parent = next((clause for clause in chain if 0 < clause.level < level), None)
    else:
        parent = _parent_of_item(number, style, chain)
    is_whole_number = len(number) > 1 or bool(sentence.label and sentence.label.word)
    address = number if is_whole_number or not (parent and number) else parent.address + number
    title = sentence.key.rstrip(".:") if level or _is_title(sentence.key, language) else ""
    return Clause(index, title, address, parent, level, style)


def _parent_of_item(number: tuple[str, ...], style: str, chain: list[Clause]) -> Clause | None:
    """`chain` holds the open clauses, innermost first."""
    for clause in chain:
        if len(number) > 1 and clause.address == number[:-1]:
            return clause
        if clause.level:
            break
        if clause.style == style:
            return clause.parent
    return chain[0] if chain else None
