"""The passages of a string, which may be prose, Markdown, HTML or JSON. Their spans are in the string itself."""

import re
from bisect import bisect_left
from collections import defaultdict

from treesim.common.words import WORD
from treesim.documents import document as marks
from treesim.documents.document import Document
from treesim.documents.html import read_html
from treesim.documents.markdown import read_markdown
from treesim.documents.passages import LABEL, Passage, passages_of
from treesim.documents.records import record_passages
from treesim.errors import InputError
from treesim.languages.language import Language
from treesim.languages.spelling import Span

_FENCED = re.compile(r"^ *```\w*\n([^`]*)\n *```", re.MULTILINE)
_HTML = re.compile(r"\s*<(?:!doctype html|html|body|div|table|article|section|main|h[1-6]|p|ul|ol)\b", re.IGNORECASE)
_UNSEEN = re.compile(r"<(script|style)\b[^<]*</\1>|</?[a-zA-Z][^<>\n]{0,500}>|(?<=\])\([^()\s]{1,500}\)|&#?\w{1,8};")
_TOKEN = re.compile(rf"{WORD.pattern}|[^\w\s]")
_EMPHASIS = "*`"
_NEAR = 12  # tokens of markup that may stand between two that are read
_MENDS = (
    (re.compile(r"(?m)^( *)(\d{3,}(?=\.)|\d+(?=\.\s*\Z))"), r"\1\2\\"),  # a figure, and no item's number
    (re.compile(rf"\n(?=(?:\*\*)?{LABEL.pattern}|\*\*)"), "\n\n"),  # such a line is no wrapped prose
    (re.compile(r"(?<=[a-z]{3}[.?!])(?=[A-Z][a-z]+ )"), " "),  # passages that were pasted together
)


class DocumentText(str):
    """The text of a file, which keeps the structure that its format gave it."""

    document: Document

    @classmethod
    def of(cls, document: Document) -> str:
        if not document.has_marked_structure:
            return document.text
        text = cls(document.text)
        text.document = document._replace(word_file=b"")
        return text


def blanked(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", found[0])


def read_passages(text: str, language: Language) -> list[Passage]:
    if isinstance(text, DocumentText):
        return passages_of(text.document, language)
    if (records := record_passages(text, language)) is not None:
        return records
    fields = list[Passage]()

    def without_json(fenced: re.Match[str]) -> str:
        found, offset = record_passages(fenced[1], language) or [], fenced.start(1)
        fields.extend(each._replace(span=(each.span[0] + offset, each.span[1] + offset)) for each in found)
        return blanked(fenced) if found else fenced[0]

    text = _FENCED.sub(without_json, text)
    document = _document_of(text, language)
    origins = _Origins(document, text)
    prose = [passage._replace(span=origins.of(passage.span)) for passage in passages_of(document, language)]
    return sorted([*prose, *fields], key=lambda passage: passage.span[0]) if fields else prose


def _document_of(text: str, language: Language) -> Document:
    if _HTML.match(text):
        return read_html(text, language)
    for pattern, replacement in _MENDS:
        text = pattern.sub(replacement, text)
    if not re.search(r"^\S", text, re.MULTILINE):  # indented as a whole, and so no block of code
        text = re.sub(r"(?m)^[ \t]+", "", text)
    try:
        return read_markdown(text, language, "A text", keeps_lines=True)
    except InputError:  # nested too deeply, as by a model that repeats itself
        return Document.of_text(text)


class _Origins:
    """Where the tokens of a document stand in the text that it was read from."""

    def __init__(self, document: Document, text: str) -> None:
        written = list(_TOKEN.finditer(_UNSEEN.sub(blanked, text)))
        places = defaultdict(list)
        for place, token in enumerate(written):
            places[token[0]].append(place)
        made_up = (mark for mark in document.marks if mark.kind in (marks.LABEL, marks.BORDER, marks.OBJECT))
        skipped = {offset for mark in made_up for offset in range(mark.start, mark.end)}
        read = [token for token in _TOKEN.finditer(document.text) if token.start() not in skipped]
        self._text = text
        self._starts, self._spans, done = list[int](), list[Span](), 0
        for index, token in enumerate(read):
            candidates = places[token[0]]
            if (next_one := bisect_left(candidates, done)) == len(candidates):
                continue
            place = candidates[next_one]
            is_next = all(not each[0].isalnum() for each in written[done : min(place, done + _NEAR)])
            goes_on = [each[0] for each in written[place : place + 2]] == [each[0] for each in read[index : index + 2]]
            if (
                goes_on
                or (place - done <= _NEAR and (is_next or token[0].isalnum()))
                or (is_next and token[0].isalnum())
            ):
                self._starts.append(token.start())
                self._spans.append(written[place].span())
                done = place + 1

    def of(self, span: Span) -> Span:
        first, last = (bisect_left(self._starts, edge) for edge in span)
        if first < last:
            start, end = self._spans[first][0], self._spans[last - 1][1]
            before, after = self._text[max(start - 3, 0) : start], self._text[end : end + 3]
            return start - len(before) + len(before.rstrip(_EMPHASIS)), end + len(after) - len(after.lstrip(_EMPHASIS))
        end = self._spans[first - 1][1] if first else 0
        return end, end
