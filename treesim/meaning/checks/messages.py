"""What a message must keep though no word of it changes: its placeholders, and whether it tells or asks."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, zip_longest

from treesim.common.words import WORD
from treesim.languages.placeholders import Placeholder
from treesim.languages.spelling import is_punctuation
from treesim.meaning.comparison import Comparison, Edit
from treesim.parsing.reading import Reading

_QUESTION_MARKS, _FULL_STOPS = frozenset("?؟"), frozenset(".。।")


def other_placeholder(pair: Comparison) -> Iterator[Edit]:
    """One was lost, added or renamed, or two have changed places."""
    ours, theirs = ({each.name: each for each in text.placeholders} for text in (pair.a, pair.b))
    lost, added = ([each for name, each in x.items() if name not in y] for x, y in ((ours, theirs), (theirs, ours)))
    for old, new in zip_longest(lost, added):
        yield Edit(_words_of(pair.a, old), _words_of(pair.b, new))
    slots_a = {name: _slot(pair.a, each) for name, each in ours.items() if name in theirs}
    slots_b = {name: _slot(pair.b, theirs[name]) for name in slots_a}
    moved = [name for name in slots_a if slots_a[name] != slots_b[name]]
    for x, y in combinations(moved, 2):
        if (slots_a[x], slots_a[y]) == (slots_b[y], slots_b[x]) and not _are_listed(pair.a, ours[x], ours[y]):
            yield Edit(_words_of(pair.a, ours[x]), _words_of(pair.b, theirs[y]))


def _words_of(text: Reading, placeholder: Placeholder | None) -> range:
    return text.words_between(placeholder.start, placeholder.end) if placeholder else range(0)


def _slot(text: Reading, placeholder: Placeholder) -> tuple[str, str]:
    """The words on either side of it."""
    before = WORD.findall(text.text[: placeholder.start].lower())
    after = WORD.findall(text.text[placeholder.end :].lower())
    return "".join(before[-1:]), "".join(after[:1])


def _are_listed(text: Reading, x: Placeholder, y: Placeholder) -> bool:
    return text.text[x.end : y.start].strip() in text.language.documents.conjunctions


def became_question(pair: Comparison) -> Iterator[Edit]:
    """One text tells what the other asks, in the same words."""
    if _QUESTION_MARKS.isdisjoint(pair.a.text + pair.b.text):
        return
    ours, theirs = _sentences(pair.a), _sentences(pair.b)
    for words, x in ours.items():
        y = theirs.get(words)
        if y and ((_tells(pair.a, x) and _asks(pair.b, y)) or (_asks(pair.a, x) and _tells(pair.b, y))):
            yield Edit(x, y)


def _sentences(text: Reading) -> dict[frozenset[tuple[str, int]], range]:
    """Each by its lemmas in any order, without those that a question needs, such as "did"."""
    found = {}
    for span in text.language.sentence_spans(text.text):
        words = text.words_between(*span)
        said = (
            word
            for word in words
            if text.forms[word] not in text.language.glue and not is_punctuation(text.forms[word])
        )
        found[frozenset(Counter(text.language.stem(text.parse.lemmas[word].lower()) for word in said).items())] = words
    return found


def _last_marks(text: Reading, sentence: range) -> str:
    written = "".join(text.forms[word] for word in sentence)
    return written[max((place + 1 for place, each in enumerate(written) if each.isalnum()), default=0) :]


def _asks(text: Reading, sentence: range) -> bool:
    return not _QUESTION_MARKS.isdisjoint(_last_marks(text, sentence))


def _tells(text: Reading, sentence: range) -> bool:
    """Not a question whose mark was left out or mistyped."""
    if _asks(text, sentence):
        return False
    parse, forms = text.parse, [text.forms[word] for word in sentence]
    subjects = [word for word in sentence if parse.relations[word].startswith(("nsubj", "expl"))]
    is_inverted = bool(subjects) and any(parse.pos[word] == "AUX" for word in range(sentence.start, subjects[0]))
    first = sentence.start
    opens_with_verb = parse.pos[first] == "AUX" or (
        parse.pos[first] == "VERB" and bool(subjects) and first < subjects[0]
    )
    has_asking_word = text.language.has_question_word(forms) or any(
        parse.tags[word][:1] == "W" for word in sentence[:3]
    )
    if is_inverted or opens_with_verb or has_asking_word or text.language.is_question(forms):
        return False
    marks = _last_marks(text, sentence)
    return bool(subjects) or (marks != "..." and not (_FULL_STOPS | {"!"}).isdisjoint(marks))
