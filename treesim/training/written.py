"""Examples from the model-written, model-labelled files of configs/written/, whose README gives their layouts."""

import csv
import random
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from treesim.training.examples import REPLACED, Example

_SLOT = re.compile(r"\{([^{}]*)\}")
_ORIGINAL, _HARMLESS, _CHANGED = range(3)
_REWORDED_BESIDES = 0.7  # the share of a template's other slots that are reworded around a change
_NEARLY = 0.4  # the label of a pair that differs in a minor detail, which some readers would let pass
_RELATIONS_OF_KIND = {
    **dict.fromkeys(["negation", "opposite", "direction", "number", "time-order", "role"], ("contradicts",)),
    **dict.fromkeys(["tense", "aspect", "modal", "certainty", "question-word", "can-or-must", "scope"], ("other",)),
    **dict.fromkeys(["narrower", "added-claim", "second-question", "addition"], ("adds",)),
    **dict.fromkeys(["wider", "dropped-qualifier", "dropped-detail", "omission", "hypernym"], ("omits",)),
    **dict.fromkeys(["term", "entity", "attribute", "place", "time", "preposition", "quantifier"], REPLACED),
}


def rows_of(files: Sequence[Path]) -> Iterator[dict[str, str]]:
    for path in files:
        with path.open(encoding="utf-8", newline="") as file:
            yield from csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)


def pairs(files: Sequence[Path]) -> Iterator[Example]:
    for row in rows_of(files):
        text, relations = row["text"], _RELATIONS_OF_KIND.get(row["kind"], ())
        yield from (Example(text, text, row[column], 1) for column in ("small_same", "free_same"))
        yield Example(text, text, row["small_change"], 0, relations=relations, mended=text)
        yield Example(text, text, row["free_change"], 0, relations=relations)


def edits(files: Sequence[Path]) -> Iterator[Example]:
    """Each template gives a rewording and a change with several edits, and again with one."""
    for row in rows_of(files):
        template, chance = row["template"], random.Random(row["template"])
        slots = [slot.split("|") for slot in _SLOT.findall(template)]
        changeable = [place for place, slot in enumerate(slots) if len(slot) > _CHANGED]
        text, every_slot = _filled(template), range(len(slots))
        yield Example(text, text, _filled(template, every_slot), 1)
        yield Example(text, text, _filled(template, [chance.choice(every_slot)]), 1)
        # With two changes in a row, it is not known which one its kind is of.
        of_kind = _RELATIONS_OF_KIND.get(row["kind"], ())
        chance.shuffle(changeable)
        for changed, share in zip(changeable * 2, (_REWORDED_BESIDES, 0)):
            reworded = [place for place in every_slot if place != changed and chance.random() < share]
            relations = _relations(slots[changed], row["kind"], of_kind if len(changeable) == 1 else ())
            faulty, mended = _filled(template, reworded, changed), _filled(template, reworded)
            yield Example(text, text, faulty, 0, relations=relations, mended=mended)
        if row["free_same"] and row["free_change"]:
            yield Example(text, text, row["free_same"], 1)
            yield Example(text, text, row["free_change"], 0)


def _filled(template: str, reworded: Collection[int] = (), changed: int = -1) -> str:
    parts = _SLOT.split(template)
    for place, slot in enumerate(parts[1::2]):
        choice = _CHANGED if place == changed else _HARMLESS if place in reworded else _ORIGINAL
        parts[2 * place + 1] = slot.split("|")[choice]
    return re.sub(r" (?=[,.;:?])", "", " ".join("".join(parts).split()))


def _relations(slot: Sequence[str], kind: str, of_kind: tuple[str, ...]) -> tuple[str, ...]:
    before, after = (set(re.findall(r"\w+", slot[choice].lower())) for choice in (_ORIGINAL, _CHANGED))
    if kind in ("negation", "opposite", "scope", "modal", "tense", "aspect") or "not" in before ^ after:
        return of_kind
    return ("adds",) if before < after else ("omits",) if after < before else of_kind


def triples(files: Sequence[Path]) -> Iterator[Example]:
    for row in rows_of(files):
        yield Example(row["text"], row["text"], row["same"], 1)
        yield Example(row["text"], row["text"], row["changed"], 0, relations=_RELATIONS_OF_KIND.get(row["kind"], ()))


def reports(files: Sequence[Path]) -> Iterator[Example]:
    """From these the judge learns that some pairs are nearer to the same than others."""
    for row in rows_of(files):
        text = row["text"]
        yield Example(text, text, row["same"], 1)
        yield Example(text, text, row["nearly"], _NEARLY, relations=("adds", "omits", "other"))
        yield Example(text, text, row["partly"], 0, relations=("adds", "omits", "other"))
        yield Example(text, text, row["changed"], 0, relations=REPLACED)


def questions(files: Sequence[Path]) -> Iterator[Example]:
    for text, *others in map(dict.values, rows_of(files)):
        for other, label in zip(others, (1, 1, 0, 0)):
            yield Example(text, text, other, label, relations=() if label else ("other", "adds", "omits"))


def queries(files: Sequence[Path]) -> Iterator[Example]:
    for stored, *typed in map(dict.values, rows_of(files)):
        yield from (Example(stored, query, stored, label, "serves") for query, label in zip(typed, (1, 1, 0, 0)))


def typed_pairs(files: Sequence[Path]) -> Iterator[Example]:
    """A question serves its own rewordings."""
    for example in pairs(files):
        yield Example(example.group, example.b, example.a, example.label, "serves")


def composed(files: Sequence[Path]) -> Iterator[Example]:
    """What nobody needs to write: unrelated texts, texts of two sentences, and careless typing."""
    rows, chance = list(rows_of(files)), random.Random(0)
    for row, other in zip(rows, chance.sample(rows, len(rows))):
        text, second = row["text"], other["text"]
        both, reworded = f"{text} {second}", f"{row['small_same']} {other['small_same']}"
        careless = chance.choice([text.lower(), text.rstrip(".?"), text.lower().rstrip(".?"), text.replace(",", "")])
        choices = [
            Example(text, text, second, 0, relations=("other",)),
            Example(text, text, careless, 1),
            Example(text, both, reworded, 1),
            Example(text, both, chance.choice([text, second, row["small_same"]]), 0, relations=("omits",)),
            Example(text, both, f"{row['small_same']} {other['small_change']}", 0, mended=reworded),
            Example(text, text, row["small_same"].lower().rstrip(".?"), 1),
        ]
        if row is not other:
            yield chance.choice(choices)
