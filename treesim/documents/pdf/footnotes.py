"""Footnotes, which stand wherever their page happens to end."""

import re
from collections.abc import Sequence
from dataclasses import replace

from treesim.documents.document import RAISED
from treesim.documents.pdf.printed import Page, Phrase, Word, lines_of, share_width, words_of

_SIGN = re.compile(r"[0-9]{1,3}(?![0-9.,)])|[*†‡§]{1,3}")
_SMALL = 0.95  # of the size of the running text


def take_footnotes(pages: Sequence[Page], body_size: float) -> None:
    """Takes each out of its page, and gives it to the raised number that refers to it."""
    note = list[Phrase]()
    for page in pages:
        is_open = bool(note) and not note[-1].ends_sentence and note[-1].size < _SMALL * body_size
        waiting = {word.text: word for phrase in page.phrases for word in phrase.words[1:] if _is_sign(word)}
        note = note if is_open else []
        for line in lines_of(_foot(page, waiting, body_size, is_open)):
            first, *others = words_of(line)
            if (sign := _SIGN.match(first.text)) and (reference := waiting.pop(sign[0], None)):
                note, first = reference.note, replace(first, text=first.text[sign.end() :])
            elif not note:
                continue
            if words := [word for word in (first, *others) if word.text]:
                note.append(Phrase(words, page.number))
                page.remove(line)


def _is_sign(word: Word) -> bool:
    return RAISED in word.look.kinds and bool(_SIGN.fullmatch(word.text))


def _foot(page: Page, signs: dict[str, Word], body_size: float, is_open: bool) -> list[Phrase]:
    """Each note's first line, and all below it. With a note left open, also the small print above those."""
    large = [phrase for phrase in page.phrases if phrase.size >= _SMALL * body_size and len(phrase.text) > 1]
    end_of_text = max((phrase.baseline for phrase in large), default=page.bottom)

    def opens_note(phrase: Phrase) -> bool:
        sign = _SIGN.match(first := phrase.words[0].text)
        if not (sign and sign[0] in signs):
            return False
        is_set_off = first[sign.end() : sign.end() + 1].isupper() or RAISED in phrase.words[0].look.kinds
        return is_set_off or not any(one.baseline >= phrase.baseline and share_width(one, phrase) for one in large)

    openings = list(filter(opens_note, page.phrases))
    return [
        phrase
        for phrase in page.phrases
        if (is_open and phrase.baseline > end_of_text) or any(_is_under(phrase, opening) for opening in openings)
    ]


def _is_under(phrase: Phrase, opening: Phrase) -> bool:
    """In its column. A note's number may stand apart from its words."""
    return (
        phrase.bottom > opening.baseline
        and opening.left - 3 * phrase.size < phrase.left < opening.right + 3 * phrase.size
    )
