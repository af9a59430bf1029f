"""How often the first difference covers the error that was planted in DEMETR's translations."""

import random
import re
from typing import Any

import treesim
from benchmarks.harness import demetr, report
from treesim.results.marking import unshared_words
from treesim.results.verdict import Verdict

_SAMPLE, _WIDEST = 400, 8


def covers(verdict: Verdict, record: dict[str, Any]) -> bool:
    """The planted error is what the perturbed translation has that the sound one has not."""
    if not verdict.differences:
        return False
    first, (removed, planted) = verdict.differences[0], unshared_words(record["mt_sent"], record["pert_sent"])
    if max(len(first.a.split()), len(first.b.split())) > _WIDEST:
        return False
    if first.span_b and any(span[0] < first.span_b[1] and first.span_b[0] < span[1] for span in planted if span):
        return True
    gone = {word for span in removed if span for word in re.findall(r"\w+", record["mt_sent"][slice(*span)].lower())}
    return not planted and not gone.isdisjoint(re.findall(r"\w+", first.a.lower()))  # the error is an omission


def main() -> None:
    records, model = random.Random(0).sample(demetr(1), _SAMPLE), treesim.load()
    for name, key in (("the human translation", "eng_sent"), ("the unperturbed one", "mt_sent")):
        verdicts = model.check([record[key] for record in records], [record["pert_sent"] for record in records])
        hits = list(map(covers, verdicts, records))
        report(f"first difference covers the error, against {name}", sum(hits), _SAMPLE, ">= 0.95", "")
        flagged = [hit for hit, verdict in zip(hits, verdicts) if not verdict]
        report("  of the pairs that are not called the same", sum(flagged), len(flagged), "", "")
