"""What fails an answer, whatever else speaks for it."""

from collections.abc import Iterator

from treesim.languages.answers import Cue
from treesim.meaning.answers.final import Final
from treesim.meaning.attempt import Attempt
from treesim.meaning.comparison import Edit
from treesim.meaning.overlap import share_found
from treesim.meaning.rules.values import with_counted

_CLEAR_LEAD = 3.0  # log-odds


def declines(attempt: Attempt) -> Iterator[Edit]:
    if not attempt.said:
        yield attempt.whole


def other_polarity(attempt: Attempt) -> Iterator[Edit]:
    if {attempt.agrees, attempt.answered} == {True, False}:
        yield attempt.whole


def other_choice(attempt: Attempt) -> Iterator[Edit]:
    return _if_wrong(attempt, attempt.choice)


def other_result(attempt: Attempt) -> Iterator[Edit]:
    return _if_wrong(attempt, attempt.result)


def _if_wrong(attempt: Attempt, final: Final | None) -> Iterator[Edit]:
    if final and not final.is_right:
        yield Edit(attempt.whole.a, attempt.b.words_between(final.start, final.end))


def other_sign_or_unit(attempt: Attempt) -> Iterator[Edit]:
    """The reference's own digits, so it is no other source's figure: "-6" for "6", or "€50" for "$50"."""
    for x, y in attempt.mentions.rivals:
        digits = {mention.parts[0].written.lstrip("-") for mention in (x, y)}
        if x.kind == y.kind == "quantity" and len(digits) == 1 and all(digits):
            yield Edit(with_counted(attempt.a, x), with_counted(attempt.b, y))


def sets_aside(attempt: Attempt) -> Iterator[Edit]:
    if attempt.placement and attempt.placement.is_set_aside():
        yield Edit(attempt.whole.a, attempt.placement.spans[0])


def guesses(attempt: Attempt) -> Iterator[Edit]:
    if attempt.placement and attempt.placement.is_one_guess():
        yield Edit(attempt.whole.a, attempt.placement.spans[0])


def gives_rival(attempt: Attempt) -> Iterator[Edit]:
    """The parse finds another name in the answer's place, and the entailment model agrees."""
    if attempt.placement and attempt.rival_lead > _CLEAR_LEAD:
        yield Edit(attempt.whole.a, attempt.placement.spans[0])


def lacks_quantity(attempt: Attempt) -> Iterator[Edit]:
    """The reference gives a figure that neither the answer nor the question does."""
    if attempt.is_sentence and not attempt.is_settled_by_polarity:
        given = {value for quantity in attempt.question.quantities for value in quantity.values}
        for mention in attempt.mentions.lacking[0]:
            if any(given.isdisjoint(part.values) for part in mention.parts if not part.is_vague):
                yield Edit(attempt.a.words_between(mention.start, mention.end))


def concludes_otherwise(attempt: Attempt) -> Iterator[Edit]:
    """Worked answers mention the options and the steps that they reject."""
    wanted = attempt.key_words(attempt.a.text)
    if attempt.holding and attempt.concluded and not share_found(wanted, attempt.concluded, attempt.language):
        yield attempt.whole


def denies(attempt: Attempt) -> Iterator[Edit]:
    """ "Paris is not the capital" has the reference's words before its negation."""
    negations = attempt.language.negation_words - set(attempt.key_words(f"{attempt.question.text} {attempt.a.text}"))
    contrast = attempt.language.answers.cues.contrast
    is_negated = all(negations.intersection(attempt.key_words(_without(contrast, s, attempt))) for s in attempt.holding)
    if attempt.holding and is_negated and attempt.contradiction > 0:
        yield attempt.whole


def _without(contrast: Cue, sentence: str, attempt: Attempt) -> str:
    """In "X, not Y" the negation is Y's alone."""
    before = contrast.split(sentence)[0]
    wanted = attempt.key_words(attempt.a.text)
    return before if share_found(wanted, attempt.key_words(before), attempt.language) == 1 else sentence
