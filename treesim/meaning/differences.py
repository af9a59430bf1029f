"""The few spans that change the meaning of a pair, each with its kind and a plain sentence.

The rules' findings come first. Each other edit is tried alone: a span of one text is put into the other, and the
entailment model says what harm it does.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from treesim.languages.spelling import Respelt
from treesim.meaning.comparison import AlignedPair, Edit, Link
from treesim.meaning.edits import LONGEST, find_edits, substituted
from treesim.meaning.entailment import CrossEncoder, TextPair
from treesim.meaning.evidence import Finding
from treesim.parsing.parse import Parse
from treesim.parsing.reading import Reading
from treesim.results.verdict import Difference
from treesim.rule_table import CONFLICT

_MOST_LISTED, _MOST_TRIED = 5, 40
_CERTAIN = 100.0  # the weight of a finding that has a kind
_DOUBTED = 0.1  # the least weight of any other, so that it is listed
_SHORT_PHRASE, _LONGEST_TRIED = 2, 25  # words
_CONTRADICTS = 1.0  # log-odds
_POLAR = ("ADJ", "ADV", "VERB", "ADP", "SCONJ")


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


class _Weighed(NamedTuple):
    weight: float  # above 0 if it alone changes the meaning
    difference: Difference


def find_differences(
    a: Written, b: Written, pair: AlignedPair, findings: Sequence[Finding], judge: CrossEncoder, lists_all: bool = False
) -> list[Difference]:
    """Of a pair that is not the same, so there is always one.

    With `lists_all`, edits are tried only in a short text with too many to list, which spares most of the time.
    """
    typed = _with_kinds(pair, findings)
    explained = [edit for _, edit in typed if edit != pair.whole]
    doubted = [edit for rule, edit in findings if not (rule.kind or edit == pair.whole)]
    doubted = [edit for edit in doubted if not any(map(edit.overlaps, explained))]
    replaced = [edit for edit in doubted if all(edit) and max(map(len, edit)) <= LONGEST]
    edits = replaced + find_edits(pair, replaced + explained)
    unlisted = [edit for edit in doubted if not any(map(edit.overlaps, edits))]
    all_fit = len(typed) + len(unlisted) + len(edits) <= _MOST_LISTED
    is_tried = not (lists_all and (all_fit or pair.fewer_words > _LONGEST_TRIED))
    found = [
        *(_Weighed(_CERTAIN, difference) for difference in worded(a, b, typed)),
        *(_Weighed(_DOUBTED, _difference(a, b, edit, _kind(pair, edit, contradicts=False))) for edit in unlisted),
        *(_weighed_edits(a, b, pair, edits, doubted, judge) if is_tried else _untried(a, b, pair, edits, doubted)),
    ]
    telling = [weighed for weighed in found if weighed.weight > 0]
    penalties = ("swap",) if found else ("swap", "role", "attachment", "order")
    for penalty in () if any(rule.kind == "role" for rule, _ in typed) else penalties:
        blamed = pair.aligned[0].blamed.get(penalty, ())
        moved = sorted(link for link in pair.links if link.a in blamed and link.is_verbatim)
        are_alike = len({pair.a.parse.pos[link.a] for link in (*moved[:1], *moved[-1:])}) == 1
        if len(moved) > (penalty == "swap") and (are_alike or not found):
            telling.append(_Weighed(0, _role_difference(a, b, moved, penalty == "swap")))
            break
    ranked = sorted(telling or found, key=lambda weighed: -weighed.weight)[: _MOST_LISTED if telling else 1]
    listed = list(dict.fromkeys(weighed.difference for weighed in ranked))
    return listed or [whole(a.text, b.text, "the same words are put differently")]


def whole(a: str, b: str, message: str, kind: str = "other") -> Difference:
    """A difference that no span accounts for."""
    return Difference(kind, message, a, b, (0, len(a)) if a else None, (0, len(b)) if b else None)


def worded(a: Written, b: Written, findings: Sequence[Finding]) -> list[Difference]:
    """Conflicts before doubts, replacements before insertions, and then in the order of the text."""
    ordered = sorted(findings, key=lambda f: (f.rule.strength != CONFLICT, not all(f.edit), f.edit.a.start))
    return [_difference(a, b, edit, rule.kind, rule.wording) for rule, edit in ordered]


def _with_kinds(pair: AlignedPair, findings: Sequence[Finding]) -> list[Finding]:
    """Not those that a negation explains, as it does "can" against "cannot"."""
    typed = [Finding(rule, _whole_insertion(pair, edit, rule.kind)) for rule, edit in findings if rule.kind]
    negated = [edit for rule, edit in typed if rule.kind == "negation"]
    return [finding for finding in typed if finding.edit in negated or not any(map(finding.edit.overlaps, negated))]


def _whole_insertion(pair: AlignedPair, edit: Edit, kind: str) -> Edit:
    """ "No longer", or a condition with its clause, and not the first word."""
    text, gaps = pair.a if edit.a else pair.b, (Edit(*gap) for gap in pair.account.gaps if not all(gap))
    if all(edit) or not (insertion := next(filter(edit.overlaps, gaps), None)):
        return edit
    words = insertion.a or insertion.b
    if kind == "condition":
        said = [word for word in words if text.parse.pos[word] != "PUNCT"]
        clause = range(said[0], said[-1] + 1)
        return Edit(a=clause) if edit.a else Edit(b=clause)
    return insertion if len(words) == _SHORT_PHRASE and all(map(text.says_something, words)) else edit


def _whole_names(a: Parse, b: Parse, edit: Edit) -> Edit:
    """With the words of the name that did not change."""
    before = 0
    while min(edit.a.start, edit.b.start) > before and before + max(map(len, edit)) < LONGEST:
        i, j = edit.a.start - before - 1, edit.b.start - before - 1
        if a.words[i] != b.words[j] or a.pos[i] != "PROPN":
            break
        before += 1
    return Edit(range(edit.a.start - before, edit.a.stop), range(edit.b.start - before, edit.b.stop))


def _weighed_edits(
    a: Written, b: Written, pair: AlignedPair, edits: list[Edit], doubted: Sequence[Edit], judge: CrossEncoder
) -> Iterator[_Weighed]:
    edits = sorted(edits, key=lambda edit: -len(edit.a) - len(edit.b))[:_MOST_TRIED]
    if not edits:
        return
    odds = judge.both_ways([trial for edit in edits for trial in _trials(a.parse, b.parse, edit)]).reshape(-1, 2, 2, 2)
    # Edit × (tried in a, tried in b): any contradiction, less the weaker direction of entailment.
    harms = odds[..., 1].max(axis=2).clip(0) - odds[..., 0].min(axis=2)
    for edit, harm, contradiction in zip(edits, harms, odds[..., 1].max(axis=2).min(axis=1)):
        kind = _kind(pair, edit, contradiction > _CONTRADICTS)
        least = _DOUBTED if any(map(edit.overlaps, doubted)) else -np.inf
        edit = _whole_names(a.parse, b.parse, edit) if kind == "name" else edit
        # Any long span does some harm, and says less about where the meaning changed.
        weight = float(np.mean(harm) - np.log((len(edit.a) + len(edit.b)) / 2))
        yield _Weighed(max(weight, least), _difference(a, b, edit, kind))


def _untried(a: Written, b: Written, pair: AlignedPair, edits: list[Edit], doubted: list[Edit]) -> Iterator[_Weighed]:
    """Those that a rule doubts come first, and then the longest. A lone edit is to blame for any contradiction."""
    contradicts = len(edits) == 1 and pair.odds[:, 1].max() > _CONTRADICTS
    for edit in sorted(edits, key=lambda edit: -len(edit.a) - len(edit.b)):
        kind, weight = _kind(pair, edit, contradicts), _DOUBTED * (1 + any(map(edit.overlaps, doubted)))
        yield _Weighed(
            weight, _difference(a, b, _whole_names(a.parse, b.parse, edit) if kind == "name" else edit, kind)
        )


def _trials(a: Parse, b: Parse, edit: Edit) -> list[TextPair]:
    """Each text beside itself with the other's side of the edit, without the sentences around it."""
    trials = []
    for parse, words, other, new_words in ((a, edit.a, b, edit.b), (b, edit.b, a, edit.a)):
        changed = substituted(parse, words, other, new_words)
        before, after = map(parse.language.sentences, (parse.text, changed))
        trimmed = [" ".join(s for s in x if s not in y) for x, y in ((before, after), (after, before))]
        trials.append((trimmed[0], trimmed[1]) if all(trimmed) else (parse.text, changed))
    return trials


def _kind(pair: AlignedPair, edit: Edit, contradicts: bool) -> str:
    sides, language = [(pair.a, edit.a), (pair.b, edit.b)], pair.a.language
    forms = [[text.forms[word] for word in words] for text, words in sides]
    tags = [{text.parse.pos[word] for word in words if text.forms[word] not in language.glue} for text, words in sides]
    negated = [sum(word in words for word in text.negations) % 2 for text, words in sides]
    if negated[0] != negated[1]:
        return "negation"
    classes = {} if pair.is_translation else {"modality": language.modal_words, "quantifier": language.quantifiers}
    for kind, members in classes.items():
        if members.intersection(forms[0]) != members.intersection(forms[1]) and max(map(len, forms)) <= 4:
            return kind
    if not (edit.a and edit.b):
        return "omitted" if edit.a else "added"
    for kind, tag in (("name", "PROPN"), ("quantity", "NUM")):
        if tag in tags[0] & tags[1]:
            return kind
    return "opposite" if contradicts and all(side.intersection(_POLAR) for side in tags) else "other"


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
