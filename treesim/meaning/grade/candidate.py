"""An answer beside one of its references: what exact checks find in it, and what is left to ask the judge."""

from collections.abc import Iterator
from functools import cached_property

from treesim.common.words import WORD
from treesim.judge.parts import TextPair
from treesim.languages.answer_cues import NO_CUES
from treesim.meaning.checks.unseen_words import unknown_words, unlike_accents
from treesim.meaning.checks.values import with_counted
from treesim.meaning.comparison import Comparison, Edit
from treesim.meaning.grade.choices import chosen, option_in_words
from treesim.meaning.grade.figures import Final
from treesim.meaning.grade.final_figure import arrived_at
from treesim.meaning.grade.overlap import beyond_question, share_stated
from treesim.meaning.grade.prompt import judged_pairs
from treesim.meaning.mentions import Matched, match_mentions, spelt_like
from treesim.parsing.reading import Mention, Reading

_LONGEST_SYMBOL = 2  # letters
_MOST_OVERLAP_ODDS = 1.0  # chosen on the tuning sets; with more, mentions begin to pass and rewordings to fail


class Candidate(Comparison):
    """`a` is the reference and `b` the answer."""

    def __init__(self, reference: Reading, answer: Reading, question: Reading) -> None:
        super().__init__(reference, answer)
        self.question, self.cues = question, answer.language.answer_cues
        self.choice = chosen(reference.text, answer.text, question.text, self.cues)
        self.result = None if self.choice else self._result()
        self.final = self.choice or self.result
        self.known_odds = 0.0  # the judge's log-odds for the reference without any answer, if they are above 0

    def _result(self) -> Final | None:
        if any(unknown_words(self.a, self.b, may_omit=True)) or any(unlike_accents(self.a, self.b)):
            return None  # the figure alone does not settle it
        return arrived_at(self.a, self.b, self.question, self.mentions.counterparts[1])

    @cached_property
    def mentions(self) -> Matched:
        """A figure that only repeats the question is no rival, and one that the reference brackets needs none."""
        matched = match_mentions(self.a, self.b)
        given = {value for quantity in self.question.quantities for value in quantity.values}

        def is_given(mention: Mention) -> bool:
            return not any(given.isdisjoint(part.values) for part in mention.parts)

        def is_bracketed(mention: Mention) -> bool:
            return self.a.text.rfind("(", 1, mention.start) > self.a.text.rfind(")", 0, mention.start)

        rivals = [(x, y) for x, y in matched.rivals if not is_bracketed(x) and (is_given(x) or not is_given(y))]
        return matched._replace(rivals=rivals)

    @cached_property
    def is_exactly_right(self) -> bool:
        """Beside a refusal, or among words that only the judge can read, the right letter or figure is not enough."""
        if self.a.text.rstrip(".").lower() == self.b.text.rstrip(".").lower():
            return True
        if not (self.final and self.final.is_right):
            return False
        around = self.b.text[: self.final.start] + self.b.text[self.final.end :]
        has_unread_words = self.cues is NO_CUES and sum(map(str.isalpha, around)) > 1
        return not (has_unread_words or self.declines_at(self.final.start))

    def declines_at(self, place: int) -> bool:
        """Whether the answer's sentence at that character has a refusal."""
        spans = self.b.language.sentence_spans(self.b.text)
        return any(self.cues.refusal.search(self.b.text, start, end) for start, end in spans if start <= place < end)

    @cached_property
    def spelt_alike(self) -> TextPair:
        """The reference and the answer for the judge, which cannot convert units or work out formulas."""
        reference, answer = self.a.text, spelt_like(self.b, self.a)
        if self.result and self.result.is_right:
            answer = self.b.text[: self.result.start] + reference + self.b.text[self.result.end :]
        return _cased_like(option_in_words(reference, answer, self.question.text, self.cues), answer), answer

    @cached_property
    def pairs(self) -> list[TextPair]:
        if self.is_exactly_right or not self.b.text:
            return []
        return judged_pairs(self.question.text, *self.spelt_alike, self.b.language)

    @property
    def shares_few_words(self) -> bool:
        """Not so a short answer that is a part of its reference, such as "No."."""
        reference, answer = self.spelt_alike
        wanted = beyond_question(reference, self.question.text)
        return self.overlap_odds <= 0 and share_stated(answer, wanted, self.b.language) < 1

    @property
    def unanswered_pair(self) -> TextPair:
        return judged_pairs(self.question.text, self.spelt_alike[0], "", self.b.language)[0]

    @cached_property
    def overlap_odds(self) -> float:
        """Added to the judge's log-odds, since it confuses names that it does not know."""
        if self.is_translation:
            return 0.0
        reference, answer = self.spelt_alike
        share = share_stated(beyond_question(reference, self.question.text), answer, self.b.language)
        return _MOST_OVERLAP_ODDS * (2 * share - 1)


def _cased_like(reference: str, answer: str) -> str:
    """To the judge "BAKU" and "Baku" are different tokens. In a short word, such as "mW", the case may count."""
    written = set(WORD.findall(answer))
    spellings = {word.lower(): word for word in sorted(written) if len(word) > _LONGEST_SYMBOL}
    return WORD.sub(lambda word: word[0] if word[0] in written else spellings.get(word[0].lower(), word[0]), reference)


def other_choice(candidate: Candidate) -> Iterator[Edit]:
    return _if_wrong(candidate, candidate.choice)


def other_result(candidate: Candidate) -> Iterator[Edit]:
    return _if_wrong(candidate, candidate.result)


def _if_wrong(candidate: Candidate, final: Final | None) -> Iterator[Edit]:
    if final and not final.is_right:
        yield Edit(candidate.whole.a, candidate.b.words_between(final.start, final.end))


def other_sign_or_unit(candidate: Candidate) -> Iterator[Edit]:
    """The reference's own digits, so it is no other source's figure: "-6" for "6", or "€50" for "$50"."""
    for x, y in candidate.mentions.rivals:
        digits = {mention.parts[0].written.lstrip("-") for mention in (x, y)}
        if x.kind == y.kind == "quantity" and len(digits) == 1 and all(digits):
            yield Edit(with_counted(candidate.a, x), with_counted(candidate.b, y))
