"""What keeps a claim from being supported, whatever else speaks for it. An edit's `a` is in the closest sentence."""

import math
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby

from treesim.languages.quantity import Quantity
from treesim.meaning.comparison import Edit
from treesim.meaning.rules.values import with_counted
from treesim.meaning.support.case import ClaimCase
from treesim.meaning.support.clauses import is_denied, participants
from treesim.meaning.support.fields import named_fields
from treesim.meaning.support.terms import has_value
from treesim.parsing.reading import Mention, Reading

_SAME_STATEMENT = 0.75  # the share of a claim that a sentence has if it speaks of the same
_CONTRADICTS = 3.0  # log-odds
_ENTAILS = 2.5
_ABOUT, _ROUNDED = 0.1, 0.02
_COUNTED_BY_THE_WRITER = 10  # "three reasons" is seldom in a source
_ALIKE = 0.7
_RESPELT = 0.88
_AS_CLOSE = 0.1
_FEW_WORDS = 2
# The entailment model is most reliable on short texts: words of the claim and of its premise, and the log-odds needed.
_SHORT = ((8, 40, -1.5), (12, math.inf, -4.0))
_DIGITS = re.compile(r"\d")


def other_figure(case: ClaimCase) -> Iterator[Edit]:
    return _rivals(case, is_date=False)


def other_date(case: ClaimCase) -> Iterator[Edit]:
    return _rivals(case, is_date=True)


def _rivals(case: ClaimCase, is_date: bool) -> Iterator[Edit]:
    """The sentence that says the rest of the claim has another value, and no sentence like it has this one."""
    for theirs, ours in case.mentions.rivals:
        words = case.b.words_between(ours.start, ours.end)
        closest = case.share(case.in_closest, words)
        if (ours.kind == "date") != is_date or closest < _SAME_STATEMENT or not _fill_one_place(case, theirs, ours):
            continue
        alike = (place.passage.reading for share, place in case.rivals_for(words) if share >= closest - _AS_CLOSE)
        if not any(all(_is_stated(part, reading.quantities) for part in ours.parts) for reading in alike):
            yield Edit(_words_of(case.a, theirs), _words_of(case.b, ours))


def _words_of(reading: Reading, mention: Mention) -> range:
    """Without the stop after a month, which is read as an abbreviation's."""
    words = with_counted(reading, mention)
    return words[:-1] if len(words) > 1 and reading.forms[words[-1]] == "." else words


def _fill_one_place(case: ClaimCase, theirs: Mention, ours: Mention) -> bool:
    """Bare numbers are about the same thing only if they count it, or follow the same word."""
    x, y = theirs.parts[0], ours.parts[0]
    if x.is_vague or y.is_vague or (x.bound * (y.magnitude - x.magnitude) > 0 and not y.bound):
        return False
    before = case.a.text[: theirs.start].lower().split()[-1:], case.b.text[: ours.start].lower().split()[-1:]
    return bool(x.dimension) or bool(x.counted and x.counted == y.counted) or before[0] == before[1]


def new_figure(case: ClaimCase) -> Iterator[Edit]:
    return (edit for mention, edit in _new_mentions(case) if mention.kind != "date")


def new_date(case: ClaimCase) -> Iterator[Edit]:
    return (edit for mention, edit in _new_mentions(case) if mention.kind == "date")


def _new_mentions(case: ClaimCase) -> Iterator[tuple[Mention, Edit]]:
    for mention in case.b.mentions:
        first = mention.parts[0]
        is_spelt_out = not _DIGITS.search(case.b.text, first.start, first.end)
        is_count = is_spelt_out and first.kind == "quantity" and first.dimension in ("", "rank")
        is_inferred = first.bound and case.entailment > _ENTAILS  # "over 4,000" for 4,200
        if first.is_vague or is_inferred or (is_count and first.magnitude < _COUNTED_BY_THE_WRITER):
            continue
        if not all(_is_written(case, part) or _is_stated(part, case.library.quantities) for part in mention.parts):
            yield mention, Edit(b=_words_of(case.b, mention))


def _is_written(case: ClaimCase, part: Quantity) -> bool:
    """Letter for letter, whatever was made of it there; or as a number that the question brought up."""
    words = case.b.forms[(found := case.b.words_between(part.start, part.end)).start : found.stop]
    is_asked = not part.dimension and case.b.text[part.start : part.end] in case.question.forms
    return is_asked or "".join(words) in case.library or any(has_value(value) in case.library for value in part.values)


def _is_stated(part: Quantity, others: list[Quantity]) -> bool:
    return any(_agrees(part, other) for other in others)


def _agrees(ours: Quantity, theirs: Quantity) -> bool:
    if (ours.is_literal or theirs.is_literal) and ours.digits != theirs.digits:
        return False
    if not set(ours.values).isdisjoint(theirs.values):
        return True
    if bool(ours.dimension) != bool(theirs.dimension):  # the unit is left out
        return bool(ours.written) and ours.written == theirs.written
    if ours.kind != "quantity" or ours.dimension != theirs.dimension or not ours.magnitude:
        return False
    is_on_its_side = ours.bound * (theirs.magnitude - ours.magnitude) > 0
    slack = _ABOUT if ours.is_hedged or is_on_its_side else _ROUNDED * (ours.system != theirs.system)
    return math.isclose(ours.magnitude, theirs.magnitude, rel_tol=slack)


def new_name(case: ClaimCase) -> Iterator[Edit]:
    """Unless the entailment model knows it for another name of the same thing."""
    if case.entailment > _ENTAILS:
        return
    names = [(term, case.is_new(place, _ALIKE)) for place, term in enumerate(case.terms) if term.is_name]
    for _, run in groupby(enumerate(names), lambda item: item[1][0].word - item[0]):
        name = [item for _, item in run]
        if any(is_new and term.lemma not in case.question.parse.lemmas for term, is_new in name):
            yield Edit(b=range(name[0][0].word, name[-1][0].word + 1))


def denied_field(case: ClaimCase) -> Iterator[Edit]:
    """A record says no where the claim says yes, or the reverse."""
    for named in named_fields(case.b, case.library):
        if named.values == {is_denied(case.b, named.words[-1])}:
            yield Edit(b=named.words)


def empty_field(case: ClaimCase) -> Iterator[Edit]:
    return (Edit(b=named.words) for named in named_fields(case.b, case.library) if named.values == {None})


def other_polarity(case: ClaimCase) -> Iterator[Edit]:
    """The closest sentence says the same, but only one of the two negates it."""
    a, b = case.a, case.b
    if bool(a.negations) != bool(b.negations) and case.contradiction > 0 and not case.is_closest_a_field:
        negated, other = (a, b) if a.negations else (b, a)
        word = negated.negations[0]
        head = negated.parse.heads[word]
        is_shared = head >= 0 and negated.parse.lemmas[head] in other.parse.lemmas
        if is_shared and case.share(case.in_closest, b.negations) >= _SAME_STATEMENT:
            theirs = other.parse.lemmas.index(negated.parse.lemmas[head])
            spans = range(min(word, head), max(word, head) + 1), range(theirs, theirs + 1)
            yield Edit(*spans) if negated is a else Edit(*reversed(spans))


def swapped_roles(case: ClaimCase) -> Iterator[Edit]:
    """The same verb, with who does it and to whom exchanged."""
    a, b = case.a.parse, case.b.parse
    theirs = {tuple(a.lemmas[word] for word in words): words for words in participants(case.a)}
    for words in participants(case.b):
        doer, verb, target = (b.lemmas[word] for word in words)
        if (swapped := theirs.get((target, verb, doer))) and (doer, verb, target) not in theirs:
            yield Edit(range(min(swapped), max(swapped) + 1), range(min(words), max(words) + 1))


def opposite(case: ClaimCase) -> Iterator[Edit]:
    """The entailment model is sure of a contradiction, and the sentence is the claim but for a word or two."""
    if case.contradiction < _CONTRADICTS or case.is_closest_a_field:
        return
    lacking = {term.word for term in case.terms if term.spellings.isdisjoint([*case.a.parse.lemmas, *case.a.forms])}
    steps = SequenceMatcher(None, case.a.parse.lemmas, case.b.parse.lemmas, autojunk=False).get_opcodes()
    replaced = [Edit(range(i, k), range(j, m)) for step, i, k, j, m in steps if step == "replace"]
    edits = [edit for edit in replaced if lacking <= set(edit.b) and max(map(len, edit)) <= _FEW_WORDS]
    if len(edits) == 1 and len(lacking) < len(case.terms) and (lacking or len(replaced) == 1):
        yield from (edit for edit in edits if _says_otherwise(case, edit))


def _says_otherwise(case: ClaimCase, edit: Edit) -> bool:
    """Neither a pronoun nor another spelling does, and nor does a word that the sentence has elsewhere."""
    theirs, ours = (" ".join(text.forms[word] for word in words) for text, words in zip((case.a, case.b), edit))
    is_respelt = theirs[:3] == ours[:3] and SequenceMatcher(None, theirs, ours).ratio() > _RESPELT
    are_words = all(word[0].isalnum() for word in [*theirs.split(), *ours.split()])
    return are_words and not (is_respelt or theirs in case.a.language.claims.pronouns or ours in case.a.forms)


def contradiction(case: ClaimCase) -> Iterator[Edit]:
    if case.contradiction > _CONTRADICTS and case.share(case.in_evidence) >= _SAME_STATEMENT:
        yield Edit()


def not_entailed(case: ClaimCase) -> Iterator[Edit]:
    """A short claim can have all its words from the sources, and still say what they do not."""
    premise_words = sum(len(place.passage.reading.text.split()) for place in case.evidence)
    is_refuted = any(
        len(case.b.text.split()) <= claim and premise_words <= premise and case.entailment < odds
        for claim, premise, odds in _SHORT
    )
    if is_refuted and not case.library.has_dossier:
        yield Edit()


def own_experience(case: ClaimCase) -> Iterator[Edit]:
    """The writer speaks of itself, outside a quotation, and the sources do not bear that out."""
    own = [word for word, form in enumerate(case.b.forms) if form in case.b.language.claims.first_person]
    speaks = [word for word in own if case.b.parse.pos[word] == "PRON" and '"' not in case.b.forms[:word]]
    if speaks and case.entailment < 0:
        yield Edit(b=range(speaks[0], speaks[0] + 1))
