"""What the grammar says of the same word in each text: its time, its force, how many, and how it connects."""

from collections.abc import Iterator

from treesim.languages import markers
from treesim.languages.markers import Marker
from treesim.meaning.comparison import AlignedPair, Edit
from treesim.parsing.reading import Reading


def other_tense(pair: AlignedPair) -> Iterator[Edit]:
    for edit in _clashes(pair, markers.TENSE):
        if pair.a.forms[edit.a.start : edit.a.stop] != pair.b.forms[edit.b.start : edit.b.stop]:  # as "quit" may be
            yield edit


def other_number(pair: AlignedPair) -> Iterator[Edit]:
    """ "The file" against "the files", where nothing else was changed."""
    a, b = pair.a, pair.b
    for x, y in () if pair.edited_places else pair.account.partner.items():
        is_inflected = a.parse.pos[x] == b.parse.pos[y] == "NOUN" and a.forms[x] != b.forms[y]
        if is_inflected and _determiners(a, x) & _determiners(b, y):
            yield Edit(range(x, x + 1), range(y, y + 1))


def _determiners(text: Reading, noun: int) -> set[str]:
    return {text.forms[word] for word in text.below[noun] if text.parse.relations[word] in ("det", "nmod:poss")}


def other_force(pair: AlignedPair) -> Iterator[Edit]:
    """ "Must" against "may", or "must not" against "need not"."""
    for x, y in _clashing(pair, markers.MODALITY):
        if _exclude_each_other(pair, x, y):
            yield Edit(x.words, y.words)


def unlike_force(pair: AlignedPair) -> Iterator[Edit]:
    """A modal in one text alone, or two that need not exclude each other: "should" and "can", "will" and "may"."""
    for x, y in _clashing(pair, markers.MODALITY):
        if (_is_firm(x) or _is_firm(y)) and not _exclude_each_other(pair, x, y):
            yield Edit(x.words, y.words)
    yield from _lone(pair, markers.MODALITY)


def _exclude_each_other(pair: AlignedPair, x: Marker, y: Marker) -> bool:
    """Not "can be good" and "cannot be bad", where another word takes up the negation."""
    is_taken_up = pair.a.forms[x.words.start] == pair.b.forms[y.words.start] and pair.content.total
    return _is_firm(x) and _is_firm(y) and not is_taken_up and not markers.BINDING.isdisjoint(x.senses | y.senses)


def _is_firm(modal: Marker) -> bool:
    """A rewording may do without "shall", but not put "may" in its place."""
    return not modal.is_optional or not markers.BINDING.isdisjoint(modal.senses)


def other_quantifier(pair: AlignedPair) -> Iterator[Edit]:
    yield from _clashes(pair, markers.QUANTIFIER)
    yield from _lone(pair, markers.QUANTIFIER)


def other_order(pair: AlignedPair) -> Iterator[Edit]:
    return (Edit(x.words, y.words) for x, y in _clashing(pair, markers.CONNECTIVE) if _are_opposed(pair, x, y))


def _are_opposed(pair: AlignedPair, x: Marker, y: Marker) -> bool:
    return not pair.converse and {markers.EARLIER, markers.LATER} <= x.senses | y.senses


def other_connective(pair: AlignedPair) -> Iterator[Edit]:
    if not pair.converse:
        clashing = _clashing(pair, markers.CONNECTIVE)
        yield from (Edit(x.words, y.words) for x, y in clashing if not _are_opposed(pair, x, y))
        yield from _lone(pair, markers.CONNECTIVE)


def exchanged_clauses(pair: AlignedPair) -> Iterator[Edit]:
    """One connective, on the other of two clauses: "if it rains, we stop" and "if we stop, it rains"."""
    ours, theirs = (list(filter(_connects_clauses, text.markers)) for text in (pair.a, pair.b))
    if len(ours) == len(theirs) == 1 and ours[0].senses == theirs[0].senses:
        x, y = ours[0].head, theirs[0].head
        if pair.partner.get(x) == pair.b.parse.heads[y] and pair.partner.get(pair.a.parse.heads[x]) == y:
            yield Edit(range(x, x + 1), range(y, y + 1))


def _connects_clauses(marker: Marker) -> bool:
    return marker.kind == markers.CONNECTIVE or (marker.kind == markers.IDLE and markers.LATER in marker.senses)


def and_against_or(pair: AlignedPair) -> Iterator[Edit]:
    return _clashes(pair, markers.COORDINATOR)


def other_preposition(pair: AlignedPair) -> Iterator[Edit]:
    """Between the same two words."""
    for x, y in () if pair.converse else _clashing(pair, markers.PREPOSITION):
        if pair.partner.get(pair.a.parse.heads[x.head]) == pair.b.parse.heads[y.head]:
            yield Edit(x.words, y.words)


def other_person(pair: AlignedPair) -> Iterator[Edit]:
    """One pronoun in the place of another."""
    ours, theirs = (
        [m for m in side if m.kind == markers.PERSON] for side in (pair.markers.lone_a, pair.markers.lone_b)
    )
    for gap_a, gap_b in pair.account.gaps if pair.is_close else ():
        for x, y in zip((m for m in ours if m.head in gap_a), (m for m in theirs if m.head in gap_b)):
            yield Edit(x.words, y.words)


def _clashing(pair: AlignedPair, kind: str) -> Iterator[tuple[Marker, Marker]]:
    return ((x, y) for x, y in pair.markers.clashing if x.kind == kind)


def _clashes(pair: AlignedPair, kind: str) -> Iterator[Edit]:
    return (Edit(x.words, y.words) for x, y in _clashing(pair, kind))


def _lone(pair: AlignedPair, kind: str) -> Iterator[Edit]:
    """Unless the other text may say it in another way, as "refundable" does "can be refunded"."""
    if not pair.is_close:
        return
    ours, theirs = (
        [marker for marker in side if marker.kind == kind] for side in (pair.markers.lone_a, pair.markers.lone_b)
    )
    if len(ours) == len(theirs) == 1 and not (ours[0].is_optional and theirs[0].is_optional):
        yield Edit(ours[0].words, theirs[0].words)
        return
    if pair.edited_places > 1 and pair.is_vouched_for():
        return
    yield from (Edit(a=marker.words) for marker in ours if not (marker.is_optional or pair.content.only_b))
    yield from (Edit(b=marker.words) for marker in theirs if not (marker.is_optional or pair.content.only_a))
