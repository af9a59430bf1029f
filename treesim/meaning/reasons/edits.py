"""A pair of texts cut into the spans in which their words differ."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from string import punctuation

from treesim.languages.language import Language
from treesim.languages.spelling import is_punctuation
from treesim.meaning.comparison import AlignedPair, Edit, Link
from treesim.parsing.reading import Reading

LONGEST = 8  # words in a span
_PHRASE_WORDS = 3
_DISTANT_WORDS = 3


def find_edits(pair: AlignedPair, explained: Sequence[Edit]) -> list[Edit]:
    """Words that only moved, equal quantities and what is `explained` already are in none.

    Edits of glue alone are given only if there is no other.
    """
    if pair.is_translation:
        return [] if explained else _of_translation(pair)  # these are too rough to add to a rule's finding
    forms_a, forms_b, links, gaps, language = pair.a.forms, pair.b.forms, pair.links, pair.gaps, pair.a.language
    # Where these stand is what they mean.
    bound_to_place = language.glue | language.negation_words | language.quantifiers
    open_a, open_b = {w for gap in gaps for w in gap.a}, {w for gap in gaps for w in gap.b}
    for link in links:
        if link.is_verbatim and link.a in open_a and link.b in open_b and forms_a[link.a] not in bound_to_place:
            in_place = any(link.a in gap.a and link.b in gap.b for gap in gaps)
            if not in_place:
                open_a.remove(link.a)
                open_b.remove(link.b)
    equal = [Edit(pair.a.words_between(*x[:2]), pair.b.words_between(*y[:2])) for x, y in pair.mentions.equal]
    for edit in [*equal, *explained]:
        open_a -= set(edit.a)
        open_b -= set(edit.b)
    edits = [
        edit
        for gap in gaps
        for part in _short(gap, links)
        for edit in _paired(part, _runs(part.a, open_a, forms_a), _runs(part.b, open_b, forms_b))
    ]
    scoped = [link for link in links if not (link.is_verbatim and forms_a[link.a] in language.glue)]
    edits = _rejoined(edits, scoped)
    telling = [edit for edit in edits if _says_something(edit, forms_a, forms_b, language)]
    return [_without_glue(edit, forms_a, forms_b, language) for edit in (telling if telling or explained else edits)]


def other_scopes(pair: AlignedPair) -> list[Edit]:
    """In texts with the same content words: a negation or quantifier that stands before another of them."""
    a, b = (_scopes(text) for text in (pair.a, pair.b))
    ours, theirs = (sorted(text.parse.lemmas[word] for word in text.content) for text in (pair.a, pair.b))
    if ours != theirs:
        return []
    both = [Edit(a[form], b[form]) for form in a if form in b]
    return [edit for edit in both if pair.a.parse.lemmas[edit.a[-1]] != pair.b.parse.lemmas[edit.b[-1]]]


def _scopes(text: Reading) -> dict[str, range]:
    """Each negation or quantifier that the text has once, as far as the next content word."""
    scoping, scopes = text.language.negation_words | text.language.quantifiers, {}
    for word, form in enumerate(text.forms):
        if form in scoping and text.forms.count(form) == 1:
            governed = next((other for other in text.content if word < other <= word + _PHRASE_WORDS), None)
            if governed is not None:
                scopes[form] = range(word, governed + 1)
    return scopes


def _of_translation(pair: AlignedPair) -> list[Edit]:
    """A negation that only one text has, and the words that the judge blames or else that are least alike."""
    blamed = Edit(*map(_most_at_fault, (pair.a, pair.b), pair.opinion.faults))
    edits = [blamed] if all(blamed) else _least_alike(pair)
    ours, theirs = pair.a.negations, pair.b.negations
    if bool(ours) != bool(theirs) and pair.a.language.has_grammar and pair.b.language.has_grammar:
        negation = Edit(a=_word(ours[0])) if ours else Edit(b=_word(theirs[0]))
        return [negation, *(edit for edit in edits if not edit.overlaps(negation))]
    return edits


def _most_at_fault(text: Reading, faults: Mapping[str, float]) -> range:
    """Empty if the judge blames no word, or a run without spaces that holds several."""
    worst = max(faults, key=faults.__getitem__, default="")
    bare = worst.strip(punctuation)
    if faults.get(worst, 0) <= 0 or bare not in text.parse.words:
        return range(0)
    return _word(text.parse.words.index(bare))


def _least_alike(pair: AlignedPair) -> list[Edit]:
    partner, (new_a, new_b) = pair.aligned[0].partner, pair.novelty
    distant_a, distant_b = (sorted(new, key=new.__getitem__, reverse=True)[:_DISTANT_WORDS] for new in (new_a, new_b))
    edits = [Edit(_word(x), _word(partner[x]) if x in partner else range(0)) for x in distant_a]
    return edits + [Edit(b=_word(y)) for y in distant_b if y not in partner.values()]


def _word(word: int) -> range:
    return range(word, word + 1)


def _short(gap: Edit, links: Sequence[Link]) -> Iterator[Edit]:
    """A gap that replaces many words is cut at aligned words, or else in the middle."""
    if max(len(gap.a), len(gap.b)) <= LONGEST or not (gap.a and gap.b):
        yield gap
        return
    inner = [link for link in links if link.a in gap.a[1:] and link.b in gap.b[1:]]
    middle = Link(gap.a.start + len(gap.a) // 2, gap.b.start + len(gap.b) // 2, False)
    cut = min(inner, key=lambda link: abs(link.a - middle.a) + abs(link.b - middle.b), default=middle)
    yield from _short(Edit(range(gap.a.start, cut.a), range(gap.b.start, cut.b)), links)
    yield from _short(Edit(range(cut.a, gap.a.stop), range(cut.b, gap.b.stop)), links)


def _runs(words: range, still_open: set[int], forms: Sequence[str]) -> list[range]:
    """Without punctuation at their ends."""
    runs = (
        [w for w in run if not is_punctuation(forms[w])]
        for is_open, run in groupby(words, still_open.__contains__)
        if is_open
    )
    return [range(run[0], run[-1] + 1) for run in runs if run]


def _paired(gap: Edit, runs_a: list[range], runs_b: list[range]) -> Iterator[Edit]:
    for index in range(max(len(runs_a), len(runs_b))):
        yield Edit(
            runs_a[index] if index < len(runs_a) else range(gap.a.stop, gap.a.stop),
            runs_b[index] if index < len(runs_b) else range(gap.b.stop, gap.b.stop),
        )


def _rejoined(edits: list[Edit], links: Sequence[Link]) -> list[Edit]:
    """Words that were dropped in one place, and align with words added in another, are one edit."""
    dropped, added = [edit for edit in edits if not edit.b], [edit for edit in edits if not edit.a]
    joined = [edit for edit in edits if edit.a and edit.b]
    for edit in dropped:
        partners = {link.b for link in links if link.a in edit.a}
        other = next((addition for addition in added if not partners.isdisjoint(addition.b)), None)
        if other is not None:
            added.remove(other)
        joined.append(edit if other is None else Edit(edit.a, other.b))
    return joined + added


def _says_something(edit: Edit, forms_a: Sequence[str], forms_b: Sequence[str], language: Language) -> bool:
    x, y = {forms_a[w] for w in edit.a}, {forms_b[w] for w in edit.b}
    changes_tense = bool(x & language.forms_of_be and y & language.forms_of_be) and x != y
    return changes_tense or any(form not in language.glue and not is_punctuation(form) for form in x | y)


def _without_glue(edit: Edit, forms_a: Sequence[str], forms_b: Sequence[str], language: Language) -> Edit:
    """A phrase that "became the" was left out."""

    def kept(words: range, forms: Sequence[str], other: range) -> range:
        is_glue = len(other) > _PHRASE_WORDS >= len(words) and all(forms[word] in language.glue for word in words)
        return range(words.start, words.start) if is_glue else words

    return Edit(kept(edit.a, forms_a, edit.b), kept(edit.b, forms_b, edit.a))
