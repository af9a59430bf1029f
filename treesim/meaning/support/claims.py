"""An answer as claims, each worded so that it stands alone."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from treesim.languages.language import Language
from treesim.languages.spelling import Respelt, Span, rewritten, tidy
from treesim.meaning.support.clauses import (
    Clause,
    bare_phrase,
    has_clause,
    is_full_clause,
    phrase,
    split_clauses,
    subject_of,
)
from treesim.meaning.support.sentences import HOURS, padded_hours, split_lines
from treesim.meaning.support.tracing import extent, joined, part, stripped, supplied, traced_through
from treesim.parsing.reading import Reading

Read = Callable[[list[str]], list[Reading]]
_EMPHASISED = re.compile(r"(\*\*|__)[^*_.]+\1")
_ITEM_TITLE = re.compile(r"(?:[^\W\d]+[ '/&-]{0,3}){1,5}: (?=\S+ \S+ \S+ \S)")
_BELOW_A_HEADER = re.compile(r"[^\S\n]*\n[| :]*-{3}[-| :]*$", re.MULTILINE)  # of a Markdown table
_CELLS = ((re.compile(r"^\| ?| ?\|$"), lambda bar: ""), (re.compile(r" ?\| ?"), lambda bar: ", "))
_PHRASE_WORDS = 14  # anything longer says enough by itself


class Statement(NamedTuple):
    span: Span  # of the claim in the answer
    traced: Respelt  # the claim with what it needs to stand alone


class _Said(NamedTuple):
    traced: Respelt
    is_item: bool
    is_heading: bool
    title: Respelt  # as in "Price: it costs $5."
    is_first: bool = False


def find_claims(
    answers: Sequence[str], questions: Sequence[str], language: Language, read: Read
) -> list[list[Statement]]:
    sentences = [
        [said._replace(is_first=not place) for place, said in enumerate(_sentences(answer, language))]
        for answer in answers
    ]
    texts = list(dict.fromkeys([*map(tidy, questions), *(said.traced.text for each in sentences for said in each)]))
    readings = dict(zip(texts, read(texts)))
    return [list(_statements(each, readings[tidy(question)], readings)) for each, question in zip(sentences, questions)]


def _sentences(answer: str, language: Language) -> Iterator[_Said]:
    """Without asides, and without those that claim nothing."""
    wording, is_item = language.claims, False
    for start, end, bullet in split_lines(answer, language):
        if answer[start] == "|" and _BELOW_A_HEADER.match(answer, end):
            continue
        written = Respelt(answer[start:end], [(place, place + 1) for place in range(start, end)])
        spelt = traced_through(language.respell_with_origins(written.text), written)
        said = stripped(rewritten(spelt, [*wording.asides, *_CELLS, (HOURS, padded_hours)]), " ")
        opens_line = not answer[answer.rfind("\n", 0, start) + 1 : start].strip()
        is_item = bool(bullet.strip("#")) or (is_item and not opens_line)
        is_heading = "#" in bullet or said.text.endswith(":") or bool(_EMPHASISED.fullmatch(written.text))
        title = _ITEM_TITLE.match(said.text) if bullet else None
        body = part(said, title.end() if title else 0)
        # After a conjunction, only the parse tells whether a claim starts.
        is_small_talk = wording.is_no_claim(body.text) and wording.asserting_conjunctions.isdisjoint(body.text.split())
        if is_heading and wording.only_presents(said.text):
            yield _Said(supplied(""), is_item, True, supplied(""))
        elif any(map(str.isalnum, body.text)) and not is_small_talk:
            yield _Said(body, is_item, is_heading, part(said, 0, title.end() - 1 if title else 0))


def _statements(sentences: Sequence[_Said], question: Reading, readings: Mapping[str, Reading]) -> Iterator[Statement]:
    lead_in, referents = supplied(""), dict[str, Respelt]()
    if question.forms:
        _note_subject(question, supplied(question.text), range(len(question.forms)), referents)
    for index, said in enumerate(sentences):
        reading = readings[said.traced.text]
        traced = traced_through(reading.language.respell_with_origins(said.traced.text), said.traced)
        if said.is_heading:
            lead_in = traced
            leads_on = index + 1 < len(sentences)
            if not reading.forms or (leads_on and not _heading_claims(reading)):
                continue
        elif not said.is_item and index and not sentences[index - 1].is_heading:
            lead_in = supplied("")
        for clause, statement in _standing_alone(reading, traced, said, lead_in, question, referents):
            span = extent(stripped(_words(reading, traced, clause)).origins)
            if span and not reading.language.claims.is_no_claim(statement.text):
                is_titled = said.title.text and not clause.start
                yield Statement((said.title.origins[0][0], span[1]) if is_titled else span, statement)


def _heading_claims(heading: Reading) -> bool:
    """A lead-in is judged with each of its items, unless it has a figure. A heading claims only as a statement."""
    if heading.text.endswith(":"):
        return has_clause(heading) and any(map(str.isdigit, heading.text)) and bool(heading.quantities)
    is_statement = any(is_full_clause(heading, root) for root in heading.below[-1])
    return is_statement and heading.forms[0] not in heading.language.claims.question_words


def _standing_alone(
    reading: Reading, traced: Respelt, said: _Said, lead_in: Respelt, question: Reading, referents: dict[str, Respelt]
) -> Iterator[tuple[range, Respelt]]:
    everything = range(len(reading.forms))
    is_yes, rest = reading.language.answers.polarity(reading.text)
    if is_yes is not None and not rest:
        if agreed := _as_statement(question, 0, is_yes):
            yield everything, supplied(agreed)
    elif has_clause(reading):
        opening = reading.words_between(len(reading.text) - len(rest), len(reading.text)).start
        for clause in split_clauses(reading):
            wording = [range(max(words.start, opening), words.stop) for words in clause.wording]
            statement = _resolved(reading, traced, Clause(clause.words, wording), referents)
            yield clause.words, statement if clause.words.start else joined([said.title, statement])
    elif lead_in.text and not said.is_heading and len(everything) <= _PHRASE_WORDS:
        yield everything, joined([lead_in, said.title, traced])
    elif question.forms and len(everything) <= _PHRASE_WORDS and said.is_first and not said.is_item:
        yield everything, _as_reply(question, stripped(traced, " ."))
    else:
        yield everything, joined([said.title, traced])


def _words(reading: Reading, traced: Respelt, words: range) -> Respelt:
    return part(traced, reading.parse.starts[words.start], reading.parse.ends[words[-1]]) if words else supplied("")


def _main_subject(reading: Reading, words: range) -> int | None:
    parse = reading.parse
    predicates = (
        w for w in words if parse.heads[w] < 0 or (parse.relations[w] == "conj" and parse.heads[w] not in words)
    )
    return next((subject for word in predicates if (subject := subject_of(reading, word)) is not None), None)


def _resolved(reading: Reading, traced: Respelt, clause: Clause, referents: dict[str, Respelt]) -> Respelt:
    """With the last fitting subject in place of a pronoun."""
    parts = []
    for words in clause.wording:
        subject = _main_subject(reading, range(words.start, len(reading.forms)))
        if subject is not None and subject in words and (referent := _referent(reading, subject, referents)):
            before, after = range(words.start, subject), range(subject + 1, words.stop)
            parts += [_words(reading, traced, before), referent, _words(reading, traced, after)]
        else:
            parts.append(_words(reading, traced, words))
    _note_subject(reading, traced, clause.words, referents)
    return joined(map(stripped, parts))


def _referent(reading: Reading, subject: int, referents: Mapping[str, Respelt]) -> Respelt | None:
    """In "it is hard to say", the pronoun points ahead."""
    parse = reading.parse
    predicate = parse.heads[subject]
    has_clause_after = any(parse.relations[w] in ("xcomp", "ccomp", "csubj") for w in reading.below[predicate])
    kind = reading.language.claims.pronouns.get(reading.forms[subject], "")
    return None if kind == "thing" and has_clause_after else referents.get(kind)


def _note_subject(reading: Reading, traced: Respelt, words: range, referents: dict[str, Respelt]) -> None:
    subject, parse = _main_subject(reading, words), reading.parse
    if subject is None or subject not in words or parse.pos[subject] not in ("NOUN", "PROPN"):
        return
    noun_phrase = bare_phrase(reading, subject)
    if reading.is_question:  # whose verb the parser often takes for part of the subject
        verbs = (word for word in range(subject, noun_phrase.stop) if parse.pos[word] == "VERB")
        noun_phrase = range(noun_phrase.start, next(verbs, noun_phrase.stop))
    is_list = any(parse.relations[word] == "conj" for word in reading.below[subject])
    is_name = parse.pos[subject] == "PROPN" and not any(parse.relations[w] == "det" for w in reading.below[subject])
    referents.clear()  # an older subject is too unsure a guess
    if reading.forms[noun_phrase.start] not in reading.language.claims.question_words:
        is_plural = is_list or parse.tags[subject] in reading.language.claims.plural_tags
        kinds = ["several"] if is_plural else ["thing", "person"] if is_name else ["thing"]
        referents.update(dict.fromkeys(kinds, _words(reading, traced, noun_phrase)))


def _as_statement(question: Reading, start: int, is_true: bool = True) -> str:
    """Of a question whose auxiliary is at `start`."""
    subjects = (w for w, relation in enumerate(question.parse.relations) if relation.startswith(("nsubj", "expl")))
    subject = next((word for word in subjects if word > start), None)
    subject_end = 0 if subject is None else phrase(question, subject).stop - start
    return question.language.answers.as_statement(question.parse.words[start:], subject_end, is_true)


def _as_reply(question: Reading, reply: Respelt) -> Respelt:
    """ "Mary Shelley" says that Mary Shelley wrote it, if the question was who did."""
    parse = question.parse
    verb = next((word for word, pos in enumerate(parse.pos) if pos in ("AUX", "VERB")), 0)
    if question.language.claims.question_words.isdisjoint(question.forms[:verb]):
        return joined([supplied(question.text), reply])
    if statement := _as_statement(question, verb):
        counted = [parse.words[w] for w in range(verb) if parse.tags[w] in question.language.claims.plural_tags]
        unit = " ".join(word for word in counted if word not in reply.text)
        return joined([supplied(statement.rstrip(".")), reply, supplied(unit)])
    return joined([reply, supplied(question.text[parse.starts[verb] :].rstrip("?"))])
