"""An answer set against one reference: what it says, and what to ask the entailment model.

A reference that is a name or a phrase is looked for in the answer, and the entailment model weighs in. One that is a
sentence is left to the entailment model, since a wrong answer may have all of its words but one.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from treesim.kernels.leaves import Floats
from treesim.meaning.answers.asides import Placement
from treesim.meaning.answers.choices import chosen
from treesim.meaning.answers.final import Final
from treesim.meaning.answers.results import arrived_at
from treesim.meaning.comparison import Comparison
from treesim.meaning.entailment import TextPair
from treesim.meaning.mentions import Matched, match_mentions, spelt_like
from treesim.meaning.overlap import share_found
from treesim.meaning.unread import unknown_words, unlike_accents
from treesim.parsing.parse import Parse
from treesim.parsing.reading import Mention, Reading

SENTENCE_WORDS = 4
_PASSAGES_TRIED, _SHORT_ANSWER_WORDS, _READ_WHOLE_CHARACTERS = 3, 12, 300
_ABOUT_THE_SAME_THING = 0.6  # the share of a claim's words in a sentence that can contradict it
_SURE = 4.0  # log-odds


def is_sentence(parse: Parse) -> bool:
    """Titles can have a subject too, but they are capitalised."""
    roots = [word for word, head in enumerate(parse.heads) if head < 0]
    has_subject = any(
        head in roots and relation.startswith(("nsubj", "expl")) for head, relation in zip(parse.heads, parse.relations)
    )
    is_command = bool(roots) and parse.pos[roots[0]] == "VERB" and parse.text.endswith(".")
    return (
        (has_subject or is_command)
        and sum(word.islower() for word in parse.words) >= 2
        and not parse.text.isupper()
        and (parse.text.endswith((".", "!")) or len(parse.words) > SENTENCE_WORDS + 1)
    )


def _has_words(text: str) -> bool:
    return bool(text.strip())


class Attempt(Comparison):
    """`a` is the reference and `b` the answer."""

    def __init__(self, reference: Reading, answer: Reading, question: Reading) -> None:
        super().__init__(reference, answer)
        self.question, self.language = question, reference.language
        wording = self.language.answers
        self.key_words = wording.key_words
        self.wants_refusal = wording.is_refusal(reference.text)
        self.said = [said for said in self._without_refusals(spelt_like(answer, reference)) if _has_words(said)]
        self.said = [" ".join(said.split()) for said in self.said]
        self.choice, self.result = self._letter_or_figure()
        self.final = self.choice or self.result
        # Whether the reference says yes or no, and whether the answer does.
        self.agrees, self._rest = wording.polarity(reference.text)
        polarities = [wording.last_polarity(answer.text), *(yes for yes, _ in map(wording.polarity, self.said[:2]))]
        self.answered = next((yes for yes in polarities if yes is not None), None)
        self.is_sentence = self.agrees is not None or is_sentence(reference.parse)
        self.is_settled_by_polarity = (
            self.agrees is not None and self.agrees == self.answered and not wording.has_condition(self._rest)
        )
        self.concluded = self.key_words(wording.conclusion(self.said, reference.text))
        # The sentences that have all of a reference that is a phrase.
        self.holding = [] if self.is_sentence else [s for s in self.said if self._share(reference.text, s) == 1]
        # For each claim of the reference, the passages that may entail it; and those that may contradict one.
        self._supports, self._objections = self._of_sentence() if self.is_sentence else self._of_phrase()
        self.entailment, self.contradiction = _SURE, -_SURE
        self.placement = Placement(reference, answer, question) if self.holding and not self.final else None
        self._contest = self._against_rival()
        self.rival_lead = -math.inf  # by how much the answer bears out a rival more than the reference, in log-odds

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

    @property
    def is_exactly_right(self) -> bool:
        """Then no model is needed."""
        declines_too = self.wants_refusal and not any(
            _has_words(self.language.answers.without_refusals(said, True)) for said in self.said
        )
        return self.final.is_right if self.final else declines_too and bool(self.said)

    @property
    def queries(self) -> list[TextPair]:
        asked = (*self._supports, self._objections, self._contest)
        return [] if self.is_exactly_right else [pair for pairs in asked for pair in pairs]

    def hear(self, odds: Mapping[TextPair, Floats]) -> None:
        """Take the entailment model's replies to `queries`."""
        if self.is_exactly_right:
            return
        if self._contest:
            rival, mentioned = (odds[pair] for pair in self._contest)
            if mentioned[0] < 0:
                self.rival_lead = (rival[0] - rival[1]) - (mentioned[0] - mentioned[1])
        self.entailment = min((max(odds[pair][0] for pair in pairs) for pairs in self._supports), default=_SURE)
        self.contradiction = max((odds[pair][1] for pair in self._objections), default=-_SURE)

    def _without_refusals(self, text: str) -> list[str]:
        """Its sentences, each with the spaces before it. Where the reference declines too, nothing is left out."""
        wording, ends = self.language.answers, [end for _, end in self.language.sentence_spans(text)]
        sentences = [text[start:end] for start, end in pairwise([0, *ends])]
        if self.wants_refusal:
            return sentences
        is_about_silence = self.a.has_negation_word or wording.without_refusals(self.a.text, True) != self.a.text
        return [wording.without_refusals(s.lstrip(), not is_about_silence).rjust(len(s)) for s in sentences]

    def _letter_or_figure(self) -> tuple[Final | None, Final | None]:
        said = "".join(self._without_refusals(self.b.text))
        if choice := chosen(self.a.text, said, self.question.text, self.language):
            return choice, None
        if any(unknown_words(self.a, self.b, may_omit=True)) or any(unlike_accents(self.a, self.b)):
            return None, None  # the figure alone does not settle it
        return None, arrived_at(self.a, self.b, said, self.question, self.mentions.counterparts[1])

    def _against_rival(self) -> list[TextPair]:
        rival = self.placement.rival() if self.placement else None
        return [(self._supports[0][0][0], self._asked + name) for name in rival or ()]

    @property
    def _asked(self) -> str:
        return f"{self.question.text.rstrip('?')}? " if self.question.text else self.language.answers.answer_lead

    def _share(self, claim: str, sentence: str) -> float:
        return share_found(self.key_words(claim), self.key_words(sentence), self.language)

    def _closest(self, said: Sequence[str], claim: str) -> list[str]:
        return sorted(said, key=lambda sentence: -self._share(claim, sentence))

    def _of_phrase(self) -> tuple[list[list[TextPair]], list[TextPair]]:
        is_long = sum(map(len, self.said)) > _READ_WHOLE_CHARACTERS
        passage = " ".join(self._closest(self.said, self.a.text)[:2] if is_long else self.said)
        pair = (self._asked + passage, self._asked + self.a.text)
        return [[pair]], [pair]

    def _of_sentence(self) -> tuple[list[list[TextPair]], list[TextPair]]:
        claims = self.language.sentences(self._rest) or [self._statement(bool(self.agrees)) or self.a.text]
        said = [rest for _, rest in map(self.language.answers.polarity, self.said) if rest]
        objections = [(s, claim) for claim in claims for s in said if self._share(claim, s) >= _ABOUT_THE_SAME_THING]
        if self.is_settled_by_polarity:
            return [], objections
        if self.answered is not None and (statement := self._statement(self.answered)):
            said.insert(0, statement)
        return [[(passage, claim) for passage in self._passages(said, claim)] for claim in claims], objections

    def _passages(self, said: Sequence[str], claim: str) -> list[str]:
        """The whole answer, its likeliest sentences, and for a short answer the question that it completes."""
        whole, question = " ".join(said), self.question.text
        completed = [f"{question} {whole}"] if question and whole.count(" ") < _SHORT_ANSWER_WORDS else []
        return list(dict.fromkeys([whole, *self._closest(said, claim)[:_PASSAGES_TRIED], *completed]))

    def _statement(self, is_true: bool) -> str:
        """What a yes or a no to the question says."""
        parse, below = self.question.parse, self.question.below
        subjects = (word for word, relation in enumerate(parse.relations) if relation.startswith(("nsubj", "expl")))
        last = next(subjects, -1)
        while last >= 0 and below[last] and below[last][-1] > last:
            last = below[last][-1]
        return self.language.answers.as_statement(parse.words, last + 1, is_true)
