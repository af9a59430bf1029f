"""Finding markers by a table of closed classes, and tenses by the parser's morphology."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from treesim.languages import markers
from treesim.languages.english.marker_words import NEGATED_AFTER, NEGATED_BEFORE
from treesim.languages.markers import Marker, Parsed

_LONGEST = 4  # words in a phrase
_OPTIONAL_KINDS = (markers.PREPOSITION, markers.COORDINATOR, markers.PERSON)
_OPTIONAL_SENSES = frozenset({"none", "all", "some", "cause", "concession", "meanwhile", "condition"})
_TIMES = {"VBD": markers.PAST, "VBZ": markers.PRESENT, "VBF": markers.FUTURE}
_AUXILIARY = ("aux", "aux:pass", "cop")


@dataclass(frozen=True)
class MarkerReader:
    # By kind and sense, as in English. A phrase's first word may be given as its lemma.
    senses: Mapping[str, Mapping[str, str]]
    negations: Callable[[Sequence[str]], list[int]]
    forbidding: frozenset[str] = frozenset()  # modals that forbid when negated, as "must" does and "have to" does not
    future_auxiliaries: frozenset[str] = frozenset()  # lemmas, before an infinitive
    present_may_be_future: bool = False

    @cached_property
    def _phrases(self) -> dict[str, tuple[str, frozenset[str]]]:
        """Without their spaces, as parsers cut "jusqu'à" and 不可以 in more than one way."""
        found: dict[str, tuple[str, frozenset[str]]] = {}
        for kind, by_sense in self.senses.items():
            for sense, listed in by_sense.items():
                for phrase in listed.replace(" ", "").split(","):
                    known_kind, known = found.get(phrase, (kind, frozenset()))
                    found[phrase] = kind, (known if known_kind == kind else frozenset()) | {sense}
        return found

    def words_of(self, kind: str) -> frozenset[str]:
        return frozenset(phrase for phrase, (its_kind, _) in self._phrases.items() if its_kind == kind)

    def __call__(self, parse: Parsed, forms: Sequence[str]) -> list[Marker]:
        listed = (self._marker(parse, forms, *found) for found in self._listed(parse, forms))
        return [*filter(None, listed), *self._tenses(parse)]

    def _listed(self, parse: Parsed, forms: Sequence[str]) -> Iterator[tuple[range, str]]:
        start = 0
        while start < len(forms):
            spellings = (
                (range(start, stop), first + "".join(forms[start + 1 : stop]))
                for stop in range(min(start + _LONGEST, len(forms)), start, -1)
                for first in (forms[start], parse.lemmas[start])
            )
            found = next((each for each in spellings if each[1] in self._phrases), None)
            if found:
                yield found
            start = found[0].stop if found else start + 1

    def _marker(self, parse: Parsed, forms: Sequence[str], words: range, phrase: str) -> Marker | None:
        (kind, senses), first = self._phrases[phrase], words.start
        if len(words) == 1 and kind != markers.QUANTIFIER and _is_noun(parse, first):
            return None
        head = first if kind == markers.PERSON else _word_about(parse, words, kind)
        if kind == markers.MODALITY and self._is_negated(parse, forms, words):
            negated = NEGATED_AFTER if {phrase, parse.lemmas[first]} & self.forbidding else NEGATED_BEFORE
            senses = frozenset(negated.get(sense, sense) for sense in senses)
        is_optional = kind in _OPTIONAL_KINDS or not senses.isdisjoint(_OPTIONAL_SENSES)
        return Marker(kind, words, senses, head, is_optional)

    def _is_negated(self, parse: Parsed, forms: Sequence[str], words: range) -> bool:
        """By a word of its clause that is not its own."""
        stops = [word for word, pos in enumerate(parse.pos) if pos in ("PUNCT", "SCONJ", "CCONJ") and word not in words]
        start = max((word for word in stops if word < words.start), default=-1)
        end = min((word for word in stops if word > words.start), default=len(forms))
        return any(start < word < end and word not in words for word in self.negations(forms))

    def _tenses(self, parse: Parsed) -> Iterator[Marker]:
        chains = defaultdict(list)
        for word, (head, relation) in enumerate(zip(parse.heads, parse.relations)):
            if parse.tags[word].startswith("VB"):
                chains[head if relation in _AUXILIARY else word].append(word)
        for verb, chain in chains.items():
            if finite := [word for word in chain if parse.tags[word] in _TIMES]:
                is_close = chain[-1] - chain[0] < _LONGEST
                words = range(chain[0], chain[-1] + 1) if is_close else range(finite[0], finite[0] + 1)
                yield Marker(markers.TENSE, words, self._times(parse, finite[0], chain), verb, True)

    def _times(self, parse: Parsed, finite: int, chain: Sequence[int]) -> frozenset[str]:
        """The perfect counts as past."""
        time, others = _TIMES[parse.tags[finite]], {parse.tags[word] for word in chain if word != finite}
        if time != markers.PRESENT:
            return frozenset({time})
        if parse.lemmas[finite] in self.future_auxiliaries and parse.relations[finite] != "aux:pass":
            return frozenset({markers.FUTURE} if "VB" in others else {markers.FUTURE, time})
        if "VBN" in others and "VB" not in others and parse.relations[finite] == "aux":
            return frozenset({markers.PAST})
        return frozenset({time, markers.FUTURE} if self.present_may_be_future else {time})


def _is_noun(parse: Parsed, word: int) -> bool:
    """As in "le pouvoir". A tag alone is too often wrong."""
    return word > 0 and parse.pos[word - 1] == "DET" and parse.pos[word] in ("NOUN", "PROPN")


def _word_about(parse: Parsed, words: range, kind: str) -> int:
    """A modal that heads its clause is about the verb below it; any other marker is about its head."""
    if kind == markers.MODALITY and parse.relations[words.start] not in (*_AUXILIARY, "advmod"):
        verbs = (word for word in range(words.stop, len(parse.pos)) if parse.pos[word] == "VERB")
        return next(verbs, words.start)
    word = words[-1]
    while word in words and parse.heads[word] >= 0:
        word = parse.heads[word]
    return word
