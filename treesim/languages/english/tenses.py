"""When each finite clause of an English text takes place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from treesim.languages.english.grammar import FORMS_OF_BE, FORMS_OF_HAVE
from treesim.languages.markers import FUTURE, MODALITY, PAST, PRESENT, TENSE, Marker, Parsed

_TIME_OF_TAG = {"VBD": PAST, "VBZ": PRESENT, "VBP": PRESENT}
# Before "to", these give the next verb its time.
_PERIPHRASES = {"used": PAST, "going": FUTURE, "about": FUTURE}
_AUXILIARY = ("aux", "aux:pass", "cop")


def tenses(parse: Parsed, forms: Sequence[str], markers: Sequence[Marker]) -> Iterator[Marker]:
    auxiliaries, subjects = defaultdict(list), set()
    for word, (head, relation) in enumerate(zip(parse.heads, parse.relations)):
        if relation in _AUXILIARY:
            auxiliaries[head].append(word)
        elif "subj" in relation or relation == "expl":
            subjects.add(head)
    under_modal = {marker.head for marker in markers if marker.kind == MODALITY and "certain" not in marker.senses}
    for verb, tag in enumerate(parse.tags):
        if (
            verb > 2
            and tag == "VB"
            and forms[verb - 1] == "to"
            and _is_periphrasis(parse, forms, verb - 2, auxiliaries)
        ):
            yield Marker(TENSE, range(verb - 2, verb + 1), frozenset({_PERIPHRASES[forms[verb - 2]]}), verb, True)
        elif _is_verb_taken_for_noun(parse, verb):
            yield Marker(TENSE, range(verb, verb + 1), frozenset({PRESENT}), verb, True)
        elif verb in subjects and verb not in under_modal:
            chain = [*auxiliaries[verb], *[verb] * tag.startswith("VB")]
            if chain and (senses := _times(parse, forms, chain)):
                is_close = max(chain) - min(chain) < 5
                yield Marker(TENSE, range(min(chain), (max(chain) if is_close else min(chain)) + 1), senses, verb, True)


def _is_verb_taken_for_noun(parse: Parsed, word: int) -> bool:
    """Parsers read "the patient smokes" as one noun phrase."""
    ends_compound = word > 0 and parse.relations[word - 1] == "compound" and parse.heads[word] < 0
    return ends_compound and parse.tags[word] == "NNS" and "AUX" not in parse.pos


def _is_periphrasis(parse: Parsed, forms: Sequence[str], word: int, auxiliaries: dict[int, list[int]]) -> bool:
    """Not so "is used to cut"."""
    if forms[word] == "used":
        return not auxiliaries[word] and parse.relations[word] != "acl"
    return forms[word] in _PERIPHRASES and not FORMS_OF_BE.isdisjoint(forms[max(0, word - 3) : word])


def _times(parse: Parsed, forms: Sequence[str], chain: Sequence[int]) -> frozenset[str]:
    """Of a verb and its auxiliaries. The perfect counts as past, unless it is still going on."""
    finite = chain[0]
    if forms[finite] == "will":
        return frozenset({FUTURE})
    if forms[finite] == "shall":
        return frozenset({FUTURE, PRESENT})
    time = _TIME_OF_TAG.get(parse.tags[finite], PAST if len(chain) == 1 and parse.tags[finite] == "VBN" else "")
    if time == PRESENT and forms[finite] in FORMS_OF_HAVE and len(chain) > 1:
        goes_on = parse.tags[chain[-1]] == "VBG" or forms[chain[-1]] == "got"
        return frozenset({PAST, PRESENT} if goes_on else {PAST})
    return frozenset({time} - {""})
