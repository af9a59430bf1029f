"""Why a claim is not supported, with offsets into the answer and into the source of its best evidence."""

import re
import string
from collections.abc import Mapping, Sequence

from treesim.common.words import word_count
from treesim.config.rules import CITATION_RULE, VALUE_RULE
from treesim.languages.language import Language
from treesim.languages.spelling import Span, tidy
from treesim.meaning.verify.exact import Objection
from treesim.meaning.verify.excerpts import about_the_fault, bearing_on, behind_the_checks
from treesim.meaning.verify.library import Library
from treesim.meaning.verify.weighing import Answer, Weighed
from treesim.results.claim import Excerpt
from treesim.results.verdict import Difference

_AROUND_A_WORD = string.punctuation.translate(str.maketrans("", "", "$%#")) + "“”‘’«»¿¡"
_BLAMED_FROM = -1.0  # the log-odds that a word is at fault
_NEARLY_AS_FAULTY = 1.5  # below the worst word, in log-odds
_FEW_WORDS = 8  # more are not quoted in a reason
_EMPTY_FIELD = re.compile(r"([^:]+): null$")
_MOST_OF_IT = 0.7  # of a claim's words; then it is at fault as a whole


def explained(
    claim: Weighed, answer: Answer, library: Library, is_doubted: bool
) -> tuple[list[Difference], list[Excerpt]]:
    """What the exact checks object to, or else the words that the judge blames; and the evidence, best first."""
    span, text = claim.statement.passage.span, answer.text
    if is_doubted and all(objection.rule == CITATION_RULE for objection in claim.objections):
        blamed = _blamed(text, span, claim.opinion.faults[1], library.language)
        bearing = bearing_on(claim, library)
        against = about_the_fault(claim, text, blamed, library) if blamed else bearing[:1]
        excerpts = _excerpts([*against, *bearing], answer, library)
        return [_of_judge(claim, text, blamed or span, excerpts[0] if against else None)], excerpts
    excerpts = _excerpts(behind_the_checks(claim, text, library), answer, library)
    best = excerpts[0] if excerpts else None
    return [_of_objection(objection, text, span, best) for objection in claim.objections], excerpts


def _excerpts(shown: Sequence[int], answer: Answer, library: Library) -> list[Excerpt]:
    return [
        Excerpt(source, passage.span, answer.sources[source][slice(*passage.span)], passage.in_context)
        for source, passage in (library.places[index] for index in dict.fromkeys(shown))
    ]


def _of_judge(claim: Weighed, answer: str, blamed: Span, best: Excerpt | None) -> Difference:
    """`best` is about the blamed words. Without such a passage nothing can be said to contradict them."""
    span, words = claim.statement.passage.span, answer[slice(*blamed)]
    plain = tidy(re.sub("[*`]", "", words))
    is_short = word_count(plain) <= _FEW_WORDS
    named = f"“{plain}”" if is_short else "the marked words"
    if best and (empty := _EMPTY_FIELD.search(best.statement)):
        return Difference("added", f"the source has no value for “{empty[1].strip()}”", b=words, span_b=blamed)
    if not best or claim.opinion.relation != "contradicts":
        message = "the sources do not say this" if blamed == span else f"the sources do not support {named}"
        return Difference("added", message, b=words, span_b=blamed)
    values = [(x, y) for x, y in claim.other_values if x in best.statement and (y in plain or plain in y)]
    if len(values) == 1 and is_short:
        return _of_objection(Objection(VALUE_RULE, values[0][1], theirs=values[0][0]), answer, span, best)
    message = "the sources say otherwise" if blamed == span else f"the sources contradict {named}"
    return Difference("opposite", message, best.text, words, best.span, blamed)


def _of_objection(objection: Objection, answer: str, claim: Span, best: Excerpt | None) -> Difference:
    rule, span_b = objection.rule, objection.span or _span_of(objection.words, answer, claim) or claim
    message = rule.wording.format(a=objection.theirs.rstrip("."), b=objection.words)
    if rule == CITATION_RULE and not objection.theirs:
        message = f"{objection.words} cites a source that is not there"
    elif rule == CITATION_RULE and best:
        message += f"; see source {best.source + 1}"
    a, span_a = "", None
    if rule == VALUE_RULE and best and (within := _span_of(objection.theirs, best.text, (0, len(best.text)))):
        a, span_a = best.text[slice(*within)], (best.span[0] + within[0], best.span[0] + within[1])
    return Difference(rule.kind, message, a, answer[slice(*span_b)], span_a, span_b)


def _span_of(words: str, text: str, within: Span) -> Span | None:
    pattern = r"[\s*`]+".join(map(re.escape, words.split()))
    found = re.compile(rf"(?<!\d){pattern}(?!\d)").search(text, *within)
    return found.span() if found else None


def _blamed(answer: str, claim: Span, faults: Mapping[str, float], language: Language) -> Span | None:
    """The run of words that is most at fault, unless that is unclear or most of the claim."""
    stop_words = language.stop_words
    odds = {word.strip(_AROUND_A_WORD): fault for word, fault in faults.items()}
    words = []
    for found in re.compile(r"\S+").finditer(answer, *claim):
        if (word := found[0].strip(_AROUND_A_WORD)) in odds and word:
            words.append((found.start() + found[0].index(word), word))
    worst = max((odds[word] for _, word in words if word.lower() not in stop_words), default=_BLAMED_FROM)
    if worst <= _BLAMED_FROM:
        return None
    run, best, total, first = range(0), 0.0, 0.0, 0
    for place, (_, word) in enumerate(words):
        total += odds[word] - (min(worst, _NEARLY_AS_FAULTY) - _NEARLY_AS_FAULTY)
        if total <= 0:
            total, first = 0.0, place + 1
        elif total > best:
            run, best = range(first, place + 1), total
    content = [place for place in run if words[place][1].lower() not in stop_words]
    if len(run) > _MOST_OF_IT * len(words) or {words[place][1].lower() for place in content} <= language.negation_words:
        return None
    start, end = words[content[0]][0], words[content[-1]][0] + len(words[content[-1]][1])
    is_bracket_open = answer.count("(", start, end) > answer.count(")", start, end)
    return start, max(end, answer.find(")", end, claim[1]) + 1) if is_bracket_open else end
