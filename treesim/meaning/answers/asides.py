"""A name or phrase that an answer has, and does not give as the answer."""

from collections.abc import Sequence
from typing import NamedTuple

from treesim.meaning.overlap import news, share_found
from treesim.parsing.reading import Reading

_WITHIN_A_NAME = ("compound", "amod", "nummod", "flat", "det", "nmod:poss")
_NOUNS = ("NOUN", "PROPN")
_LONGEST_BARE_ANSWER = 5  # words
_MOST_OF_THE_QUESTION = 0.6


class Rival(NamedTuple):
    """What the answer gives in the reference's place, and the reference as the answer spells it."""

    given: str
    mentioned: str


class Placement:
    """Where the reference's words stand in an answer that has them all."""

    def __init__(self, reference: Reading, answer: Reading, question: Reading) -> None:
        self.reference, self.answer, self.question, self.parse = reference, answer, question, answer.parse
        language = answer.language
        self.cues, key_words = language.answers.cues, language.answers.key_words
        wanted = news(reference.text, question.text, language)
        self.words = [w for w, form in enumerate(answer.forms) if share_found(key_words(form)[:1], wanted, language)]
        self.spans = [self._name(word) for word in self.words if word - 1 not in self.words]
        self._sentences = language.sentence_spans(answer.text)
        self._asked = {*question.parse.lemmas, *question.forms} - language.stop_words

    def is_set_aside(self) -> bool:
        """Wherever it stands, it is doubted, asked about, or what something else is compared with."""
        return bool(self.spans) and all(map(self._is_set_aside, self.spans))

    def is_one_guess(self) -> bool:
        """Wherever it stands, it is one of several: "either Bern or Basel"."""
        allows_either = self.cues.alternative.search(self.reference.text)
        return bool(self.spans) and not allows_either and all(map(self._is_one_guess, self.spans))

    def rival(self) -> Rival | None:
        """The first other name that stands where the answer belongs, if the reference nowhere does."""
        if not self.words or any(self.cues.alias.search(self._around(span)[0]) for span in self.spans):
            return None
        given = [head for head in map(self._answering_word, self._main_clauses()) if head is not None]
        if given and not self._under(given[0], "nsubj", "nsubj:pass") and self._is_bare_answer(given[0]):
            given = given[:1]  # what follows a bare answer is comment on it
        if not given or any(word in name for head in given for name in self._with_others(head) for word in self.words):
            return None
        last = next(word for word in self.words if word + 1 not in self.words)
        return Rival(self._text(self._name(given[0])), self._text(range(self.words[0], last + 1)))

    def _main_clauses(self) -> list[int]:
        roots = self.answer.below[-1]
        joined = [word for root in roots for word in self._under(root, "conj", "parataxis", "ccomp")]
        return sorted([*roots, *(word for word in joined if self._under(word, "nsubj", "nsubj:pass"))])

    def _under(self, head: int, *relations: str) -> list[int]:
        return [word for word in self.answer.below[head] if self.parse.relations[word] in relations]

    def _with_others(self, head: int) -> list[range]:
        """A name, those that are listed with it, and where they are: "Lintong in Xi'an"."""
        places = [word for word in self._under(head, "nmod") if self.parse.pos[word] == "PROPN"]
        others = [*self._under(head, "conj", "appos"), *places]
        return [self._name(head), *(name for other in others for name in self._with_others(other))]

    def _text(self, words: range) -> str:
        return self.answer.text[self.parse.starts[words.start] : self.parse.ends[words[-1]]]

    def _name(self, word: int) -> range:
        """The noun phrase of a word, without what follows its head."""
        while self.parse.relations[word] in _WITHIN_A_NAME[:-1] and self.parse.heads[word] > word:
            word = self.parse.heads[word]
        first = word
        while earlier := [
            w for w in self.answer.below[first] if w < first and self.parse.relations[w] in _WITHIN_A_NAME
        ]:
            first = earlier[0]
        return range(first, word + 1)

    def _around(self, words: range) -> tuple[str, str]:
        start, end = self.parse.starts[words.start], self.parse.ends[words[-1]]
        opening = max(first for first, _ in self._sentences if first <= start)
        closing = min(last for _, last in self._sentences if last >= end)
        return self.answer.text[opening:start], self.answer.text[end:closing]

    def _is_set_aside(self, words: range) -> bool:
        before, after = self._around(words)
        if after.endswith("?") and len(self._sentences) > 1 and self.cues.polar_question.match(before):
            return True
        if compared := self.cues.compared_with.search(before):
            return not self._is_asked(compared[0]) and not self._is_turned_round(words, before)
        doubt = self.cues.doubts_next.search(before) or self.cues.doubts_last.match(after)
        is_hearsay = self.cues.others_believe.search(before) and self.cues.but.match(after)
        return bool(doubt or is_hearsay) and not self.cues.about_beliefs.search(self.question.text)

    def _is_asked(self, cue: str) -> bool:
        return cue.split()[0].lower() in self.question.forms

    def _is_turned_round(self, words: range, before: str) -> bool:
        """To "Which is longer?", both "nothing is longer than X" and "Y is shorter than X" say X."""
        language = self.answer.language
        if not language.negation_words.isdisjoint(before.lower().split()) or self.parse.pos[words[-1]] == "NUM":
            return True
        said = _degrees(self.answer, range(max(0, words.start - 5), words.start))
        asked = _degrees(self.question, range(len(self.question.forms)))
        is_offered = share_found(language.answers.key_words(self.reference.text), self.question.forms, language) == 1
        return is_offered and bool(said and asked) and said.isdisjoint(asked)

    def _is_one_guess(self, words: range) -> bool:
        before, after = self._around(words)
        has_other = self.cues.alternative.match(after) or any(
            match.end() == len(before) for match in self.cues.alternative.finditer(before)
        )
        is_listed = after.startswith(",") and self.cues.alternative.search(after[:40])
        is_just_two = len(self.answer.forms) <= 2 * len(words) + 2 and "," not in self.answer.forms
        is_bare = is_just_two and self.parse.pos[words[-1]] == "PROPN"
        return bool((has_other or is_listed) and (is_bare or self.cues.guesses.search(before)))

    def _answering_word(self, clause: int) -> int | None:
        """A bare name; or the part of a clause that is news, if the rest repeats the question."""
        subjects = self._under(clause, "nsubj", "nsubj:pass")
        if not subjects:
            return clause if self._is_bare_answer(clause) else None
        if self._repeats([clause]):
            return next(filter(self._is_new_name, [*subjects, *self._under(clause, "obl:agent")]), None)
        if not self._under(clause, "cop") or not self._is_new_name(clause):
            return None
        subject = self.parse.words[subjects[0]]
        is_name = self.parse.pos[clause] == "PROPN" and not self._under(clause, "case")
        is_asked_for = self._repeats(subjects) or self.cues.stand_in.fullmatch(subject)
        before, _ = self._around(range(clause, clause + 1))
        return clause if (is_name and is_asked_for) or self.cues.final_answer.search(before) else None

    def _is_bare_answer(self, root: int) -> bool:
        """As in "Gallium.", where the sentences with the reference then leave the question behind."""
        sentence = self.parse.words[root].join(self._around(range(root, root + 1)))
        if root != self.answer.below[-1][0] or len(sentence.split()) > _LONGEST_BARE_ANSWER:
            return False
        if any(word in name for name in self._with_others(root) for word in self.words):
            return True
        # A name that stands alone is often tagged as a common noun.
        is_lone_noun = " " not in sentence and self.parse.pos[root] in _NOUNS and not self._repeats([root])
        is_name = (is_lone_noun or self._is_new_name(root)) and not self.cues.pleasantry.search(sentence)
        return is_name and not any(map(self._goes_on_answering, self.spans))

    def _goes_on_answering(self, words: range) -> bool:
        """A sentence whose subject is the reference has to repeat the question. Any other need only touch on it."""
        key_words = self.answer.language.answers.key_words
        said = key_words(" ".join(self._around(words)))
        if self.parse.relations[words[-1]].startswith("nsubj"):
            return share_found(key_words(self.question.text), said, self.answer.language) > _MOST_OF_THE_QUESTION
        return not self._asked.isdisjoint(said)

    def _is_new_name(self, word: int) -> bool:
        is_like_reference = self.parse.pos[word] == "PROPN" or not self.reference.text.istitle()
        return self.parse.pos[word] in _NOUNS and is_like_reference and not self._repeats([word])

    def _repeats(self, words: Sequence[int]) -> bool:
        return any(self.parse.lemmas[word] in self._asked or self.answer.forms[word] in self._asked for word in words)


def _degrees(text: Reading, words: range) -> set[str]:
    """The lemmas of its comparatives and superlatives."""
    return {text.parse.lemmas[word] for word in words if text.parse.tags[word] in ("JJR", "JJS", "RBR", "RBS")}
