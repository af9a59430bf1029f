"""Small edits that models overlook, and on which a contract can turn."""

import re
from collections.abc import Iterator, Sequence

from treesim.jobs.diff.entries import TERM
from treesim.jobs.diff.exact.renames import Rename
from treesim.jobs.diff.excerpts import WHOLE_WORD, trimmed, whole_word_edits
from treesim.jobs.diff.wording import with_plain_quotes
from treesim.languages.spelling import Respelt
from treesim.results.verdict import Difference

_WITHIN_SENTENCE = re.compile(r"""[\w,][\s("']+$""")  # where a capital is not owed to the start of a sentence or a cell


def term_changes(a: Respelt, b: Respelt, replaced: Sequence[Rename], is_title: bool) -> Iterator[Difference]:
    """Of an entry's prose. `replaced` has the nouns that were replaced throughout, and are no defined terms."""
    x, y = with_plain_quotes(a.text), with_plain_quotes(b.text)
    for edit in whole_word_edits(x, y):
        ours, theirs = trimmed(x, edit[0]), trimmed(y, edit[1])
        if not (ours and theirs):
            continue
        old, new = (" ".join(text[slice(*span)].split()) for text, span in ((a.text, ours), (b.text, theirs)))
        words_old, words_new = WHOLE_WORD.findall(x, *ours), WHOLE_WORD.findall(y, *theirs)
        is_within = all(_WITHIN_SENTENCE.search(text[: span[0]]) for text, span in ((x, ours), (y, theirs)))
        kind, remark = TERM, ""
        if any(rename.old in old and rename.new in new for rename in replaced):
            kind, remark = "name", ", as it did throughout"
        elif _has_other_owner(words_old, words_new):
            remark = ", which has another owner"
        elif is_within and not is_title and _lost_capital(words_old, words_new):
            remark = ", without the capital of a defined term"
        elif is_within and not is_title and _lost_capital(words_new, words_old):
            remark = ", with the capital of a defined term"
        if remark:
            yield Difference(kind, f"{old} became {new}{remark}", old, new, a.origin(*ours), b.origin(*theirs))


def _lost_capital(old: list[str], new: list[str]) -> bool:
    return any(word[0].isupper() and not word.isupper() and word not in new and word.lower() in new for word in old)


def _has_other_owner(old: list[str], new: list[str]) -> bool:
    """The apostrophe has moved, as from "Lender's" to "Lenders'"."""
    ours, theirs = (
        {word.replace("'", "").lower(): word.lower() for word in side if "'" in word} for side in (old, new)
    )
    return any(ours[bare] != theirs[bare] for bare in ours.keys() & theirs.keys())
