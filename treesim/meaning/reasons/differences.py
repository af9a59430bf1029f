"""The few spans that change the meaning of a pair, each with its kind and a plain sentence.

The exact checks' findings come first. The trees give the other edits, and the judge says which of them are at fault.
"""

from collections.abc import Sequence
from typing import NamedTuple

from treesim.config.rules import CONFLICT
from treesim.languages.spelling import Respelt
from treesim.meaning.comparison import AlignedPair, Edit, Link
from treesim.meaning.evidence import Finding
from treesim.meaning.reasons.edit_kinds import kind_of
from treesim.meaning.reasons.edits import LONGEST, find_edits, other_scopes
from treesim.parsing.parse import Parse
from treesim.parsing.reading import Reading
from treesim.results.verdict import Difference

_MOST_LISTED = 5
_NO_FAULT = -20.0  # log-odds, of a word that the judge does not blame
_NEARLY_AS_FAULTY = 0.75  # below the worst edit, in log-odds
_ROLE_PENALTIES = ("swap", "role", "attachment", "order")


class Written(NamedTuple):
    """A text as the user gave it, and as it was parsed."""

    text: str
    parse: Parse
    spelt: Respelt

    @classmethod
    def of(cls, text: str, reading: Reading) -> "Written":
        spelt = reading.language.respell_with_origins(text)
        if spelt.text != reading.text:  # it came parsed, and was not respelt
            spelt = Respelt.unchanged(text)
        return cls(text, reading.parse, spelt)

    def quote(self, words: range) -> tuple[str, tuple[int, int] | None]:
        if not words:
            return "", None
        start, end = self.spelt.origin(self.parse.starts[words.start], self.parse.ends[words[-1]])
        return self.text[start:end], (start, end)


def find_differences(
    a: Written, b: Written, pair: AlignedPair, findings: Sequence[Finding], lists_all: bool = False
) -> list[Difference]:
    """Of a pair that is not the same, so there is always one. With `lists_all`, harmless edits are listed too."""
    scopes = other_scopes(pair)
    edits = find_edits(pair, [*scopes, *(edit for _, edit in findings if edit != pair.whole)])
    faults = {edit: _fault(pair, edit) for edit in edits}
    ranked = sorted(edits, key=lambda edit: (-faults[edit], -len(edit.a) - len(edit.b)))
    # Where nothing is plainly at fault, the likeliest edits are listed.
    least = 0 if findings else min(0, max(faults.values(), default=0) - _NEARLY_AS_FAULTY)
    blamed = [_worded_edit(a, b, pair, edit) for edit in ranked if lists_all or faults[edit] >= least]
    is_alone = not (findings or scopes or any(_has_content(edit, pair) for edit in edits))
    moves = [*(_difference(a, b, edit, "scope") for edit in scopes), *_role_differences(a, b, pair, is_alone)]
    is_edit_at_fault = bool(ranked) and not scopes and faults[ranked[0]] > 0 and _has_content(ranked[0], pair)
    listed = [*worded(a, b, findings), *([*blamed, *moves] if is_edit_at_fault else [*moves, *blamed])]
    return list(dict.fromkeys(listed))[:_MOST_LISTED] or [whole(a.text, b.text, "the same words are put differently")]


def _has_content(edit: Edit, pair: AlignedPair) -> bool:
    sides = zip((pair.a, pair.b), edit)
    return any(text.forms[word] not in text.language.glue for text, words in sides for word in words)


def _fault(pair: AlignedPair, edit: Edit) -> float:
    """That of its worst word. The judge cuts a text at its spaces, so its words may have punctuation on them."""
    found = [_NO_FAULT]
    for text, words, faults in zip((pair.a, pair.b), edit, pair.opinion.faults):
        if words:
            start = text.text.rfind(" ", 0, text.parse.starts[words.start]) + 1
            end = f"{text.text} ".index(" ", text.parse.ends[words[-1]])
            found += [faults[word] for word in text.text[start:end].split() if word in faults]
    return max(found)


def _worded_edit(a: Written, b: Written, pair: AlignedPair, edit: Edit) -> Difference:
    kind = kind_of(pair, edit)
    if kind == "scope":
        return _difference(a, b, edit, kind, "{b} applies to other words")
    return _difference(a, b, _whole_names(a.parse, b.parse, edit) if kind == "name" else _in_context(pair, edit), kind)


def _in_context(pair: AlignedPair, edit: Edit) -> Edit:
    """With the negation or the value that follows a small word in both texts: "must not", "by 5 mg"."""
    edit = _with_conjunct(pair, edit)
    if not all(edit):
        return edit
    ours, theirs = (_completed(text, words) for text, words in zip((pair.a, pair.b), edit))
    after_a, after_b = pair.a.forms[edit.a.stop : ours.stop], pair.b.forms[edit.b.stop : theirs.stop]
    return Edit(ours, theirs) if after_a == after_b else edit


def _with_conjunct(pair: AlignedPair, edit: Edit) -> Edit:
    """Words that were put in or taken out and end in a conjunction, with the next one: "on or before"."""
    text, words = (pair.a, edit.a) if edit.a else (pair.b, edit.b)
    next_a, next_b = pair.a.forms[edit.a.stop :][:1], pair.b.forms[edit.b.stop :][:1]
    if all(edit) or text.parse.pos[words[-1]] != "CCONJ" or not next_a or next_a != next_b:
        return edit
    return Edit(range(edit.a.start, edit.a.stop + 1), range(edit.b.start, edit.b.stop + 1))


def _completed(text: Reading, words: range) -> range:
    if words.stop in text.negations:
        return range(words.start, words.stop + 1)
    if text.parse.pos[words[-1]] == "ADP":
        for mention in text.mentions:
            value = text.words_between(mention.start, mention.end)
            if value.start == words.stop:
                return range(words.start, value.stop)
    return words


def _role_differences(a: Written, b: Written, pair: AlignedPair, is_alone: bool) -> list[Difference]:
    """Beside other edits, only two words of one class that changed places are worth naming."""
    for penalty in _ROLE_PENALTIES if is_alone else _ROLE_PENALTIES[:1]:
        blamed = pair.aligned[0].blamed.get(penalty, ())
        moved = sorted(link for link in pair.links if link.a in blamed and link.is_verbatim)
        are_alike = len({pair.a.parse.pos[link.a] for link in (*moved[:1], *moved[-1:])}) == 1
        if len(moved) > (penalty == "swap") and (are_alike or is_alone):
            return [_role_difference(a, b, moved, penalty == "swap")]
    return []


def whole(a: str, b: str, message: str, kind: str = "other") -> Difference:
    """A difference that no span accounts for."""
    return Difference(kind, message, a, b, (0, len(a)) if a else None, (0, len(b)) if b else None)


def worded(a: Written, b: Written, findings: Sequence[Finding]) -> list[Difference]:
    """Conflicts before doubts, replacements before insertions, and then in the order of the text."""
    ordered = sorted(findings, key=lambda f: (f.rule.strength != CONFLICT, not all(f.edit), f.edit.a.start))
    return [_difference(a, b, edit, rule.kind, rule.wording) for rule, edit in ordered]


def _whole_names(a: Parse, b: Parse, edit: Edit) -> Edit:
    """With the words of the name that did not change."""
    before = 0
    while min(edit.a.start, edit.b.start) > before and before + max(map(len, edit)) < LONGEST:
        i, j = edit.a.start - before - 1, edit.b.start - before - 1
        if a.words[i] != b.words[j] or a.pos[i] != "PROPN":
            break
        before += 1
    return Edit(range(edit.a.start - before, edit.a.stop), range(edit.b.start - before, edit.b.stop))


def _difference(a: Written, b: Written, edit: Edit, kind: str, wording: str = "{change}") -> Difference:
    (x, span_a), (y, span_b) = a.quote(edit.a), b.quote(edit.b)
    old, new = (" ".join(words.split()) for words in (x, y))
    change = f"{old} became {new}" if x and y else f"{old} was left out" if x else f"{new} was added"
    return Difference(kind, wording.format(a=old, b=new, change=change), x, y, span_a, span_b)


def _role_difference(a: Written, b: Written, moved: list[Link], swapped: bool) -> Difference:
    first, last = moved[0], moved[-1]
    (x, span_a), (y, span_b) = a.quote(range(first.a, first.a + 1)), b.quote(range(last.b, last.b + 1))
    if swapped or len(moved) > 1:
        return Difference("role", f"{x} and {y} changed {'places' if swapped else 'roles'}", x, y, span_a, span_b)
    return Difference("role", f"{x} has another role", x, y, span_a, span_b)
