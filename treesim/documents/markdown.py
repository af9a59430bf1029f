"""Markdown as GitHub shows it, and the words that GitHub would drop."""

import re
from collections.abc import Sequence
from typing import Any

from treesim.documents.builder import TICKED, UNTICKED, Builder
from treesim.documents.document import CODE, Document
from treesim.documents.html import HtmlReader
from treesim.documents.labels import label_at
from treesim.errors import InputError
from treesim.languages.language import Language

_DEEPEST = 200  # a list takes two levels
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:)(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_TASK = re.compile(r"\[([ xX])\](?= )")
_BORDER = re.compile(r"(?<!\\)\|")


def read_markdown(text: str, language: Language, name: str, keeps_lines: bool = False) -> Document:
    """With `keeps_lines` a paragraph's lines stay lines, as in a chat."""
    text = re.sub(r"\r\n?", "\n", text)
    builder = Builder(language, "markdown")
    if front := _FRONT_MATTER.match(text):
        builder.place = 2
        with builder.part("front matter"):
            builder.add_code(front[1])
        text = "\n" * front[0].count("\n") + text[front.end() :]
    return _MarkdownReader(builder, text, keeps_lines).read(name)


class _MarkdownReader:
    def __init__(self, builder: Builder, text: str, keeps_lines: bool) -> None:
        from markdown_it import MarkdownIt

        self.builder, self.text, self.html = builder, text, HtmlReader(builder, text, is_markdown=True)
        self.parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
        self.definitions: dict[str, Any] = {}
        self.keeps_lines = keeps_lines

    def read(self, name: str) -> Document:
        lines, cells = self.text.split("\n"), 0
        for token in self.parser.parse(self.text, self.definitions):
            if token.map:
                self.builder.place = token.map[0] + 1
            if token.level >= _DEEPEST - 1:  # the parser stops there without a word
                raise InputError(
                    f"{name}, line {self.builder.place}: lists or quotes are nested too deeply to read. Flatten them."
                )
            cells = 0 if token.type == "tr_open" else cells + (token.type in ("td_open", "th_open"))
            if token.type == "tr_close":
                self._read_extra_cells(lines[self.builder.place - 1], cells)
            if token.type == "inline":
                self._read_inline(token.children or [])
            elif token.type == "html_block":
                self.html.read_markup(token.content, self.builder.place)
                self.builder.end_block()
            elif token.type in ("fence", "code_block"):
                self.builder.place += token.type == "fence"
                self.builder.add_code(token.content, self.html.look)
            else:
                self._read_tag(token)
        return self.html.document()

    def _read_tag(self, token: Any) -> None:
        if token.nesting >= 0:
            self.html.start(token.tag, {name: str(value) for name, value in token.attrs.items()})
        else:
            self.html.end(token.tag)

    def _read_extra_cells(self, line: str, cells_read: int) -> None:
        """Those beyond the header's."""
        row = line.lstrip("> \t").rstrip().removeprefix("|").removesuffix("|")
        for cell in _BORDER.split(row)[cells_read:]:
            self.html.start("td", {})
            self._read_inline(self.parser.parseInline(cell.strip(), self.definitions)[0].children or [])
            self.html.end("td")

    def _read_inline(self, tokens: Sequence[Any]) -> None:
        for index, token in enumerate(tokens):
            if token.type == "text":
                task = _TASK.match(token.content) if index == 0 else None
                box = "" if not task else UNTICKED if task[1] == " " else TICKED
                self.html.text(box + token.content[task.end() if task else 0 :])
            elif token.type in ("softbreak", "hardbreak"):
                ends_line = self.keeps_lines or token.type == "hardbreak" or self._starts_item(tokens, index + 1)
                self.builder.add("\n" if ends_line else " ")
                self.builder.place += 1
            elif token.type == "code_inline":
                self.builder.add(token.content, self.html.look.plus(CODE))
            elif token.type == "html_inline":
                self.html.read_markup(token.content, self.builder.place)
            elif token.type == "image":
                self.html.start("img", {**token.attrs, "alt": token.content})
            else:
                self._read_tag(token)

    def _starts_item(self, tokens: Sequence[Any], index: int) -> bool:
        """Markdown knows no lists of (a) and (b), but people write them."""
        return index < len(tokens) and bool(label_at(f"{tokens[index].content} X", 0, self.builder.language))
