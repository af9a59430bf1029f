"""Lines put together as paragraphs, and written as text."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from treesim.common.words import UNSPACED
from treesim.documents.builder import PLAIN, Builder, Look
from treesim.documents.document import NOTE, NOTE_SIGN, WRAP
from treesim.documents.labels import label_at
from treesim.documents.pdf.ordering import Spacing
from treesim.documents.pdf.printed import Phrase, Word, text_of
from treesim.languages.language import Language

_RAGGED = 0.25  # the share of a line that may stay empty though its paragraph goes on
_LONGEST_HEADING = 16  # words
_WIDE = re.compile(rf"[{UNSPACED}\u3000-\u303f\uff00-\uffef]")
_HYPHENATED = re.compile(r"\S[-\u00ad]$")
_ADDRESS = re.compile(r"://|^\W*www\.|\w@\w|\w\.\w+/")
_LAST_LETTERS, _FIRST_LETTERS = re.compile(r"[^\W\d]*(?=.$)"), re.compile(r"[^\W\d]*")


def paragraphs(lines: Sequence[Phrase], spacing: Spacing, language: Language) -> Iterator[list[Phrase]]:
    paragraph = list(lines[:1])
    for place, (above, below) in enumerate(pairwise(lines)):
        if _ends_paragraph(above, below, lines[max(0, place - 2) : place + 3], spacing, language):
            yield paragraph
            paragraph = []
        paragraph.append(below)
    if paragraph:
        yield paragraph


def _ends_paragraph(
    above: Phrase, below: Phrase, around: Sequence[Phrase], spacing: Spacing, language: Language
) -> bool:
    if below.is_item or abs(above.size - below.size) > 0.15 * below.size:
        return True
    if below.goes_on and not above.ends_sentence and not label_at(below.text, 0, language):
        return False
    is_turn = below.page != above.page or below.top < above.top  # of the page, or to the next column
    if not (is_turn or spacing.is_next_line(above, below)):
        return True
    width = max(line.right - line.left for line in around)
    needed = above.right - above.left + below.first_width
    has_room = needed < (1 - _RAGGED) * width
    if label_at(below.text, 0, language):
        last_word = above.words[-1].text.lower()
        return has_room or above.ends_sentence or last_word in language.documents.conjunctions
    return has_room or (above.is_bold and not below.is_bold and needed < width)


def heading_size(paragraph: Sequence[Phrase], spacing: Spacing) -> float:
    """0 unless it is a short line or two, in large or bold letters."""
    text, size = text_of(paragraph), paragraph[0].size
    is_set_off = size > 1.1 * spacing.size or (size > 0.95 * spacing.size and all(line.is_bold for line in paragraph))
    is_short = len(text.split()) <= _LONGEST_HEADING and not text.endswith((".", ",", ";", ":"))
    return round(size, 1) if is_set_off and is_short and any(map(str.isalpha, text)) else 0


class LineWriter:
    """Gives lines to a builder, with the words that were broken at their ends put together again."""

    def __init__(self, builder: Builder, vocabulary: set[str]) -> None:
        self._builder, self._vocabulary = builder, vocabulary
        self._notes = list[list[Phrase]]()

    def write(self, lines: Sequence[Phrase]) -> None:
        for above, line in pairwise(lines):
            self._join(above, line)
        previous: Word | None = None
        for line in lines:
            self._builder.place = line.page
            for word in line.words:
                if previous and word.is_spaced:
                    self._builder.add(" ", _shared(previous.look, word.look))
                self._write_word(word)
                previous = word

    def _write_word(self, word: Word) -> None:
        if word.note:
            self._builder.add(NOTE_SIGN, Look(frozenset([NOTE]), value=text_of(word.note)))
            self._notes.append(word.note)
        else:
            self._builder.add(word.text, word.look)

    def write_notes(self) -> None:
        """Those of what was written since the last call."""
        notes, self._notes = self._notes, []
        for note in notes:
            with self._builder.part("footnote"):
                self.write(note)

    def _join(self, above: Phrase, below: Phrase) -> None:
        """Where it is a guess whether a hyphen or a space belongs at the break, the mark keeps what was printed."""
        last, first = above.words[-1], below.words[0]
        first.is_spaced = True
        if last.ends_in_space and not last.text.endswith("-"):
            return
        is_hyphenated = _HYPHENATED.search(above.text)
        printed = f"{last.text}\n"
        if is_hyphenated:
            first.is_spaced = first.text in self._builder.language.documents.conjunctions  # "pre- and post-war"
            last.text = last.text if self._keeps_hyphen(last.text, first.text) else last.text[:-1]
        elif _needs_no_space(above.text, below.text):
            first.is_spaced = False
        elif " " not in above.text or _ADDRESS.search(last.text):  # a word that was too long for its line
            whole = last.text + first.text
            is_address = " " not in above.text and _ADDRESS.search(last.text) and re.search(r"\w[/.]\w", first.text)
            first.is_spaced = not (is_address or whole.casefold() in self._vocabulary or whole in last.look.link)
            printed = f"{last.text}\u00ad\n"
        else:
            return
        if not last.look.kinds:
            last.look = last.look.plus(WRAP)._replace(value=printed)

    def _keeps_hyphen(self, last: str, first: str) -> bool:
        """The document's own spelling decides, and then the language's: "third-party" keeps it, and "land-lord" not."""
        ending, opening = _LAST_LETTERS.search(last), _FIRST_LETTERS.match(first)
        before, after = ending[0] if ending else "", opening[0] if opening else ""
        if last.endswith("\u00ad") or not (before and after):
            return last.endswith("-")
        if f"{before}-{after}".casefold() in self._vocabulary or (after[0].isupper() and not before.isupper()):
            return True
        whole = (before + after).casefold()
        return whole not in self._vocabulary and not self._builder.language.is_known_word(whole)


def _needs_no_space(above: str, below: str) -> bool:
    is_at_sign = re.search(r"\S[/–—]$", above) or re.match(r"[–—]\S", below)
    return bool(is_at_sign or _WIDE.match(above[-1]) or _WIDE.match(below))


def _shared(a: Look, b: Look) -> Look:
    """Of the space between two words."""
    return PLAIN._replace(kinds=(a.kinds & b.kinds) - {WRAP}, link=a.link if a.link == b.link else "")
