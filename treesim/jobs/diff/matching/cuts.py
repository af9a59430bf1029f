"""Two versions cut into sentences together, so that where their words are equal, their sentences and headings are too.

Alone, each would be cut wherever one of its lines or pages happens to look like the end of a sentence.
"""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate, islice

from treesim.common.words import UNSPACED, WORD
from treesim.documents.document import PDF, Document
from treesim.documents.splitting import Cut, Sentence, as_seen, split_document
from treesim.jobs.diff.matching.runs import equal_runs
from treesim.languages.language import Language

_TOKEN = re.compile(rf"{WORD.pattern}|[^\s|]")  # the border of a cell is none
_MAY_START = re.compile(rf"(?<=[\s{UNSPACED}。！？，、；：])|(?=[{UNSPACED}])")


def cut_alike(old: Document, new: Document, language: Language) -> tuple[list[Sentence], list[Sentence]]:
    ours, theirs = _Cutting(old, language), _Cutting(new, language)
    for i, j, length in equal_runs(ours.tokens, theirs.tokens):
        for step in sorted({*ours.cuts_within(i, length), *theirs.cuts_within(j, length)}):
            _agree(ours, i + step, theirs, j + step, is_inside=step > 0, room=length - step)
    return ours.sentences(), theirs.sentences()


class _Cutting:
    """One version's sentences, by the number of the token that opens each."""

    def __init__(self, document: Document, language: Language) -> None:
        self.document, self._own = document, split_document(document.text, language, document.marks)
        each = [_TOKEN.findall(document.text, one.start, one.end) for one in self._own]
        self.tokens = [token.casefold() for tokens in each for token in tokens]
        self._firsts = list(accumulate(map(len, each), initial=0))[:-1]
        self.opened = {first: one for first, one, tokens in zip(self._firsts, self._own, each) if tokens}
        self._wordless = [one for one, tokens in zip(self._own, each) if not tokens]

    def cuts_within(self, start: int, length: int) -> list[int]:
        firsts = self._firsts[bisect_left(self._firsts, start) : bisect_left(self._firsts, start + length)]
        return [first - start for first in firsts]

    def offset(self, token: int) -> int:
        index = bisect_right(self._firsts, token) - 1
        following = _TOKEN.finditer(self.document.text, self._own[index].start)
        return next(islice(following, token - self._firsts[index], None)).start()

    def may_start(self, token: int) -> bool:
        """No cut falls within a word."""
        return token < len(self.tokens) and bool(_MAY_START.match(self.document.text, self.offset(token)))

    def label_length(self, sentence: Sentence) -> int:
        return len(_TOKEN.findall(self.document.text, sentence.start, sentence.body))

    def form(self, token: int) -> tuple[bool, int, int, str]:
        """How much structure a sentence opens."""
        sentence = self.opened[token]
        return sentence.opens_block, self.label_length(sentence), sentence.level, sentence.depth

    def follow(self, token: int, model: Sentence, label_length: int) -> None:
        start = self.opened[token].start if token in self.opened else self.offset(token)
        body = self.offset(token + label_length) if label_length else start
        label = model.label._replace(end=body) if model.label and label_length else None
        self.opened[token] = model._replace(start=start, end=start, body=body, label=label)

    def sentences(self) -> list[Sentence]:
        text, found = self.document.text, []
        opening = sorted([*self.opened.values(), *self._wordless], key=lambda one: one.start)
        for one, limit in zip(opening, [*(one.start for one in opening[1:]), len(text)]):
            end = one.start + len(text[one.start : limit].rstrip())
            if end != one.end:
                body, label = (one.body, one.label) if one.body < end else (one.start, None)
                one = one._replace(end=end, body=body, label=label, key=as_seen(text[body:end]))
            found.append(one)
        return found


def _agree(old: _Cutting, i: int, new: _Cutting, j: int, is_inside: bool, room: int) -> None:
    """At one place of a run. It `is_inside` if the token before it is equal too, and `room` is how many follow."""
    sides = [(side, token) for side, token in ((old, i), (new, j)) if token in side.opened]
    if len(sides) == 2:
        if old.form(i) == new.form(j) or all(side.document.has_marked_structure for side in (old, new)):
            return
        sides.sort(key=lambda one: (one[0].document.has_marked_structure, one[0].form(one[1])), reverse=True)
    elif not (sides and is_inside):
        return
    source, token = sides[0]
    target, place = (new, j) if source is old else (old, i)
    sentence = source.opened[token]
    if len(sides) == 1:
        is_paragraph = sentence.cut is Cut.PARAGRAPH and source.document.format != PDF
        is_needed = is_paragraph or (sentence.cut is Cut.LENGTH and source is old)
        if not (is_needed and target.may_start(place)):
            del source.opened[token]
            return
    label_length = source.label_length(sentence)
    if label_length < room or (label_length == room and target.may_start(place + room)):
        target.follow(place, sentence, label_length)
