"""What a document's structure shows without a model: how words are set, links, boxes, and the heading above them."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import zip_longest

from treesim.documents import document as kinds
from treesim.documents.document import Mark
from treesim.documents.outline import Clause
from treesim.documents.splitting import as_seen
from treesim.jobs.diff.exact.cells import cell_changes
from treesim.jobs.diff.exact.items import Scopes
from treesim.jobs.diff.matching.versions import Side, Versions
from treesim.jobs.diff.plain_text import Replacement
from treesim.results.verdict import Difference

_BOX = "check box"
_BOXES = re.compile(r"[☐☑☒□■✓✔✗✘✅❌○●◉◯]|(?<!\S)\[[ xX]\](?!\S)")
ADDRESS = re.compile(r"""\b(?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’”†]""")
_NO_PROSE = (kinds.STRUCK, kinds.HIDDEN, kinds.OBJECT, kinds.NOTE, kinds.EQUATION, kinds.CODE_LINE)
_COMPARED = (*_NO_PROSE, kinds.RAISED, kinds.LOWERED, kinds.CODE, kinds.SYMBOL, kinds.VALUE, kinds.FIELD, _BOX)
_ANY_ADDRESS = "URL"  # what the models read for one


def not_prose(side: Side) -> list[Replacement]:
    """What the models are not shown."""
    text = side.outline.document.text
    gone = [
        (mark.start - (mark.start > side.body and text[mark.start - 1] == " "), mark.end, "")
        for mark in side.marks
        if mark.kind in _NO_PROSE
    ]
    bare = [mark[:2] for mark in side.marks if mark.kind == kinds.LINK and side.quote(mark[:2]) == mark.value]
    written = [found.span() for found in ADDRESS.finditer(text, side.body, side.end)]
    return gone + [(*span, _ANY_ADDRESS) for span in {*bare, *written}]


def found_in(pattern: re.Pattern[str], kind: str, side: Side) -> list[Mark]:
    return [Mark(*found.span(), kind, found[0]) for found in pattern.finditer(side.outline.document.text, *side.span)]


def unequal(
    ours: Sequence[Mark], theirs: Sequence[Mark], keys: Sequence[Sequence[str]]
) -> Iterator[tuple[Mark | None, Mark | None]]:
    if len(ours) == len(theirs):
        yield from ((x, y) for x, y, a, b in zip(ours, theirs, *keys) if a != b)
        return
    for step, i, k, j, m in SequenceMatcher(None, keys[0], keys[1], autojunk=False).get_opcodes():
        if step != "equal":
            yield from zip_longest(ours[i:k], theirs[j:m])


def difference_of(kind: str, message: str, a: str, b: str, old: Mark | None, new: Mark | None) -> Difference:
    return Difference(kind, message, a, b, old[:2] if old else None, new[:2] if new else None)


class Findings:
    def __init__(self, versions: Versions) -> None:
        self._versions, self._scopes = versions, Scopes(versions)

    @cached_property
    def _lasting_notes(self) -> set[str]:
        """The notes that both versions have. One that was edited has its own entry."""
        outlines = (self._versions.old.outline, self._versions.new.outline)
        ours, theirs = ({mark.value for mark in one.document.marks if mark.kind == kinds.NOTE} for one in outlines)
        return ours & theirs

    def of(self, old: Side, new: Side, moved: bool) -> list[Difference]:
        ours, theirs = ([*side.marks, *found_in(_BOXES, _BOX, side)] for side in (old, new))
        found = list(self._other_place(old, new, moved)) or self._scopes.changes(old, new, moved)
        found += cell_changes(old, new, self._versions)
        if not (ours or theirs):
            return found
        for kind in _COMPARED:
            x, y = ([mark for mark in marks if mark.kind == kind] for marks in (ours, theirs))
            keys = [[self._key(mark, side) for mark in marks] for marks, side in ((x, old), (y, new))]
            found += [made for pair in unequal(x, y, keys) if (made := _mark_change(kind, old, new, *pair))]
        return found

    def _key(self, mark: Mark, side: Side) -> str:
        if mark.kind == kinds.NOTE:
            before = side.quote((max(side.body, mark.start - 30), mark.start))
            is_last = not re.search(r"\w", side.quote((mark.end, side.end)))
            anchor = [] if is_last else re.findall(r"\w+", before)[-1:]
            return repr([anchor, mark.value if mark.value in self._lasting_notes else ""])
        return f"{_shown(mark, side)}\0{mark.value}"

    def _other_place(self, old: Side, new: Side, moved: bool) -> Iterator[Difference]:
        i, j = old.sentences.start, new.sentences.start
        before, after = old.outline.part_of[i], new.outline.part_of[j]
        is_one_format = old.outline.document.format == new.outline.document.format
        is_guess = self._versions.has_pdf and (before in kinds.MARGINS or after in kinds.MARGINS)
        if before != after and is_one_format and not is_guess:
            yield Difference("heading", f"it moved from the {before or 'main text'} to the {after or 'main text'}")
            return
        if not (moved or is_one_format):  # each format shows the levels of headings in its own way
            return
        ours, theirs = _heading_above(old), _heading_above(new)
        if (ours or theirs) and self._is_other_section(ours, theirs, moved):
            before, after = (f"“{section.name}”" if section else "no heading" for section in (ours, theirs))
            a, b = (section.title if section else "" for section in (ours, theirs))
            yield Difference("heading", f"it moved from under {before} to under {after}", a, b)

    def _is_other_section(self, old: Clause | None, new: Clause | None, moved: bool) -> bool:
        versions = self._versions
        if not (old and new):
            return moved and (old in versions.sections or new in versions.sections.values())
        successor = versions.sections.get(old)
        if successor is new or old.title.casefold() == new.title.casefold():
            return False
        was_heading = new.first in versions.old_of and versions.old.outline.is_heading(versions.old_of[new.first])
        if was_heading and (successor or moved):
            return True
        # A heading that came or went has its own entry. And one format may show a heading that the other does not.
        is_plain_there = (old.first in versions.new_of and not successor) or new.first in versions.old_of
        return moved and not is_plain_there


def _heading_above(side: Side) -> Clause | None:
    section = side.outline.section_of(side.sentences.start)
    if section and section.first in side.sentences:
        return section.parent.section if section.parent else None
    return section


def _shown(mark: Mark, side: Side) -> str:
    """A box goes with the word after it, as a tick may move from one answer to another."""
    label = re.match(r"\s*\w+", side.quote((mark.end, side.end))) if mark.kind == _BOX else None
    return as_seen(side.quote(mark[:2]) + (label[0] if label else ""))


def _mark_change(kind: str, old: Side, new: Side, x: Mark | None, y: Mark | None) -> Difference | None:
    a, b = _shown(x, old) if x else "", _shown(y, new) if y else ""
    name = kinds.CODE if kind == kinds.CODE_LINE else kind
    if kind == kinds.NOTE:
        message = "a note stands elsewhere, or is another" if x and y else f"a note was {'removed' if x else 'added'}"
    elif x and y and a == b:
        message = "its indentation or spacing changed" if kind == kinds.CODE_LINE else f"{x.value} became {y.value}"
    elif x and y:
        message = f"{a} became {b}"
    elif as_seen(old.text).count(a or b) == as_seen(new.text).count(a or b):
        return None  # the other version shows the same, without the mark
    else:
        message = f"{a} is gone" if x else f"{b} is new"
    return difference_of(name, message, a, b, x, y)
