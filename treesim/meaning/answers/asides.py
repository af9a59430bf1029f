"""A name or phrase that an answer has, and does not give as the answer."""

from collections.abc import Sequence
from typing import NamedTuple

from treesim.meaning.overlap import news, share_found
from treesim.parsing.reading import Reading

_WITHIN_A_NAME = ("compound", "amod", "nummod", "flat", "det", "nmod:poss")
_NOUNS = ("NOUN", "PROPN")
_LONGEST_BARE_ANSWER = 5  # words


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
        return bool(self.spans) and all(map(self._is_one_guess, self.spans))

    def rival(self) -> Rival | None:
        """The name with which the first sentence that answers the question does so, if the reference is not that."""
        for root in self.answer.below[-1] if self.words else ():
            if (head := self._answering_word(root)) is not None:
                heads = [head, *(w for w in self.answer.below[head] if self.parse.relations[w] in ("conj", "appos"))]
                if any(word in self._name(head) for head in heads for word in self.words):
                    return None
                last = next(word for word in self.words if word + 1 not in self.words)
                return Rival(self._text(self._name(head)), self._text(range(self.words[0], last + 1)))
            if self._root_of(self.words[0]) == root:
                break
        return None

    def _root_of(self, word: int) -> int:
        while self.parse.heads[word] >= 0:
            word = self.parse.heads[word]
        return word

    def _text(self, words: range) -> str:
        return self.answer.text[self.parse.starts[words.start] : self.parse.ends[words[-1]]]

    def _name(self, word: int) -> range:
        """The noun phrase of a word, without what follows its head."""
        while self.parse.relations[word] in _WITHIN_A_NAME[:-1] and self.parse.heads[word] > word:
            word = self.parse.heads[word]
        first = word
        while earlier := [w for w in self.answer.below[first] if w < first and self.parse.relations[w] in _WITHIN_A_NAME]:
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
        return bool((has_other or is_listed) and self.cues.guesses.search(before))

    def _answering_word(self, root: int) -> int | None:
        """A bare name; or the side of the clause that is news, if the other repeats the question."""
        below, parse = self.answer.below[root], self.parse
        subject = next((word for word in below if parse.relations[word].startswith("nsubj")), None)
        if subject is None:
            sentence = "".join(self._around(range(root, root + 1))) + parse.words[root]
            is_bare = len(sentence.split()) <= _LONGEST_BARE_ANSWER and not self.cues.pleasantry.search(sentence)
            return root if is_bare and self._is_new_name(root) else None
        if self._is_new_name(subject) and self._repeats([root]):
            return subject
        is_copular = any(parse.relations[word] == "cop" for word in below)
        return root if is_copular and parse.pos[root] == "PROPN" and self._is_new_name(root) and self._repeats([subject]) else None

    def _is_new_name(self, word: int) -> bool:
        is_like_reference = self.parse.pos[word] == "PROPN" or not self.reference.text.istitle()
        return self.parse.pos[word] in _NOUNS and is_like_reference and not self._repeats([word])

    def _repeats(self, words: Sequence[int]) -> bool:
        return any(self.parse.lemmas[word] in self._asked or self.answer.forms[word] in self._asked for word in words)


def _degrees(text: Reading, words: range) -> set[str]:
    """The lemmas of its comparatives and superlatives."""
    return {text.parse.lemmas[word] for word in words if text.parse.tags[word] in ("JJR", "JJS", "RBR", "RBS")}
