"""Small edits that models overlook, and on which a contract can turn."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from treesim.documents.splitting import as_seen
from treesim.jobs.diff.entries import TERM
from treesim.jobs.diff.exact.renames import Rename, uses
from treesim.jobs.diff.excerpts import WHOLE_WORD, whole_word_edits
from treesim.jobs.diff.plain_text import with_plain_quotes
from treesim.languages.spelling import Respelt
from treesim.results.verdict import Difference, Span

_WITHIN_SENTENCE = re.compile(r"""[\w,;)][\s("']+$""")  # where a capital is not owed to the start of a sentence
_Found = tuple[str, Span, Span, str]  # a kind, its words in each text, and a remark


def term_changes(a: Respelt, b: Respelt, replaced: Sequence[Rename], is_title: bool) -> Iterator[Difference]:
    """Of an entry's prose. `replaced` has the nouns that were replaced throughout, and are no defined terms."""
    x, y = with_plain_quotes(a.text), with_plain_quotes(b.text)
    found = {
        (ours, theirs): (kind, remark)
        for kind, ours, theirs, remark in (*_throughout(x, y, replaced), *_respelt(x, y, is_title))
    }
    for (ours, theirs), (kind, remark) in found.items():
        old, new = as_seen(a.text[slice(*ours)]), as_seen(b.text[slice(*theirs)])
        yield Difference(kind, f"{old} became {new}, {remark}", old, new, a.origin(*ours), b.origin(*theirs))


def _throughout(x: str, y: str, replaced: Sequence[Rename]) -> Iterator[_Found]:
    if not replaced:
        return
    for ours, theirs in whole_word_edits(x, y):
        for rename in replaced:
            if (old := uses([rename.old]).search(x, *ours)) and (new := uses([rename.new]).search(y, *theirs)):
                yield "name", old.span(), new.span(), "as it did throughout"


def _respelt(x: str, y: str, is_title: bool) -> Iterator[_Found]:
    """Words that stand in the same place, and differ only in a capital or an apostrophe."""
    ours, theirs = list(WHOLE_WORD.finditer(x)), list(WHOLE_WORD.finditer(y))
    bare_old, bare_new = ([word[0].replace("'", "").lower() for word in side] for side in (ours, theirs))
    for i, j, size in SequenceMatcher(None, bare_old, bare_new, autojunk=False).get_matching_blocks():
        pairs = zip(ours[i : i + size], theirs[j : j + size])
        for remark, run in groupby(pairs, lambda pair: _remark(pair[0], pair[1], is_title)):
            before, after = zip(*run)
            # A word alone among other words has merely come up again.
            if remark and (size > 1 or len(ours) == 1 or "'" in before[0][0]):
                yield TERM, (before[0].start(), before[-1].end()), (after[0].start(), after[-1].end()), remark


def _remark(old: re.Match[str], new: re.Match[str], is_title: bool) -> str:
    if old[0].lower() != new[0].lower():
        return "which has another owner" if "'" in old[0] and "'" in new[0] else ""
    if is_title or old[0] == new[0]:
        return ""
    capital, plain = (old, new) if old[0][0].isupper() else (new, old)
    is_within = _WITHIN_SENTENCE.search(capital.string, max(0, capital.start() - 10), capital.start())
    if not (is_within and plain[0][0].islower() and capital[0][0].isupper()) or capital[0].isupper():
        return ""
    return f"{'without' if capital is old else 'with'} the capital of a defined term"
