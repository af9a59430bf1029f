"""HTML, read tag by tag. No tree is built, so no text is lost for standing in the wrong place or too deep.

That is why the tags that HTML implies are ours to close. Lexbor, which follows the standard, and lxml each lost words
in all six kinds of broken markup that we tried, such as `List<String>`, `a<b` and a comment or a quoted attribute that
never ends. An edit there would never be shown.
"""

import re
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from html import unescape
from html.parser import HTMLParser

from treesim.documents import html_elements as elements
from treesim.documents.builder import PLAIN, Builder, Look, short_digest
from treesim.documents.css import kinds_of_classes
from treesim.documents.document import CODE, VALUE, Document
from treesim.documents.numerals import numeral
from treesim.languages.language import Language

_INDENT = 20  # points for each list around an item


def read_html(text: str, language: Language) -> Document:
    reader = HtmlReader(Builder(language, "html"), text)
    reader.read_markup(text, 1)
    return reader.document()


@dataclass
class _Open:
    """An element that has started and not ended."""

    tag: str
    look: Look
    number: str = ""  # of the innermost numbered item, such as 12.17
    style: str = ""  # of a numbered list's numbers
    next_number: int = 1
    step: int = 1


class HtmlReader(HTMLParser):
    """`source` is the whole file. Markdown's reader calls `start`, `end` and `text` itself."""

    def __init__(self, builder: Builder, source: str, is_markdown: bool = False) -> None:
        super().__init__()
        self.builder, self.is_markdown = builder, is_markdown
        self._closed = {name.lower() for name in re.findall(r"</([^\s<>/]+)", source)}
        self._class_kinds = kinds_of_classes(source)
        self._list_lengths = iter(elements.lengths_of_reversed_lists(source))
        self._open, self._depths = [_Open("", PLAIN)], Counter[str]()
        self._first_line: int | None = 1
        self._unread, self._drawing, self._code = list[str](), list[str](), list[str]()

    @property
    def look(self) -> Look:
        return self._open[-1].look

    def document(self) -> Document:
        while len(self._open) > 1:
            self._pop()
        return self.builder.document()._replace(unread=short_digest(*self._unread) if self._unread else "")

    def read_markup(self, markup: str, first_line: int | None) -> None:
        """Without a line, all of it stands where the builder is."""
        self._first_line = first_line
        self.feed(re.sub(r"\r\n?", "\n", markup).replace("<![", "<! ["))  # a marked section may raise
        # What is left never ended, such as a tag or a comment. It is shown, so that it cannot swallow the rest.
        self._locate()
        self.text(unescape(self.rawdata))
        self.reset()

    def _locate(self) -> None:
        if self._first_line is not None:
            self.builder.place = self._first_line + self.getpos()[0] - 1

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._locate()
        attributes, written = {name: value or "" for name, value in reversed(attrs)}, self.get_starttag_text() or ""
        if self._is_word_in_brackets(tag, attributes):
            self.builder.add(" ".join(written.split()), self.look.plus(CODE))
        else:
            self.start(tag, attributes)

    def handle_endtag(self, tag: str) -> None:
        if self.is_markdown and tag not in elements.KNOWN and not self._is_in_drawing:
            self.builder.add(f"</{tag}>", self.look.plus(CODE))
        self.end(tag)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        self.end(tag)

    def handle_data(self, data: str) -> None:
        self._locate()
        self.text(data)

    def handle_comment(self, data: str) -> None:
        if data.startswith(" [CDATA["):
            self.text(data.removeprefix(" [CDATA[").removesuffix("]]"))

    @property
    def _is_in_drawing(self) -> bool:
        return any(self._depths[tag] for tag in elements.DRAWINGS)

    def _is_word_in_brackets(self, tag: str, attributes: Mapping[str, str]) -> bool:
        """Such as <username> or List<Object>."""
        if self._is_in_drawing or tag in elements.NEED_NO_END:
            return self.is_markdown and tag in elements.NOTHING_WHEN_BARE and not attributes
        if tag not in elements.KNOWN:
            return self.is_markdown or tag not in self._closed
        return self.is_markdown and tag not in self._closed and not attributes

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._is_in_drawing:
            self._drawing.append(repr((tag, sorted(attributes.items()))))
        self._end_implied(tag)
        outer = self._open[-1]
        element = _Open(tag, elements.look_of(tag, attributes, outer.look, self._class_kinds), outer.number)
        if tag in elements.BLOCKS:
            self.builder.end_block(force=tag in ("tr", "table"))
        if tag in elements.HEADINGS:
            self.builder.heading_level = int(tag[1])
        elif tag == "ol":
            length = next(self._list_lengths, 1) if "reversed" in attributes else 1
            element.style, element.next_number = attributes.get("type", "1"), _integer(attributes.get("start"), length)
            element.step = -1 if "reversed" in attributes else 1
        elif tag == "li":
            self.builder.indent = _INDENT * self._depths["li"]
            if outer.style:
                self._number_item(element, outer, attributes)
        elif tag == "table":
            self.builder.start_table()
        elif tag == "tr" and self._depths["table"]:
            self.builder.start_row()
        elif tag in elements.CELLS and self._depths["table"]:
            rows = _integer(attributes.get("rowspan"), 1) or sys.maxsize  # 0 is all the rest
            self.builder.start_cell(_integer(attributes.get("colspan"), 1), rows)
        elif tag in elements.CELLS:
            self.builder.add(" ")
        elif tag == "br":
            self.builder.add("\n")
        elif tag == "link":
            self._unread.append(attributes.get("href", ""))
        elif not self._is_in_drawing:
            elements.add_content(self.builder, tag, attributes, element.look)
        if tag not in elements.VOID:
            self._open.append(element)
            self._depths[tag] += 1

    def _number_item(self, item: _Open, of_list: _Open, attributes: Mapping[str, str]) -> None:
        count = _integer(attributes.get("value"), of_list.next_number)
        of_list.next_number, number = count + of_list.step, numeral(count, of_list.style[:1])
        is_subclause = number.isdecimal() and of_list.number[-1:].isdecimal()
        item.number = f"{of_list.number}.{number}" if is_subclause else number
        self.builder.add_label(item.number if is_subclause else f"{number}.")

    def _end_implied(self, tag: str) -> None:
        ended, within = elements.IMPLIED_ENDS.get(tag, ((), ()))
        while any(self._depths[name] for name in ended):
            nearest = next(element.tag for element in reversed(self._open) if element.tag in (*ended, *within))
            if nearest in within:
                return
            self.end(nearest)

    def end(self, tag: str) -> None:
        if not self._depths[tag] or tag in ("body", "html"):
            return
        inner = []
        while (ended := self._pop()).tag != tag:
            inner.append(ended.tag)
        # As in a browser, text stays struck until its own end tag, or that of its cell.
        if tag not in (*elements.CELLS, "tr", "table"):
            for name in elements.STRIKING.intersection(inner):
                self.start(name, {})

    def _pop(self) -> _Open:
        element = self._open.pop()
        self._depths[element.tag] -= 1
        if element.tag == "pre":
            self.builder.place = max(1, self.builder.place - "".join(self._code[1:]).count("\n"))
            self.builder.add_code("".join(self._code), element.look)
            self._code = []
        elif element.tag in elements.DRAWINGS and not self._is_in_drawing:
            self.builder.add_object(elements.DRAWINGS[element.tag], *self._drawing, look=element.look)
            self._drawing = []
        elif element.tag in elements.HEADINGS:
            self.builder.heading_level = 0
        elif element.tag == "table":
            self.builder.end_table()
        elif element.tag == "li":
            self.builder.indent = None
        if element.tag in elements.BLOCKS:
            self.builder.end_block(force=element.tag in ("tr", "table"))
        return element

    def text(self, text: str) -> None:
        if any(self._depths[tag] for tag in elements.UNREAD):
            self._unread += text.split()
        elif self._depths["pre"]:
            self._code.append(text)
        else:
            look = self.look.plus(VALUE) if self._depths["textarea"] else self.look
            for offset, line in enumerate(text.split("\n")):
                if offset and self._first_line is not None:
                    self.builder.place += 1
                self.builder.add(re.sub(r"\s+", " ", f" {line}" if offset else line), look)


def _integer(written: str | None, default: int) -> int:
    return int(written) if written and re.fullmatch(r"-?[0-9]{1,9}", written) else default
