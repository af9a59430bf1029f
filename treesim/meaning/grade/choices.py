"""Multiple choice: which letter an answer chooses, among those that it weighs and rejects."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from treesim.common.words import UNSPACED
from treesim.languages.answer_cues import NO_CUES, Cues
from treesim.meaning.grade.figures import Final
from treesim.meaning.grade.visible import blanked

_LETTERS = "ABCDEFGHIJ"
_LABEL = re.compile(r"(?<![^\s(\[])\(?([A-Ja-j])[.):\]] ")
_IN_WORD = rf"[^\W{UNSPACED}]"
_LETTER = re.compile(rf"(?<!{_IN_WORD}|[°/&.\\-])(?<!\w')[A-Ja-j](?!{_IN_WORD}|[/&+#-]|[.']\w)")
_CLAUSE_END = re.compile(r"[;!?]|\.(?= |$)")
_NEARBY = 80  # characters
# How plainly a letter is given as the answer.
_REJECTED, _MENTIONED, _APPROVED, _LEADING, _DECLARED = range(5)


class _Group(NamedTuple):
    """Letters that stand together, as in "A, B and C"."""

    start: int
    end: int
    letters: frozenset[str]


def chosen(reference: str, answer: str, question: str, cues: Cues) -> Final | None:
    """Nothing if the reference is no choice, or if only the judge can tell what the answer chooses."""
    options = _options(question)
    letters = _letters_of(reference, options, cues)
    wanted = letters or _letter_for(reference, options)
    is_choice = bool(options or cues.asks_for_choice.search(f"{question} {answer}"))
    if not wanted or (len(wanted) > 1 and question and not is_choice):  # "C and A" is also a shop
        return None
    text = _without_letters_of_options(answer, options)
    groups = list(_groups(text, cues))
    ranks = [_rank(text, groups, place, options, cues) for place in range(len(groups))]
    best = max(ranks, default=_REJECTED)
    given = [group for group, rank in zip(groups, ranks) if rank == best]
    # An option's words are better evidence than a stray letter, which can also be a vitamin or a note.
    names_option = not letters or any(words.lower() in answer.lower() for words in options.values())
    is_stray = best == _MENTIONED and (names_option or not is_choice)
    if best == _REJECTED or is_stray or (cues is NO_CUES and best < _DECLARED and len(groups) > 1):
        is_mentioned = wanted <= {letter.upper() for letter in _LETTER.findall(text) if letter not in "ai"}
        is_rejected = best == _REJECTED and any(wanted & group.letters for group in groups)
        may_be_in_words = bool(options or _LABEL.match(reference))
        return None if (is_mentioned or may_be_in_words) and not is_rejected else Final(0, len(answer), False)
    if best == _DECLARED:
        given = given[-1:]
    is_hedged = any(cues.alternative.search(text, group.start, group.end) for group in given)
    is_right = not is_hedged and {letter for group in given for letter in group.letters} == wanted
    return Final(given[0].start, given[-1].end, is_right)


def option_in_words(reference: str, answer: str, question: str, cues: Cues) -> str:
    """The reference as the answer would give it: a choice by its words, or else by its letter."""
    options, label = _options(question), _LABEL.match(reference)
    letters = _letters_of(reference, options, cues) or _letter_for(reference, options)
    if len(letters) != 1:
        return reference
    words = options.get(min(letters)) or (reference[label.end() :] if label else reference)
    has_letter = any(group.letters == letters for group in _groups(_without_letters_of_options(answer, options), cues))
    return min(letters) if has_letter and words.lower() not in answer.lower() else words


def _options(question: str) -> dict[str, str]:
    """Those that it lists from A on."""
    labels: list[re.Match[str]] = []
    for label in _LABEL.finditer(question):
        # In "A. Vitamin B. B. Iron" the first B is no label, and "(A) Plan B: go" keeps to one style.
        if label[1].upper() == _LETTERS[len(labels) : len(labels) + 1] and (
            not labels or label[0][-2] == labels[0][0][-2]
        ):
            labels.append(label)
    ends = [*(label.start() for label in labels[1:]), len(question)]
    options = {label[1].upper(): question[label.end() : end].strip(" ,;.?") for label, end in zip(labels, ends)}
    return options if len(options) > 1 else {}


def _letters_of(reference: str, options: Mapping[str, str], cues: Cues) -> frozenset[str]:
    """Of "B", "(b)", "Option B", "A and C" or "B) Saturn"."""
    bare = cues.option_word.sub("", reference).strip(" .()[]")
    parts = [part.strip("()").upper() for part in cues.letter_joint.split(bare)]
    if all(len(part) == 1 and part in _LETTERS for part in parts):
        return frozenset(parts)
    label = _LABEL.match(reference)
    is_labelled = label and (")" in label[0] or label[1].upper() in options)  # "E. coli" is not
    return frozenset(label[1].upper() if label and is_labelled else ())


def _letter_for(reference: str, options: Mapping[str, str]) -> frozenset[str]:
    return frozenset(letter for letter, text in options.items() if text.lower() == reference.rstrip(".").lower())


def _without_letters_of_options(answer: str, options: Mapping[str, str]) -> str:
    """The C of the option "Vitamin C" chooses nothing."""
    for words in options.values():
        if len(words) > 1 and _LETTER.search(words):
            for match in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", answer, re.IGNORECASE):
                answer = blanked(answer, *match.span())
    return answer


def _is_letter(text: str, match: re.Match[str], cues: Cues) -> bool:
    start, end = match.span()
    before, after = text[max(0, start - _NEARBY) : start], text[end : end + _NEARBY]
    if after.startswith(")") or (before.endswith("{") and after.startswith("}")):
        return not re.search(r"\w\($", before)  # as in f(a)
    if match[0].isupper():
        opens_sentence = not re.search(r"[\w,] $", before)
        return not cues.letter_as_word.match(text, start) or (match[0] == "A" and not opens_sentence)
    stands_alone = not re.match(r" ?\w", after)
    return stands_alone and bool(not before or cues.declares.search(before) or re.search(r"\b[A-J], ?$", before))


def _groups(text: str, cues: Cues) -> Iterator[_Group]:
    group = None
    for match in (match for match in _LETTER.finditer(text) if _is_letter(text, match, cues)):
        between = re.sub(r"[()]", "", cues.option_word.sub("", text[group.end : match.start()])) if group else ""
        # In "It is B, and C is wrong" the second letter opens a clause.
        opens_clause = (
            between.startswith(",") and group and len(group.letters) == 1 and cues.verb.match(text, match.end())
        )
        if group and not opens_clause and (cues.letter_joint.fullmatch(between) or cues.alternative.fullmatch(between)):
            group = _Group(group.start, match.end(), group.letters | {match[0].upper()})
        else:
            yield from [group] if group else []
            group = _Group(*match.span(), frozenset(match[0].upper()))
    yield from [group] if group else []


def _rank(text: str, groups: list[_Group], place: int, options: Mapping[str, str], cues: Cues) -> int:
    group = groups[place]
    before = cues.option_word.sub("", text[max(0, group.start - _NEARBY) : group.start])
    after = text[group.end : groups[place + 1].start if place + 1 < len(groups) else len(text)].lstrip(")]}")
    words = re.escape(options.get(min(group.letters), ""))
    after = re.sub(rf"^[.:]? \(?{words}\)?", "", after, flags=re.IGNORECASE) if words else after
    clause = _CLAUSE_END.split(after[:_NEARBY])[0]
    if cues.rejects_next.search(before):
        return _REJECTED
    if cues.declares.search(before) or cues.declares_last.match(clause):
        return _DECLARED
    if cues.rejects_last.match(clause):
        return _REJECTED
    if cues.approves_last.match(clause) or cues.approves.search(before):
        return _APPROVED
    if cues.concedes_next.search(before):
        return _REJECTED
    is_label = not re.match(r" [a-z]", text[group.end :]) and not before.strip(" #*(")
    lists_all = len(groups) > 2 and all(
        _LABEL.match(text, other.start) or text[other.start - 1] == "(" for other in groups
    )
    walks_through = lists_all and group.letters == {"A"} and not cues.verb.match(text, groups[1].end + 1)
    return _LEADING if is_label and not walks_through else _MENTIONED
