"""RTF's syntax: groups of control words and text, with the text decoded."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from striprtf.striprtf import charset_map, destinations

from treesim.workers.watch import checkpoint

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?[0-9]{1,10})? ?|\\(?P<symbol>[^'\\{}])|(?P<brace>[{}])"
    rb"|(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)"
)
_ESCAPE = re.compile(rb"\\'([0-9a-fA-F]{2})|\\([\\{}])|[\r\n]+")
# striprtf reads the text of the others as it comes.
_DESTINATIONS = destinations | {"field", "fldrslt", "listtext", "pntext", "result", "shptxt", "ud", "upr"}
_DEEPEST = 200


class Control(NamedTuple):
    word: str
    number: int | None = None


@dataclass
class Group:
    content: "list[Group | Control | bytes]" = field(default_factory=list)

    @property
    def destination(self) -> str:
        """The word that opens a group which is not simply more text. Empty for any other group."""
        first, second, *_ = (item.word if isinstance(item, Control) else "" for item in [*self.content[:2], b"", b""])
        return second if first == "*" else first if first in _DESTINATIONS else ""

    def groups(self) -> Iterator["Group"]:
        """At any depth."""
        for item in self.content:
            if isinstance(item, Group):
                yield from (item, *item.groups())

    def number(self, word: str) -> int | None:
        return next((item.number for item in self.content if isinstance(item, Control) and item.word == word), None)

    @property
    def data(self) -> bytes:
        """Its own text, without that of the groups within it."""
        return b"".join(item for item in self.content if isinstance(item, bytes))


def parse(content: bytes) -> Group:
    opened, place = [Group()], content.index(b"{")
    while token := _TOKEN.match(content, place):
        place = token.end()
        if token["brace"] == b"{":
            checkpoint()
            opened[-1].content.append(inner := Group())
            opened.append(inner)
            if len(opened) > _DEEPEST:
                raise ValueError("its groups are nested too deeply")
        elif token["brace"]:
            closed = opened.pop()
            if len(opened) == 1:
                return closed
        elif token["word"] == b"bin":
            place += max(0, int(token["number"] or 0))
            opened[-1].content.append(content[token.end() : place].hex().encode())
        elif token["text"]:
            if text := _ESCAPE.sub(_unescaped, token["text"]):
                opened[-1].content.append(text)
        else:
            number = None if token["number"] is None else int(token["number"])
            opened[-1].content.append(Control((token["word"] or token["symbol"]).decode("latin-1"), number))
    raise ValueError("it is cut short")


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes.fromhex(escape[1].decode()) if escape[1] else escape[2] or b""


class Font(NamedTuple):
    name: str
    encoding: str


def fonts_of(root: Group) -> dict[int | None, Font]:
    """By their numbers. None has the document's own encoding."""
    usual = "mac_roman" if Control("mac") in root.content else f"cp{root.number('ansicpg') or 1252}"
    fonts: dict[int | None, Font] = {None: Font("", usual)}
    for table in (item for item in root.content if isinstance(item, Group) and item.destination == "fonttbl"):
        for font in (one for one in table.groups() if one.number("f") is not None):
            charset = font.number("fcharset") or 0
            encoding = "latin-1" if charset == 2 else charset_map.get(charset, usual) if charset > 2 else usual
            fonts[font.number("f")] = Font(font.data.decode("latin-1").strip("; "), encoding)
    return fonts
