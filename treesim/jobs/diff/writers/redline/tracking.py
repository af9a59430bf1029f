"""The new file, rewritten so that what it does to the old one stands as tracked changes."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from itertools import count, groupby, zip_longest
from typing import NamedTuple

from treesim.documents.word.file import Element, name_of, new_element, w
from treesim.jobs.diff.writers.redline.drafts import Draft
from treesim.jobs.diff.writers.redline.importing import Importer
from treesim.jobs.diff.writers.redline.steps import steps_between, stretches
from treesim.jobs.diff.writers.redline.tokens import NOTE_REFERENCES, Piece, Token, children_named, tokens_of
from treesim.workers.watch import checkpoint

AUTHOR = "treesim"
KEPT, INSERTED, DELETED = "", "ins", "del"
_FIRST_ID = 1_000_000  # above those of the file's bookmarks and comments


class _Marked(NamedTuple):
    piece: Piece
    fate: str
    entry: int | None


def _fate(old: object, new: object) -> str:
    return INSERTED if old is None else DELETED if new is None else KEPT


class Tracker:
    def __init__(self, old: Draft, new: Draft) -> None:
        self._old, self._new, self._importer = old, new, Importer(old, new)
        self._ids, now = count(_FIRST_ID), datetime.now(UTC)
        # LibreOffice joins changes of one minute across the end of a paragraph, and so loses it. Two times alternate.
        self._times = [f"{time:%Y-%m-%dT%H:%M:%SZ}" for time in (now, now - timedelta(minutes=2))]
        self._notes: list[tuple[Element | None, Element, Element]] = []  # the old, the new and its reference
        # For each entry, and whether they are deleted: its runs, or the reference to the note that it is in.
        self.places: dict[tuple[int | None, bool], list[Element]] = defaultdict(list)
        self._story, self._reference = new.file.body, None

    def track(self) -> None:
        self._compare([self._old.file.body], self._new.file.body)
        for old, new, reference in list(self._notes):
            self._story, self._reference = new, reference
            self._compare([] if old is None else [old], new)
        self._reference = None
        self._compare_margins()

    def _compare_margins(self) -> None:
        ours, theirs = (_margins(draft) for draft in (self._old, self._new))
        for kind in dict.fromkeys([*theirs, *ours]):
            old_parts, new_parts = ours[kind], theirs[kind] or [self._importer.empty_margin(*kind)]
            seen = {"".join(root.itertext()) for root in old_parts[: len(new_parts)]}
            unplaced = [root for root in old_parts[len(new_parts) :] if "".join(root.itertext()) not in seen]
            for index, root in enumerate(new_parts):
                self._story = root
                # A section that is new inherited its header from the one before.
                before = old_parts[index : index + 1] or old_parts[-1:]
                if index == len(new_parts) - 1:
                    before += unplaced
                self._compare(before, root)

    def _compare(self, old_parts: Sequence[Element], new: Element) -> None:
        """Of bodies, cells, notes or headers."""
        ours = [token for old in old_parts for token in tokens_of(old, self._old)]
        marked, waiting, last = list[_Marked](), list[Element](), None
        for before, after in steps_between(ours, tokens_of(new, self._new)):
            checkpoint()
            token, fate = after or before, _fate(before, after)
            assert token
            marked += self._marked(before, token, fate)
            if token.block is None:
                continue
            block = token.block if after else self._importer.shell(token.block, self._story)
            if name_of(block) == "p":
                self._write_paragraph(block, marked, before.block if before else None, fate)
                marked = []
            elif name_of(block) == "tbl":
                self._compare_tables(before.block if before else None, block)
            elif not after:  # Word cannot track an included file
                continue
            waiting.append(block)
            if after:
                _put_before(waiting[:-1], block)
                waiting, last = [], block
        start = sum(name_of(child) == "tcPr" for child in new)
        holder, place = (new, start) if last is None else (last.getparent(), last.getparent().index(last) + 1)
        holder[place:place] = waiting

    def _marked(self, before: Token | None, token: Token, fate: str) -> list[_Marked]:
        pieces = [piece for piece in token.pieces if piece.text or fate != DELETED]
        old_notes = [self._old.file.note(element) for element in _note_references(before.pieces if before else [])]
        if fate == DELETED:
            pieces = [self._imported(piece) for piece in pieces]
        for reference, old in zip_longest(_note_references(pieces), old_notes):
            if fate == DELETED and old is not None:
                reference.set(w("id"), self._importer.empty_note(old).get(w("id")))
            if (new := self._new.file.note(reference)) is not None:
                self._notes.append((old, new, reference))
        return [_Marked(piece, fate if piece.text else KEPT, token.entry) for piece in pieces]

    def _imported(self, piece: Piece) -> Piece:
        if piece.element is None:
            return piece
        element = self._importer.copy(piece.element, self._story)
        if name_of(element) == "instrText":
            element = new_element("delInstrText", text=element.text or "")
        return piece._replace(element=element)

    def _compare_tables(self, old: Element | None, new: Element) -> None:
        ours, theirs = [] if old is None else list(children_named(old, "tr")), list(children_named(new, "tr"))
        keys = [_row_key(row, self._old) for row in ours], [_row_key(row, self._new) for row in theirs]
        waiting: list[Element] = []
        for is_same, old_parts, new_parts in stretches(ours, theirs, *keys):
            if not is_same:
                waiting += map(self._deleted_row, old_parts)
            partners = old_parts if is_same else []
            for before, row in zip_longest(partners, new_parts):
                _put_before(waiting, row)
                waiting = []
                self._compare_rows(before, row, _fate(before, row))
        new.extend(waiting)

    def _deleted_row(self, old: Element) -> Element:
        row = self._importer.shell(old, self._story)
        row.extend(self._importer.shell(cell, self._story) for cell in children_named(old, "tc"))
        self._compare_rows(old, row, DELETED)
        return row

    def _compare_rows(self, old: Element | None, new: Element, fate: str) -> None:
        if fate:
            new.get_or_add_trPr().append(self._revision(fate))
        for ours, cell in zip_longest(() if old is None else children_named(old, "tc"), children_named(new, "tc")):
            self._compare([] if ours is None else [ours], cell)

    def _revision(self, name: str, *children: Element) -> Element:
        return new_element(name, *children, id=str(next(self._ids)), author=AUTHOR, date=self._times[0])

    def _write_paragraph(self, paragraph: Element, marked: list[_Marked], old: Element | None, fate: str) -> None:
        is_reset = fate == KEPT and not self._importer.is_set_alike(old, paragraph)
        paragraph[:] = [*paragraph.findall(w("pPr")), *self._wrapped(_in_new_wrappers(marked), 0)]
        if fate:
            properties = paragraph.get_or_add_pPr()
            if (of_end := properties.find(w("rPr"))) is None:
                properties.insert_element_before(of_end := new_element("rPr"), "w:sectPr")
            of_end.insert(0, self._revision(fate))
        elif is_reset and old is not None:
            former = [child for child in old.iterfind(f"{w('pPr')}/*") if name_of(child) not in ("rPr", "sectPr")]
            copies = (self._importer.copy(child, self._story) for child in former)
            paragraph.get_or_add_pPr().append(self._revision("pPrChange", new_element("pPr", *copies)))
        if fate == KEPT:
            self._times.reverse()

    def _wrapped(self, marked: Iterable[_Marked], depth: int) -> list[Element]:
        written = []
        for wrappers, within in groupby(marked, lambda one: one.piece.wrappers[depth : depth + 1]):
            if wrappers:
                written.append(wrapper := self._empty_wrapper(wrappers[0]))
                wrapper.extend(self._wrapped(within, depth + 1))
                continue
            for (fate, entry), alike in groupby(within, lambda one: (one.fate, one.entry)):
                runs = self._runs([one.piece for one in alike], fate)
                self.places[entry, fate == DELETED] += runs if self._reference is None else [self._reference]
                written += [self._revision(fate, *runs)] if fate else runs
        return written

    def _empty_wrapper(self, wrapper: Element) -> Element:
        is_old = self._old.file.holds(wrapper)
        empty = self._importer.copy(wrapper, self._story) if is_old else deepcopy(wrapper)
        empty[:] = [child for child in empty if name_of(child).endswith("Pr")]
        return empty

    def _runs(self, pieces: list[Piece], fate: str) -> list[Element]:
        runs = []
        for run, of_run in groupby(pieces, lambda piece: piece.run):
            content = []
            for element, alike in groupby(of_run, lambda piece: piece.element):
                text = "".join(piece.text for piece in alike)
                content.append(
                    new_element("delText" if fate == DELETED else "t", text=text) if element is None else element
                )
            if run is None:
                runs += content
            elif fate == DELETED:
                runs.append(self._importer.shell(run, self._story))
                runs[-1].extend(content)
            else:
                runs.append(new_element("r", *map(deepcopy, run.findall(w("rPr"))), *content))
        return runs


def _margins(draft: Draft) -> dict[tuple[str, str], list[Element]]:
    found = defaultdict(list)
    for root, kind in {root: (name, pages) for name, pages, root in draft.file.margins()}.items():
        found[kind].append(root)
    return found


def _note_references(pieces: Iterable[Piece]) -> list[Element]:
    elements = (piece.element for piece in pieces if piece.element is not None)
    return [element for element in elements if name_of(element) in NOTE_REFERENCES]


def _row_key(row: Element, draft: Draft) -> Hashable:
    entry = draft.first_steady_entry(row)
    return len(list(children_named(row, "tc"))), "".join(row.itertext()) if entry is None else entry


def _put_before(elements: Iterable[Element], following: Element) -> None:
    for element in elements:
        following.addprevious(element)


def _in_new_wrappers(marked: list[_Marked]) -> Iterator[_Marked]:
    """Deleted words stand in the content control or link around them, so as not to cut it in two."""
    groups = [list(group) for _, group in groupby(marked, lambda one: one.fate == DELETED)]
    for before, group, after in zip([[], *groups], groups, [*groups[1:], []]):
        if group[0].fate != DELETED:
            yield from group
            continue
        around, link = (after[0].piece.wrappers, after[0].piece.link) if after else ((), "")
        if after and after[0].fate != INSERTED:
            around = tuple(wrapper for wrapper in around if before and wrapper in before[-1].piece.wrappers)
        unlinked = tuple(wrapper for wrapper in around if name_of(wrapper) != "hyperlink")
        for one in group:
            old_link = tuple(wrapper for wrapper in one.piece.wrappers if name_of(wrapper) == "hyperlink")
            is_same_link = one.piece.link == link and around != unlinked
            yield one._replace(piece=one.piece._replace(wrappers=around if is_same_link else unlinked + old_link))
