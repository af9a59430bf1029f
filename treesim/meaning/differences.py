"""The few spans that change the meaning of a pair, each with its kind and a plain sentence.

Each edit is tried alone: a span of one text is put into the other, and the entailment model says what harm it does.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from treesim.kernels.aligned.explanation import compare
from treesim.kernels.corpus import Pairs
from treesim.kernels.leaves import Floats
from treesim.languages.english.negation import negations
from treesim.languages.english.sentences import sentences
from treesim.languages.english.spelling import Respelt, respell_with_origins
from treesim.languages.english.word_classes import GLUE, MODAL_WORDS, QUANTIFIERS, asks_for, force
from treesim.meaning.edits import LONGEST, Edit, Link, find_edits, substituted, words_of
from treesim.meaning.mentions import Matched, Mention, match_mentions
from treesim.parsing.parse import Parse
from treesim.results.verdict import Difference
from treesim.settings import Settings

Entail = Callable[[Sequence[tuple[str, str]]], Floats]
_MOST_LISTED, _MOST_TRIED = 5, 40
_CERTAIN = 100.0  # the weight of an exact conflict
_CONTRADICTS = 1.0  # log-odds
_POLAR = ("ADJ", "ADV", "VERB", "ADP", "SCONJ")


class Written(NamedTuple):
    """A text as the user gave it, and as it was parsed."""

    text: str
    parse: Parse
    spelt: Respelt

    @classmethod
    def of(cls, text: str, parse: Parse) -> "Written":
        spelt = respell_with_origins(text)
        if spelt.text != parse.text:  # it came parsed, and was not respelt
            spelt = Respelt.unchanged(text)
        return cls(text, parse, spelt)

    def quote(self, words: range) -> tuple[str, tuple[int, int] | None]:
        if not words:
            return "", None
        start, end = self.spelt.origin(self.parse.starts[words.start], self.parse.ends[words[-1]])
        return self.text[start:end], (start, end)


class _Weighed(NamedTuple):
    weight: float  # above 0 if it alone changes the meaning
    difference: Difference


def find_differences(a: Written, b: Written, pair: Pairs, settings: Settings, entail: Entail) -> list[Difference]:
    """Of a pair that is not the same, so there is always one."""
    comparison, mentions = compare(pair, settings), match_mentions(a.parse, b.parse)
    forest = pair.a.forest
    place_a, place_b = (forest.position[forest.leaves_of(tree[0])].tolist() for tree in (pair.left, pair.right))
    lemmas_a, lemmas_b = a.parse.lemmas, b.parse.lemmas
    links = [Link(place_a[i], place_b[j], lemmas_a[place_a[i]] == lemmas_b[place_b[j]]) for i, j in comparison.links]
    found = [
        *(_Weighed(_CERTAIN, own) for own in conflicts(a, b, mentions)),
        *_weighed_edits(a, b, find_edits(a.parse, b.parse, links, mentions), entail),
    ]
    telling = [own for own in found if own.weight > 0]
    for penalty in ("swap",) if found else ("swap", "role", "attachment", "order"):
        blamed = {place_a[leaf] for leaf in comparison.blamed[penalty][0]}
        moved = sorted(link for link in links if link.a in blamed and link.is_verbatim)
        if len(moved) > (penalty == "swap"):
            telling.append(_Weighed(0, _role_difference(a, b, moved, penalty == "swap")))
            break
    ranked = sorted(telling, key=lambda own: -own.weight) or sorted(found, key=lambda own: -own.weight)[:1]
    return [own.difference for own in ranked[:_MOST_LISTED]] or [
        whole(a.text, b.text, "the same words are put differently")
    ]


def whole(a: str, b: str, message: str) -> Difference:
    """A difference that no span accounts for."""
    return Difference("other", message, a, b, (0, len(a)) if a else None, (0, len(b)) if b else None)


def conflicts(a: Written, b: Written, mentions: Matched) -> list[Difference]:
    found = []
    for x, y in mentions.conflicts:
        kind = x.kind if x.kind != "identifier" else "quantity" if x.parts[0].dimension == "version" else "name"
        found.append(_difference(a, b, Edit(_with_counted(a.parse, x), _with_counted(b.parse, y)), kind))
    return found


def _with_counted(parse: Parse, mention: Mention) -> range:
    words = words_of(parse, mention)
    counts_next = list(parse.lemmas[words.stop : words.stop + 1]) == [mention.parts[-1].counted]
    return range(words.start, words.stop + counts_next)


def _whole_names(a: Parse, b: Parse, edit: Edit) -> Edit:
    """With the words of the name that did not change."""
    before = 0
    while min(edit.a.start, edit.b.start) > before and before + max(map(len, edit)) < LONGEST:
        i, j = edit.a.start - before - 1, edit.b.start - before - 1
        if a.words[i] != b.words[j] or a.pos[i] != "PROPN":
            break
        before += 1
    return Edit(range(edit.a.start - before, edit.a.stop), range(edit.b.start - before, edit.b.stop))


def _weighed_edits(a: Written, b: Written, edits: list[Edit], entail: Entail) -> Iterator[_Weighed]:
    edits = sorted(edits, key=lambda edit: -len(edit.a) - len(edit.b))[:_MOST_TRIED]
    if not edits:
        return
    trials = [trial for edit in edits for trial in _trials(a.parse, b.parse, edit)]
    odds = entail([way for x, y in trials for way in ((x, y), (y, x))]).reshape(len(edits), 2, 2, 2)
    # Edit × (tried in a, tried in b): any contradiction, less the weaker direction of entailment.
    harm = odds[..., 1].max(axis=2).clip(0) - odds[..., 0].min(axis=2)
    asked = asks_for(a.parse.forms()), asks_for(b.parse.forms())
    for edit, own, contradiction in zip(edits, harm, odds[..., 1].max(axis=2).min(axis=1)):
        asks_otherwise = all(asked) and asked[0] != asked[1] and 0 in edit.a
        kind = _kind(a.parse, b.parse, edit, contradiction > _CONTRADICTS and not asks_otherwise)
        forces = {force(text.parse.forms()[words.start : words.stop + 1]) for text, words in zip((a, b), edit)}
        edit = _whole_names(a.parse, b.parse, edit) if kind == "name" else edit
        is_certain = asks_otherwise or (kind == "modality" and len(forces - {""}) == 2)
        # Any long span does some harm, and says less about where the meaning changed.
        weight = float(np.mean(own) - np.log((len(edit.a) + len(edit.b)) / 2))
        yield _Weighed(_CERTAIN if is_certain else weight, _difference(a, b, edit, kind))


def _trials(a: Parse, b: Parse, edit: Edit) -> list[tuple[str, str]]:
    """Each text beside itself with the other's side of the edit, without the sentences around it."""
    trials = []
    for own, words, other, new_words in ((a, edit.a, b, edit.b), (b, edit.b, a, edit.a)):
        changed = substituted(own, words, other, new_words)
        before, after = (sentences(text) for text in (own.text, changed))
        trimmed = [" ".join(s for s in x if s not in y) for x, y in ((before, after), (after, before))]
        trials.append((trimmed[0], trimmed[1]) if all(trimmed) else (own.text, changed))
    return trials


def _kind(a: Parse, b: Parse, edit: Edit, contradicts: bool) -> str:
    sides = [(a.forms(), a.pos, edit.a), (b.forms(), b.pos, edit.b)]
    forms = [[own[word] for word in words] for own, _, words in sides]
    tags = [{pos[word] for word in words if own[word] not in GLUE} for own, pos, words in sides]
    negated = [sum(word in words for word in negations(own)) % 2 for own, _, words in sides]
    if negated[0] != negated[1]:
        return "negation"
    for kind, members in (("modality", MODAL_WORDS), ("quantifier", QUANTIFIERS)):
        if members.intersection(forms[0]) != members.intersection(forms[1]) and max(map(len, forms)) <= 4:
            return kind
    if not (edit.a and edit.b):
        return "omitted" if edit.a else "added"
    for kind, tag in (("name", "PROPN"), ("quantity", "NUM")):
        if tag in tags[0] & tags[1]:
            return kind
    return "opposite" if contradicts and all(own.intersection(_POLAR) for own in tags) else "other"


def _difference(a: Written, b: Written, edit: Edit, kind: str) -> Difference:
    (x, span_a), (y, span_b) = a.quote(edit.a), b.quote(edit.b)
    old, new = (" ".join(words.split()) for words in (x, y))
    message = f"{old} became {new}" if x and y else f"{old} was left out" if x else f"{new} was added"
    return Difference(kind, message, x, y, span_a, span_b)


def _role_difference(a: Written, b: Written, moved: list[Link], swapped: bool) -> Difference:
    first, last = moved[0], moved[-1]
    (x, span_a), (y, span_b) = a.quote(range(first.a, first.a + 1)), b.quote(range(last.b, last.b + 1))
    if swapped or len(moved) > 1:
        return Difference("role", f"{x} and {y} changed {'places' if swapped else 'roles'}", x, y, span_a, span_b)
    return Difference("role", f"{x} has another role", x, y, span_a, span_b)
