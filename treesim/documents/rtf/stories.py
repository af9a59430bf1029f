"""RTF's groups as paragraphs and rows. striprtf's own text would lack headers, notes, cells and what is struck out."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from striprtf.striprtf import specialchars

from treesim.documents.builder import PLAIN, TICKED, UNTICKED, Look, short_digest
from treesim.documents.document import (
    CAPITALS,
    EQUATION,
    HIDDEN,
    LOWERED,
    NOTE,
    NOTE_SIGN,
    OBJECT,
    RAISED,
    STRUCK,
    VALUE,
)
from treesim.documents.field_codes import Field
from treesim.documents.rtf.groups import Control, Group, fonts_of
from treesim.documents.word.symbols import in_font

_KINDS = {"strike": STRUCK, "striked": STRUCK, "v": HIDDEN, "super": RAISED, "sub": LOWERED}
_KINDS |= {"caps": CAPITALS, "scaps": CAPITALS}
_CHARACTERS = {**specialchars, "-": "", "_": "-", "nestcell": " ", "page": "", "line": "\n"}
_PARAGRAPH_ENDS = ("par", "sect", "nestrow", "\n", "\r")
_PARAGRAPH_WORDS = frozenset("intbl outlinelevel li fi ilvl s".split())
_MARGINS = {name + pages: name for name in ("header", "footer") for pages in ("", "l", "r", "f")}
_READ_THROUGH = frozenset("rtf fldrslt shppict result ud".split())
_UNDEFINED = 25  # as the state of a form field


@dataclass
class Paragraph:
    runs: list[tuple[str, Look | None]] = field(default_factory=list)  # a page's number has no look
    label: str | None = None  # of an item; empty for a bullet
    settings: dict[str, int] = field(default_factory=dict)
    parts: "list[tuple[str, Story]]" = field(default_factory=list)  # its notes and text boxes


class Edge(NamedTuple):
    """Where a cell ends, and whether it is merged with its neighbours."""

    right: int
    joins_left: bool
    joins_above: bool


class Row(NamedTuple):
    cells: list[list[Paragraph]]
    edges: list[Edge]


class Story:
    """The body, a note, a header or the like."""

    def __init__(self) -> None:
        self.blocks, self.paragraph = list[Paragraph | Row](), Paragraph()
        self._cells, self._edges, self._merges = [list[Paragraph]()], list[Edge](), set[str]()

    @property
    def text(self) -> str:
        paragraphs = (block for block in (*self.blocks, self.paragraph) if isinstance(block, Paragraph))
        return "".join(text for paragraph in paragraphs for text, _ in paragraph.runs)

    def end_paragraph(self, settings: dict[str, int], is_cell: bool = False) -> None:
        ended, self.paragraph = replace(self.paragraph, settings=settings), Paragraph()
        if is_cell or "intbl" in settings:
            self._cells[-1].append(ended)
        else:
            self.close_row()
            self.blocks.append(ended)

    def close_row(self) -> None:
        cells, self._cells = self._cells, [[]]
        if cells := cells if cells[-1] else cells[:-1]:
            self.blocks.append(Row(cells, list(self._edges)))

    def shape_table(self, control: Control, settings: dict[str, int]) -> None:
        if control.word == "cell":
            self.end_paragraph(settings, is_cell=True)
            self._cells.append([])
        elif control.word == "row":
            self.close_row()
        elif control.word == "trowd":
            self._edges = []
        elif control.word == "cellx":
            self._edges.append(Edge(control.number or 0, "clmrg" in self._merges, "clvmrg" in self._merges))
            self._merges = set()
        else:
            self._merges.add(control.word)


@dataclass
class _State:
    """What a group inherits from the one around it."""

    story: Story
    look: Look = PLAIN
    font: int | None = None
    fallback: int = 1  # how many bytes follow a Unicode character, for programs that do not know it
    is_deleted: bool = False
    settings: dict[str, int] = field(default_factory=dict)


class Stories:
    def __init__(self, root: Group) -> None:
        self.body, self.outside = Story(), list[tuple[str, Story]]()
        self._fonts, self._usual_font, self._to_skip = fonts_of(root), root.number("deff"), 0
        self._read_story(root, _State(self.body, font=self._usual_font))

    def _read_story(self, group: Group, state: _State) -> Story:
        self._read(group, state)
        state.story.end_paragraph({})
        return state.story

    def _part(self, group: Group, outer: _State) -> Story:
        return self._read_story(group, _State(Story(), font=outer.font, fallback=outer.fallback))

    def _read(self, group: Group, state: _State) -> None:
        for item in group.content:
            skipped, self._to_skip = self._to_skip, 0
            if isinstance(item, bytes):
                font = self._fonts.get(state.font, self._fonts[None])
                self._add(in_font(item[skipped:].decode(font.encoding, "backslashreplace"), font.name), state)
            elif isinstance(item, Control):
                self._obey(item, state)
            else:
                self._read_group(item, replace(state))

    def _add(self, text: str, state: _State, *kinds: str) -> None:
        if not state.is_deleted:
            state.story.paragraph.runs.append((text, state.look.plus(*kinds)))

    def _obey(self, control: Control, state: _State) -> None:
        word, number = control
        if word in _KINDS or word == "nosupersub":
            kinds = {_KINDS[word]} if word in _KINDS else {RAISED, LOWERED}
            is_on = word in _KINDS and number != 0
            state.look = state.look._replace(kinds=state.look.kinds | kinds if is_on else state.look.kinds - kinds)
        elif word == "plain":
            state.look = state.look._replace(kinds=state.look.kinds - set(_KINDS.values()))
            state.font, state.is_deleted = self._usual_font, False
        elif word == "deleted":
            state.is_deleted = number != 0
        elif word == "f":
            state.font = number
        elif word == "uc":
            state.fallback = number or 0
        elif word == "u":
            self._add(chr((number or 0) % 0x10000), state)
            self._to_skip = state.fallback
        elif word == "pard" or word in _PARAGRAPH_WORDS:
            state.settings = {} if word == "pard" else {**state.settings, word: number or 0}
        elif word in _PARAGRAPH_ENDS:
            state.story.end_paragraph(state.settings)
        elif word in ("cell", "row", "trowd", "cellx", "clmrg", "clvmrg"):
            state.story.shape_table(control, state.settings)
        elif word == "chpgn":
            state.story.paragraph.runs.append(("", None))
        elif word in _CHARACTERS:
            self._add(_CHARACTERS[word], state)

    def _read_group(self, group: Group, state: _State) -> None:
        name, paragraph = group.destination, state.story.paragraph
        if not name or name in _READ_THROUGH:
            self._read(group, state)
        elif state.is_deleted:
            return
        elif name in ("listtext", "pntext"):
            label = self._part(group, state).text.strip()
            is_number = label.isdigit() or (len(label) > 1 and not label.startswith("["))  # not a symbol font's
            paragraph.label = label if is_number or label in (TICKED, UNTICKED) else ""
        elif name in _MARGINS or name == "annotation":
            self.outside.append((_MARGINS.get(name, "comment"), self._part(group, state)))
        elif name == "footnote":
            note = self._part(group, state)
            paragraph.runs.append((NOTE_SIGN, Look(frozenset([NOTE]), value=note.text.strip())))
            paragraph.parts.append(("endnote" if Control("ftnalt") in group.content else name, note))
        elif name == "field":
            self._read_field(group, state)
        elif name in ("pict", "objdata"):
            digest = short_digest(b"".join(group.data.lower().split()))
            self._add(f"[{'picture' if name == 'pict' else 'object'} {digest}]", state, OBJECT)
        elif name == "mmath":
            letters = (self._part(inner, state).text for inner in group.groups() if Control("mr") in inner.content)
            self._add(" ".join(letters), state, EQUATION)
        elif name in ("shptxt", "dptxbxtext"):
            paragraph.parts.append(("text box", self._part(group, state)))
        elif name in ("shp", "shpgrp", "shpinst", "sp", "sv", "object", "do", "upr"):  # these hold what is shown
            for inner in group.content:
                if isinstance(inner, Group) and inner.destination:
                    self._read_group(inner, replace(state))
        elif name == "nesttableprops":
            state.story.end_paragraph(state.settings)

    def _read_field(self, group: Group, state: _State) -> None:
        inner = [item for item in group.content if isinstance(item, Group)]
        instruction = Field("".join(self._part(one, state).text for one in inner if one.destination == "fldinst"))
        if (look := instruction.applied(state.look)) is None:
            state.story.paragraph.runs.append(("", None))
            return
        if instruction.lacks_result:
            self._add(f"{{{instruction.instruction.strip()}}}", state, EQUATION)
        for form in (one for one in group.groups() if one.number("fftype")):
            chosen = form.number("ffres")
            chosen = (form.number("ffdefres") or 0) if chosen in (None, _UNDEFINED) else chosen or 0
            entries = [self._part(one, state).text for one in form.groups() if one.destination == "ffl"]
            if entries:
                self._add("".join(f"[{entry}]" for entry in entries[chosen : chosen + 1]), state, VALUE)
            else:
                self._add(TICKED if chosen else UNTICKED, state)
        for result in (one for one in inner if one.destination == "fldrslt"):
            self._read(result, replace(state, look=look))
