"""`diff` on documents assembled from DEMETR with known edits, moves and new line breaks; and how its time grows."""

import random
import textwrap
from collections import Counter
from typing import Any, NamedTuple

import treesim
from benchmarks.harness import demetr, medians, pairs_of, report
from treesim.jobs.diff.entries import Change
from treesim.languages.english import ENGLISH

_PARAGRAPH, _DOCUMENTS = 5, 4


class Item(NamedTuple):
    fate: str
    old: str
    new: str


def _edited(record: dict[str, Any], fate: str) -> Item:
    new = {"changed": record["pert_sent"], "reworded": record["mt_sent"], "removed": ""}.get(fate, record["eng_sent"])
    return Item(fate, "" if fate == "added" else record["eng_sent"], new)


def _versions(items: list[Item], generator: random.Random) -> tuple[str, str]:
    """One paragraph in twenty moves, and all are wrapped anew."""
    paragraphs = [items[start : start + _PARAGRAPH] for start in range(0, len(items), _PARAGRAPH)]
    moved = list(paragraphs)
    for _ in range(min(5, len(moved) // 20)):
        moved.insert(generator.randrange(len(moved)), moved.pop(generator.randrange(len(moved))))

    def written(order: list[list[Item]], side: str, width: int) -> str:
        texts = (" ".join(getattr(item, side) for item in paragraph) for paragraph in order)
        return "\n\n".join(textwrap.fill(text, width, break_on_hyphens=False, break_long_words=False) for text in texts)

    return written(paragraphs, "old", 72), written(moved, "new", 100)


def _called(item: Item, changes: list[Change]) -> set[str]:
    """The statuses of the entries that hold its words."""
    side, text = ("new", item.new) if item.new else ("old", item.old)
    held = ((change.status, " ".join(getattr(change, side).split())) for change in changes)
    text = " ".join(text.split())
    return {status for status, expected in held if len(expected) > 12 and (expected in text or text in expected)}


def _accuracy(half: int) -> None:
    right, total = Counter[str](), Counter[str]()
    for seed in range(_DOCUMENTS):
        generator, records = random.Random(seed), demetr(half)
        generator.shuffle(records)
        ordered = sorted({record["id"]: record for record in records}.values(), key=lambda record: int(record["id"]))
        fates = generator.choices(
            ["unchanged", "changed", "reworded", "added", "removed"], [10, 4, 4, 1, 1], k=len(ordered)
        )
        items = list(map(_edited, ordered, fates))
        changes = treesim.load().diff(*_versions(items, generator)).changes
        for item in items:
            called = _called(item, changes)
            total[item.fate] += 1
            right[item.fate] += (
                "changed" in called
                if item.fate == "changed"
                else item.fate in called and called <= {item.fate, "unchanged"}
            )
    report("changes of meaning that are called changed", right["changed"], total["changed"], ">= 0.95", "")
    report("rewordings that are called reworded", right["reworded"], total["reworded"], ">= 0.75", "")
    found, made = (counts["added"] + counts["removed"] for counts in (right, total))
    report("additions and removals that are found", found, made, ">= 0.90", "")


def _timing() -> None:
    records = list({record["id"]: record for record in demetr(1)}.values())
    filler = [
        text
        for text in dict.fromkeys(pairs_of("paws-dev")[0] + pairs_of("paws-dev")[1])
        if len(ENGLISH.sentences(text)) == 1
    ]

    def versions(length: int, edits: int) -> tuple[str, str]:
        items, generator = [Item("unchanged", text, text) for text in filler[:length]], random.Random(0)
        for number, record in enumerate(records[:edits]):
            items.insert(generator.randrange(len(items)), _edited(record, ("changed", "reworded")[number % 2]))
        return _versions(items, generator)

    model, cases = treesim.load(cache=False), (versions(1000, 20), versions(10_000, 20), versions(10_000, 200))
    model.diff(*cases[0]).to_dict()
    t = medians(3, **{f"case{n}": lambda case=case: model.diff(*case).to_dict() for n, case in enumerate(cases)})
    words = len(cases[1][0].split())
    report(f"diff of {words:,} words / a tenth of them, the same 20 edits", t["case1"], t["case0"], "<= 3")
    report("the same with 200 edits / the short one with 20", t["case2"], t["case0"], "<= 11")


def main() -> None:
    _accuracy(half=1)
    _timing()
