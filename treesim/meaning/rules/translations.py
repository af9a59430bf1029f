"""What a translation must keep. Its words stand in another order, so markers are compared by their senses alone."""

from collections.abc import Iterator

from treesim.languages import markers
from treesim.languages.markers import Marker
from treesim.meaning.comparison import AlignedPair, Edit
from treesim.parsing.reading import Reading

_OPPOSED = ({markers.EARLIER, markers.LATER}, {"condition", "exception"}, {"and", "or"})
_NEGATIVE = frozenset({"impossible", "unnecessary", "discouraged", "exception"})


def _both_have_grammar(pair: AlignedPair) -> bool:
    return pair.is_translation and pair.a.language.has_grammar and pair.b.language.has_grammar


def _unanswered(pair: AlignedPair, kind: str) -> list[list[Marker]]:
    """In each text, the markers of a kind whose sense the other text has nowhere."""

    def of(text: Reading, other: Reading) -> list[Marker]:
        said = {sense for marker in other.markers for sense in marker.senses}
        return [marker for marker in text.markers if marker.kind == kind and said.isdisjoint(marker.senses)]

    return [of(pair.a, pair.b), of(pair.b, pair.a)] if _both_have_grammar(pair) else [[], []]


def other_force(pair: AlignedPair) -> Iterator[Edit]:
    """ "Will" is a tense in other languages."""
    sides = _unanswered(pair, markers.MODALITY)
    ours, theirs = ([modal for modal in side if modal.senses - {"certain", "never"}] for side in sides)
    return (Edit(x.words, y.words) for x, y in zip(ours, theirs))


def qualified_on_one_side(pair: AlignedPair) -> Iterator[Edit]:
    """By a modal or by "only", which entailment may vouch for, as another language can say it with an ending."""
    for kind in () if pair.is_vouched_for() else (markers.MODALITY, markers.FOCUS):
        ours, theirs = ([marker for marker in side if not marker.is_optional] for side in _unanswered(pair, kind))
        if bool(ours) != bool(theirs):
            yield Edit(a=ours[0].words) if ours else Edit(b=theirs[0].words)


def other_quantifier(pair: AlignedPair) -> Iterator[Edit]:
    return (Edit(x.words, y.words) for x, y in zip(*_unanswered(pair, markers.QUANTIFIER)))


def opposed_connective(pair: AlignedPair) -> Iterator[Edit]:
    for kind in (markers.CONNECTIVE, markers.COORDINATOR):
        for x, y in zip(*_unanswered(pair, kind)):
            if any(senses <= x.senses | y.senses for senses in _OPPOSED):
                yield Edit(x.words, y.words)


def other_time(pair: AlignedPair) -> Iterator[Edit]:
    """All of one text is in the past, and none of the other. Languages part the present from the future unalike."""
    ours, theirs = ([m for m in text.markers if m.kind == markers.TENSE] for text in (pair.a, pair.b))
    past_a, past_b = ({markers.PAST in tense.senses for tense in side} for side in (ours, theirs))
    if _both_have_grammar(pair) and past_a and past_b and past_a.isdisjoint(past_b):
        yield Edit(ours[0].words, theirs[0].words)


def negation_on_one_side(pair: AlignedPair) -> Iterator[Edit]:
    """Unless entailment is sure that another word takes it up, as "kostenlos" does for "no charge"."""
    if _both_have_grammar(pair) and _is_negative(pair.a) != _is_negative(pair.b) and not pair.is_vouched_for():
        ours, theirs = (
            range(t.negations[0], t.negations[0] + 1) if t.negations else range(0) for t in (pair.a, pair.b)
        )
        if ours or theirs:
            yield Edit(ours, theirs)


def _is_negative(text: Reading) -> bool:
    return bool(text.negations) or any(not _NEGATIVE.isdisjoint(marker.senses) for marker in text.markers)


def figure_on_one_side(pair: AlignedPair) -> Iterator[Edit]:
    """In digits. Without grammar the other text may have it in words, and entailment has to be sure of that."""
    if not pair.is_translation or pair.mentions.rivals or (pair.is_vouched_for() and not _both_have_grammar(pair)):
        return
    for side, (text, lacking) in enumerate(zip((pair.a, pair.b), pair.mentions.lacking)):
        for mention in lacking:
            if any(map(str.isdigit, text.text[mention.start : mention.end])):
                words = text.words_between(mention.start, mention.end)
                yield Edit(b=words) if side else Edit(a=words)


def not_entailed(pair: AlignedPair) -> Iterator[Edit]:
    """Both ways. No word is accounted for exactly, so alike vectors must not outweigh the entailment model."""
    if pair.is_translation and pair.weaker_way < 0:
        yield pair.whole
