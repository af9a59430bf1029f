"""Why a claim is not supported, with offsets into the answer and into the source of its best evidence."""

import re
import string
from collections.abc import Container, Mapping

from treesim.common.words import word_count
from treesim.config.rules import CITATION_RULE, VALUE_RULE
from treesim.languages.spelling import Span, tidy
from treesim.meaning.verify.exact import Objection
from treesim.meaning.verify.weighing import Weighed
from treesim.results.claim import Excerpt
from treesim.results.verdict import Difference

_AROUND_A_WORD = string.punctuation.translate(str.maketrans("", "", "$%#")) + "“”‘’«»¿¡"
_BLAMED_FROM = -1.0  # the log-odds that a word is at fault
_NEARLY_AS_FAULTY = 1.5  # below the worst word, in log-odds
_FEW_WORDS = 8  # among which a value is surely the fault
_MOST_OF_IT = 0.7  # of a claim's words; then it is at fault as a whole


def differences_of(
    claim: Weighed, answer: str, best: Excerpt | None, is_doubted: bool, stop_words: Container[str]
) -> list[Difference]:
    """What the exact checks object to; or else, if the judge doubts it, the words that the judge blames."""
    span = claim.statement.passage.span
    exact = [_of_objection(objection, answer, span, best) for objection in claim.objections]
    if not is_doubted or any(objection.rule != CITATION_RULE for objection in claim.objections):
        return exact
    if not best:
        return [Difference("added", "nothing in the sources bears on this", b=answer[slice(*span)], span_b=span)]
    blamed = _blamed(answer, span, claim.opinion.faults[1], stop_words) or span
    words, is_contradicted = answer[slice(*blamed)], claim.opinion.relation == "contradicts"
    plain = tidy(re.sub("[*`]", "", words))
    values = [(x, y) for x, y in claim.other_values if is_contradicted and (y in plain or plain in y)]
    if len(values) == 1 and word_count(plain) <= _FEW_WORDS:
        return [_of_objection(Objection(VALUE_RULE, values[0][1], theirs=values[0][0]), answer, span, best)]
    if is_contradicted:
        message = "the sources say otherwise" if blamed == span else f"“{plain}” conflicts with the sources"
        return [Difference("opposite", message, best.text, words, best.span, blamed)]
    message = "the sources do not say this" if blamed == span else f"the sources do not support “{plain}”"
    return [Difference("added", message, b=words, span_b=blamed)]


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


def _blamed(answer: str, claim: Span, faults: Mapping[str, float], stop_words: Container[str]) -> Span | None:
    """The run of words that is most at fault, unless that is unclear or most of the claim."""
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
    while len(run) > 1 and words[run[-1]][1].lower() in stop_words:
        run = run[:-1]
    if len(run) > _MOST_OF_IT * len(words) or all(words[place][1].lower() in stop_words for place in run):
        return None
    (start, _), (last, word) = words[run[0]], words[run[-1]]
    return start, last + len(word)
