"""What "only" and "not" apply to."""

from collections.abc import Iterator
from itertools import takewhile

from treesim.languages.markers import FOCUS, MODALITY, PERSON, QUANTIFIER, Marker
from treesim.meaning.comparison import AlignedPair, Edit
from treesim.parsing.reading import Reading

_NOMINAL = ("NOUN", "PROPN", "ADJ", "NUM", "PRON")


def other_focus(pair: AlignedPair) -> Iterator[Edit]:
    ours, theirs = map(_focusing, (pair.a, pair.b))
    for x, y in zip(ours, theirs) if len(ours) == len(theirs) else ():
        focus_a, focus_b = _focus(pair.a, x), _focus(pair.b, y)
        partners = {pair.partner[word] for word in focus_a if word in pair.partner}
        if partners and focus_b and partners.isdisjoint(focus_b):
            yield Edit(_spanning(x.words.start, focus_a[0]), _spanning(y.words.start, focus_b[0]))


def _focusing(text: Reading) -> list[Marker]:
    """Not the adjective of "the only way"."""
    determined = {word + 1 for word, relation in enumerate(text.parse.relations) if relation in ("det", "nmod:poss")}
    return [marker for marker in text.markers if marker.kind == FOCUS and marker.words.start not in determined]


def focus_on_one_side(pair: AlignedPair) -> Iterator[Edit]:
    if pair.is_close:
        yield from (Edit(a=marker.words) for marker in pair.markers.lone_a if marker.kind == FOCUS)
        yield from (Edit(b=marker.words) for marker in pair.markers.lone_b if marker.kind == FOCUS)


def _focus(text: Reading, marker: Marker) -> list[int]:
    """The words that it may single out: the next phrase, or before a verb all that follows, or else the last word."""
    pos, persons = text.parse.pos, [found.head for found in text.markers if found.kind == PERSON]
    telling = sorted([*text.content, *persons])
    clause = list(takewhile(lambda word: pos[word] != "PUNCT", range(marker.words.stop, len(pos))))
    following = [word for word in telling if word in clause]
    if not following or text.forms[marker.words.start] in text.language.trailing_focus_words:
        return [word for word in telling if word < marker.words.start][-1:]
    if pos[clause[0]] in ("VERB", "AUX") and text.parse.relations[clause[0]] != "amod":
        return following
    return [following[0], *takewhile(lambda word: pos[word] in _NOMINAL, range(following[0] + 1, len(pos)))]


def _spanning(*words: int) -> range:
    return range(min(words), max(words) + 1)


def other_negated_word(pair: AlignedPair) -> Iterator[Edit]:
    """ "Does not promise to pay" and "promises not to pay", or "not definitely" and "definitely not"."""
    a, b = pair.a, pair.b
    if len(a.negations) == len(b.negations) == 1:
        (x,), (y,) = a.negations, b.negations
        # "Has no money" is "does not have money", so two different words are compared by their clauses.
        find_target = _negated_word if a.forms[x] == b.forms[y] else _verb_above
        target_a, target_b = find_target(a, x), find_target(b, y)
        back = {theirs: ours for ours, theirs in pair.partner.items()}
        if target_a in pair.partner and target_b in back and pair.partner[target_a] != target_b:
            is_outside = pair.partner[target_a] < y or back[target_b] < x
            if is_outside:
                yield Edit(_spanning(x, target_a), _spanning(y, target_b))


def _negated_word(text: Reading, negation: int) -> int:
    """A quantifier or an adverb of certainty right after it, or else its verb."""
    for marker in text.markers:
        is_adverb = marker.kind == MODALITY and text.parse.pos[marker.words.start] == "ADV"
        if marker.words.start == negation + 1 and (is_adverb or marker.kind == QUANTIFIER):
            return negation + 1
    return text.parse.heads[negation]


def _verb_above(text: Reading, word: int) -> int:
    while word >= 0 and text.parse.pos[word] != "VERB":
        word = text.parse.heads[word]
    return word


def negation_on_one_side(pair: AlignedPair) -> Iterator[Edit]:
    """Where no other word could take it up, as "unsafe" does for "not safe"."""
    a, b = pair.a, pair.b
    taken = set(pair.account.partner.values())
    ours = [w for w in range(len(a.forms)) if w not in pair.account.partner and a.says_something(w)]
    theirs = [w for w in range(len(b.forms)) if w not in taken and b.says_something(w)]
    if len(ours + theirs) == 1 and set(ours) <= set(a.negations) and set(theirs) <= set(b.negations):
        yield Edit(*(_spanning(*words) if words else range(0) for words in (ours, theirs)))
