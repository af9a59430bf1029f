"""Examples of statements and their evidence, retrieved and put as `verify` puts them before the judge."""

import json
import random
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, groupby
from pathlib import Path
from typing import Any, NamedTuple

from treesim.config.registry import DEFAULT_LANGUAGE, DETECTED
from treesim.datasets.grounded_sets import json_lines, ragtruth_sources
from treesim.datasets.transcripts import Turn
from treesim.documents.passages import CODE, PROSE, TITLE, VALUE, Passage
from treesim.documents.strings import read_passages
from treesim.languages import language_named
from treesim.languages.spelling import Span, tidy
from treesim.meaning.verify.library import Library
from treesim.meaning.verify.statements import NO_CONTEXT, Statement, evidence_for, for_support, statements_of, widened
from treesim.training.examples import Example
from treesim.training.written import rows_of

_MARKUP = re.compile(r"\{\{((?:(?!\{\{).)*?) ?([~!])> ?(.*?)\}\}(?!\})|</?talk>", re.DOTALL)
_CONTRADICTED, _UNSUPPORTED = ("contradicts",), ("adds", "other")
_UNMARKED_KEPT = 0.45  # the share of sound statements that are kept though they have no faulty twin
_HEARSAY = ("I heard that {}.", "A friend told me {}.", "I assume {}.", "Apparently {}. Is that so?", "So {}.")
_IN_ORDER = ("First {}, then {}.", "{}, and after that {}.", "You {} before you {}.")
_VALUE_CLAIMS = ("{row}: {key}: {value}", "The {key} of {row} is {value}.", "For {row}, the {key} is {value}.")
_WIDE_SHARE = 0.2  # of the examples, which have the evidence of a second look
_WHOLE_SOURCE = 1000  # characters, all of which a second look is likely to read
_LONGEST_STEP = 90
_ALL_OF_IT = "-"  # as the mended form of a statement that is at fault as a whole


class _Case(NamedTuple):
    group: str
    library: Library
    turns: Sequence[Turn] = ()
    wide_share: float = _WIDE_SHARE

    def statements(self, answer: str) -> list[Statement]:
        return statements_of(answer, self.turns, self.library)

    def example(self, statement: Statement, label: float, relations: tuple[str, ...] = (), fault: str = "") -> Example:
        """`fault` has the words that make the label a no, if they are known."""
        found = evidence_for(statement, self.library)
        if random.Random(statement.text).random() < self.wide_share:
            found = widened(found, statement, self.library)
        a, b = for_support(statement, found, self.turns, self.library)
        words = tidy(re.sub("[*`]", "", fault)).strip(" ,.")
        if words and words in b:
            mended = " ".join(b.rsplit(words, 1))
        else:
            mended = b.removesuffix(statement.passage.text) if statement.passage.text.strip(" .") in words else b
        return Example(
            self.group, a, b, float(label), "supported", relations, "" if mended == b else mended or _ALL_OF_IT
        )

    def whole(self, claim: str, label: float, relations: tuple[str, ...] = ()) -> Iterator[Example]:
        """None if the claim is several statements, since its label is of them all."""
        if len(statements := self.statements(claim)) == 1:
            yield self.example(statements[0], label, relations)


@lru_cache(maxsize=16)
def _library(sources: tuple[str, ...], code: str = DEFAULT_LANGUAGE) -> Library:
    language = language_named(code)
    return Library([read_passages(source, language) for source in sources], language)


def _touches(statement: Statement, span: Span) -> bool:
    start, end = statement.passage.span
    return start <= span[0] <= end if span[0] == span[1] else span[0] < end and start < span[1]


class _Version(NamedTuple):
    text: str
    marks: list[Span]
    talk: list[Span]


def _version(answer: str, faulty: int = -1) -> _Version:
    """The sound answer, or that with the faulty side of one mark."""
    text, marks, talk, done, talk_start = "", list[Span](), list[Span](), 0, 0
    for found in _MARKUP.finditer(answer):
        text, done = text + answer[done : found.start()], found.end()
        if found[2]:
            words = found[3] if len(marks) == faulty else found[1]
            words = f" {words}" if not found[1].strip() and words[:1].isalnum() and text[-1:].strip() else words
            marks.append((len(text), len(text) + len(words)))
            text += words
        elif found[0] == "<talk>":
            talk_start = len(text)
        else:
            talk.append((talk_start, len(text)))
    return _Version(text + answer[done:], marks, talk)


def _written_cases(files: Sequence[Path]) -> Iterator[tuple[_Case, str]]:
    for path in files:
        for record in tomllib.loads(path.read_text(encoding="utf-8"))["case"]:
            library = _library(tuple(record["sources"]), DETECTED if "language" in record else DEFAULT_LANGUAGE)
            turns = [Turn(place % 2 == 0, text) for place, text in enumerate(record.get("earlier", ()))]
            yield _Case(record["sources"][0][:80], library, [*turns, Turn(True, record["question"])]), record["answer"]


def _is_talk(statement: Statement, version: _Version) -> bool:
    start, end = statement.passage.span
    return any(first - 2 <= start and end <= last + 2 for first, last in version.talk)


def _faulty(case: _Case, answer: str) -> Iterator[tuple[Statement, tuple[str, ...], str]]:
    """For each mark that spoils one statement: that, its relations and its words at fault."""
    sound = {statement.passage.text for statement in case.statements(_version(answer).text)}
    for number, sign in enumerate(found[2] for found in _MARKUP.finditer(answer) if found[2]):
        version = _version(answer, number)
        span, statements = version.marks[number], case.statements(version.text)
        touched = [each for each in statements if _touches(each, span) and each.passage.text not in sound]
        if len(touched) == 1:
            yield touched[0], _CONTRADICTED if sign == "!" else _UNSUPPORTED, version.text[slice(*span)]


def answers(files: Sequence[Path]) -> Iterator[Example]:
    for case, answer in _written_cases(files):
        sound, chance = _version(answer), random.Random(answer)
        for statement in case.statements(sound.text):
            has_twin = any(_touches(statement, span) for span in sound.marks)
            if has_twin or chance.random() < _UNMARKED_KEPT:
                yield case.example(statement, 1)
        yield from (case.example(each, 0, relations, fault) for each, relations, fault in _faulty(case, answer))


def talk(files: Sequence[Path]) -> Iterator[Example]:
    """Whether a sentence claims anything. Not every heading and lead-in that claims nothing is marked so."""
    for case, answer in _written_cases(files):
        sound = _version(answer)
        for statement in case.statements(sound.text):
            passage, is_talk = statement.passage, _is_talk(statement, sound)
            introduces = passage.kind == TITLE or (
                passage.kind == PROSE and not passage.text.endswith((".", "!", "。"))
            )
            if is_talk or not (introduces or passage.kind in (VALUE, CODE)):
                yield Example(case.group, *statement.for_claims, float(not is_talk), "claims")
        for statement, _, _ in _faulty(case, answer):
            if statement.passage.kind not in (VALUE, CODE):
                yield Example(case.group, *statement.for_claims, 1, "claims")


def small_talk(files: Sequence[Path]) -> Iterator[Example]:
    return (Example(row["text"], NO_CONTEXT, row["text"], float(row["claims"]), "claims") for row in rows_of(files))


def composed(files: Sequence[Path]) -> Iterator[Example]:
    """What nobody needs to write: what the user has only heard, steps in another order, and another row's value."""
    for case, answer in _written_cases(files):
        chance = random.Random(answer)
        yield from _hearsay(case, answer, chance)
        unasked = case._replace(turns=())
        for _, run in groupby(case.library.places, lambda place: (place.source, place.passage.context[:-1])):
            passages = [place.passage for place in run]
            yield from _steps(unasked, passages, chance)
            yield from _values(unasked, passages, chance)


def _as_clause(sentence: str) -> str:
    return (sentence[:1].lower() + sentence[1:]).rstrip(".!")


def _hearsay(case: _Case, answer: str, chance: random.Random) -> Iterator[Example]:
    sound = _version(answer)
    claims = [(each, 1) for each in case.statements(sound.text) if not _is_talk(each, sound)]
    statement, label = chance.choice(
        chance.choice([claims, [(each, 0) for each, *_ in _faulty(case, answer)] or claims])
    )
    if statement.passage.kind == PROSE and chance.random() < 0.5:
        heard = chance.choice(_HEARSAY).format(_as_clause(statement.passage.text))
        yield case._replace(turns=[Turn(True, heard)]).example(statement, label)


def _steps(case: _Case, passages: Sequence[Passage], chance: random.Random) -> Iterator[Example]:
    steps = {each.step: each.text for each in reversed(passages) if each.step and len(each.text) <= _LONGEST_STEP}
    if any(text.split()[0].lower() in case.library.language.stop_words for text in steps.values()):
        return  # they are clauses, and no orders
    pairs = list(combinations(sorted(steps), 2))
    for earlier, later in chance.sample(pairs, min(len(pairs), 2)):
        frame, clauses = chance.choice(_IN_ORDER), [_as_clause(steps[earlier]), _as_clause(steps[later])]
        for label, (first, second) in ((1, clauses), (0, clauses[::-1])):
            claim = frame.format(first, second)
            yield from case.whole(claim[0].upper() + claim[1:], label, () if label else _CONTRADICTED)


def _values(case: _Case, passages: Sequence[Passage], chance: random.Random) -> Iterator[Example]:
    cells = [
        (p.context[-1], *p.text.split(": ", 1)) for p in passages if p.kind == VALUE and p.context and ": " in p.text
    ]
    for row, key, value in chance.sample(cells, min(len(cells), 2)):
        own = {other for name, column, other in cells if (name, column) == (row, key)}
        others = [(name, column, other) for name, column, other in cells if other not in own]
        alike = [other for _, column, other in others if column == key]
        alike += [other for name, _, other in others if name == row and other[0].isdigit() and value[0].isdigit()]
        frame = chance.choice(_VALUE_CLAIMS)
        if not alike:
            continue
        for label, said in ((1, value), (0, chance.choice(alike))):
            for statement in case.statements(frame.format(row=row, key=key, value=said))[:1]:
                yield case.example(statement, label, () if label else _CONTRADICTED, "" if label else said)


def claims(files: Sequence[Path]) -> Iterator[Example]:
    for record in (record for path in files for record in json_lines(path)):
        case = _Case(record["sources"][0][:80], _library(tuple(record["sources"])))
        for claim, status, _ in record["claims"]:
            relations = {"supported": (), "contradicted": _CONTRADICTED, "unsupported": _UNSUPPORTED}[status]
            yield from case.whole(claim, float(not relations), relations)


def asides(files: Sequence[Path]) -> Iterator[Example]:
    """Small talk needs no support, and a fact within it does. The sources are about other things."""
    records = [record for path in files if path.suffix == ".jsonl" for record in json_lines(path)]
    sources = [line for record in records for line in record["sources"][0].split("\n") if line.endswith(".")]
    for row in rows_of([path for path in files if path.suffix == ".tsv"]):
        source = random.Random(row["text"]).choice(sources)
        is_claim = row["claims"] == "1"
        yield from _Case(row["text"], _library((source,))).whole(row["text"], not is_claim, _UNSUPPORTED * is_claim)


def ragtruth(files: Sequence[Path]) -> Iterator[Example]:
    """Of the tuning half. People marked the words at fault."""
    for path in files:
        for place, record in enumerate(json_lines(path)):
            if (record["source_id"] if isinstance(record["source_id"], int) else place) % 2 == 0:
                sources, question = ragtruth_sources(record)
                case = _Case(
                    str(record["source_id"]), _library(tuple(sources)), [Turn(True, question)] * bool(question)
                )
                yield from (example for response in record["responses"] for example in _marked(case, response))


def _marked(case: _Case, response: dict[str, Any]) -> Iterator[Example]:
    for statement in case.statements(response["response"]):
        faults = [fault for fault in response["labels"] if _touches(statement, (fault["start"], fault["end"]))]
        if not faults:
            yield case.example(statement, 1)
        elif statement.passage.kind != TITLE and not statement.passage.text.endswith(":"):
            relations = _CONTRADICTED if "Conflict" in faults[0]["label_type"] else _UNSUPPORTED
            yield case.example(statement, 0, relations, faults[0]["text"] if len(faults) == 1 else "")


def wice(files: Sequence[Path]) -> Iterator[Example]:
    for row, record in list(enumerate(json_lines(files[0])))[::2]:
        case = _Case(str(row), _library(("\n\n".join(record["evidence"]),)))
        yield from case.whole(record["claim"], record["label"] == "supported")


def factcg(files: Sequence[Path]) -> Iterator[Example]:
    for record in json_lines(files[0]):
        if len(record["text_a"]) <= _WHOLE_SOURCE:
            claim = record["text_b"][0]
            yield from _Case(claim, _library((record["text_a"],)), wide_share=1).whole(claim, record["orig_label"])


def bump(files: Sequence[Path]) -> Iterator[Example]:
    for record in (record for path in files for record in json.loads(path.read_bytes())):
        case = _Case(str(record["article_id"]), _library((record["article"],)))
        sound, edited = (case.statements(record[f"{which}_summary"]) for which in ("reference", "edited"))
        changed = [(x, y) for x, y in zip(sound, edited) if x.passage.text != y.passage.text]
        if len(changed) == 1 and len(sound) == len(edited):
            yield case.example(changed[0][0], 1)
            yield case.example(changed[0][1], 0)._replace(mended=changed[0][0].text)
