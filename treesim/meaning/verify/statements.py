"""An answer as statements, and each as the judge is asked about it, in training and in use."""

import re
from collections.abc import Collection, Sequence
from itertools import filterfalse
from typing import NamedTuple

from treesim.common.words import word_count
from treesim.datasets.transcripts import Turn
from treesim.documents.passages import PROSE, VALUE, Passage
from treesim.documents.strings import read_passages
from treesim.judge.parts import TextPair
from treesim.languages.language import Language
from treesim.languages.spelling import tidy
from treesim.meaning.verify.citations import without_citations
from treesim.meaning.verify.library import Found, Library, size_of, terms_of

_ROOM, _ROOM_PER_BYTE, _MOST_ROOM = 260, 2.4, 850  # bytes of evidence
_WIDE_ROOM = 1500  # for a second look
_ROOM_FOR_THE_USER = 260
_LONGEST_REPLY = 4  # words; "Yes." or "Mary Shelley" says nothing without its question
_LEADING_FROM = 0.7  # the share of a statement's words that a question has if it puts them into the answer's mouth
_CONTEXTS_KEPT = 3
_QUESTION_END = re.compile(r"[?？؟]\W*$")
_SPACE_BEFORE_A_STOP = re.compile(r" (?=[.,;:!?](?: |$))")  # where a citation stood
NO_CONTEXT = "-"


class Statement(NamedTuple):
    passage: Passage  # of the answer
    context: tuple[str, ...]  # what it needs to stand alone
    topic: str  # what was said just before it

    @property
    def text(self) -> str:
        return " ".join(
            [*(part if _QUESTION_END.search(part) else f"{part}:" for part in self.context), self.passage.text]
        )

    @property
    def for_claims(self) -> TextPair:
        """For the task `claims`."""
        own = self.passage.context[-1:] if self.passage.context else self.context
        return " ".join(own) or NO_CONTEXT, self.passage.text


def statements_of(answer: str, turns: Sequence[Turn], library: Library) -> list[Statement]:
    """`turns` led up to the answer, and the last is its question."""
    if "".join(filter(str.isalnum, answer)).lower() == "na":  # what tables write for a missing value
        return []
    language = library.language
    question = tidy(turns[-1].text) if turns else ""
    names = next(filter(None, (library.names_in(turn.text) for turn in reversed(turns))), [])
    statements, before = list[Statement](), ""
    for passage in read_passages(without_citations(answer), language):
        passage = passage._replace(text=_SPACE_BEFORE_A_STOP.sub("", passage.text))
        context = passage.context[-_CONTEXTS_KEPT:]
        is_reply = not statements and not context and passage.kind == PROSE
        if question and is_reply and word_count(passage.text) <= _LONGEST_REPLY:
            context = (language.sentences(question)[-1][-_ROOM_FOR_THE_USER:],)
        elif named := library.names_in(f"and {passage.in_context}"):
            names = named
        elif len(names) == 1 and passage.kind != VALUE:
            context = (names[0], *context)
        statements.append(Statement(passage, context, f"{before} {question[-_ROOM_FOR_THE_USER:]}"))
        before = passage.text
    return statements


def evidence_for(statement: Statement, library: Library, among: Collection[int] | None = None) -> Found:
    room = min(_ROOM + _ROOM_PER_BYTE * size_of(statement.text), _MOST_ROOM)
    return library.find(statement.text, statement.topic, round(room), among)


def widened(found: Found, statement: Statement, library: Library) -> Found:
    """With more to read, as a statement needs that sums up several passages or has few of their words."""
    more = library.find(statement.text, statement.topic, _WIDE_ROOM, is_thorough=True)
    return found._replace(read=sorted({*found.read, *more.read}))


def for_support(statement: Statement, found: Found, turns: Sequence[Turn], library: Library) -> TextPair:
    """For the task `supported`. The user's own words follow the evidence, and the assistant's never do."""
    said = " ".join(users_words(statement, turns, library.language))
    premise = library.premise(found.read)
    return f"{premise} | User: {said}" if said and premise else premise, statement.text


def without_premises(statement: Statement, turns: Sequence[Turn], language: Language) -> list[Turn]:
    """Without the user's sentences that the statement only repeats, unless they are about the user."""
    stems = {language.stem(term) for term in terms_of(statement.text) if term not in language.stop_words}

    def is_premise(sentence: str) -> bool:
        terms = terms_of(sentence)
        is_repeated = len(stems.intersection(map(language.stem, terms))) >= _LEADING_FROM * max(len(stems), 1)
        return is_repeated and bool(language.first_person) and language.first_person.isdisjoint(terms)

    return [
        turn._replace(text=" ".join(filterfalse(is_premise, language.sentences(tidy(turn.text))))) for turn in turns
    ]


def users_words(statement: Statement, turns: Sequence[Turn], language: Language) -> list[str]:
    """The sentences that have most of the statement, and then the latest; but no leading question."""
    terms = set(terms_of(statement.text)) - language.stop_words
    sentences = [sentence for turn in turns if turn.is_users for sentence in language.sentences(tidy(turn.text))]
    shares = [len(terms.intersection(terms_of(sentence))) / max(len(terms), 1) for sentence in sentences]
    chosen, room = [], _ROOM_FOR_THE_USER
    for place in sorted(range(len(sentences)), key=lambda place: (-shares[place], -place)):
        is_leading = shares[place] >= _LEADING_FROM and _QUESTION_END.search(sentences[place])
        if not is_leading and size_of(sentences[place]) <= room:
            chosen.append(place)
            room -= size_of(sentences[place])
    return [sentences[place] for place in sorted(chosen)]
