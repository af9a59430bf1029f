"""`verify`: its time against sentence-by-sentence entailment, its growth, and whether it points at the right words."""

import json
import random
import sys
import tempfile
from itertools import count, product
from pathlib import Path

import treesim
from benchmarks.harness import TREESIM, files_of, labelled_pairs, medians, report, run
from treesim.datasets import catalogue
from treesim.datasets.benchmarks import read_benchmark
from treesim.datasets.grounded_sets import json_lines
from treesim.datasets.pairs import Pair
from treesim.evaluation.baselines import closest_pairs, plain_sentences
from treesim.parsing.parse import plain
from treesim.results.support import Support

_TIMED, _WORDS = 40, 2000
_BASELINE = """import json, sys, sentence_transformers
pairs = sorted(map(tuple, json.load(open(sys.argv[1]))), key=lambda pair: len(pair[0]) + len(pair[1]))
sentence_transformers.CrossEncoder(sys.argv[2], device="cpu").predict(pairs)"""


def answers_of(name: str) -> list[Pair]:
    return read_benchmark(catalogue.entry(name), files_of(name))


def verified(model: treesim.Model, answers: list[Pair]) -> list[Support]:
    return model.verify([plain(a.b) for a in answers], [a.references for a in answers], [a.question for a in answers])


def speed() -> None:
    """Whole processes with an empty sentence cache. The baseline gets its distinct pairs ready made."""
    model, answers = treesim.load(), random.Random(0).sample(labelled_pairs("grounded"), _TIMED)
    language, nli = model.tools.language, model.tools.cross_encoder().model.location
    split = [plain_sentences(plain(answer.b), answer.references, language) for answer in answers]
    every = {pair for said, known in split for pair in product(known, said)}
    closest = {pair for said, known in split for text in said for pair in closest_pairs(text, known, language)}
    with tempfile.TemporaryDirectory() as home:
        rows, caches = Path(home, "answers.jsonl"), count()
        records = ({"answer": plain(a.b), "contexts": a.references, "question": a.question} for a in answers)
        rows.write_text("\n".join(map(json.dumps, records)))

        def ours() -> None:
            extra = {"TREESIM_SENTENCE_CACHE": f"{home}/{next(caches)}"}
            run([TREESIM, "verify", str(rows)], home, extra, statuses=(0, 1))

        def theirs(pairs: set[tuple[str, str]]) -> None:
            Path(home, "pairs.json").write_text(json.dumps(sorted(pairs)))
            run([sys.executable, "-c", _BASELINE, f"{home}/pairs.json", nli], home, {"HF_HUB_OFFLINE": "1"})

        verified(model, answers[:1])  # fetches, exports and compiles
        t = medians(1, ours=ours, every=lambda: theirs(every), closest=lambda: theirs(closest))
    report(f"verify / every source sentence ({len(every):,} pairs)", t["ours"], t["every"], "<= 0.25")
    report(f"verify / the three closest ({len(closest):,} pairs)", t["ours"], t["closest"], "")


def growth() -> None:
    """One summary against a source that is new each time: of 2,000 words, and of ten times as many."""
    answers = list({answer.references: answer for answer in answers_of("ragtruth-summary-test")}.values())
    words, summary = " ".join(answer.references[0] for answer in answers).split(), plain(answers[0].b)
    model, editions = treesim.load(), count()

    def against(size: int) -> None:
        model.verify(summary, f"{' '.join(words[:size])} Edition {next(editions)}.")

    against(_WORDS)
    t = medians(3, short=lambda: against(_WORDS), long=lambda: against(10 * _WORDS))
    report(f"verify against {10 * _WORDS:,} words / against {_WORDS:,}", t["long"], t["short"], "<= 10")


def location() -> None:
    model, hits = treesim.load(), list[bool]()
    for name in (name for name in catalogue.members("grounded") if name.startswith("ragtruth")):
        responses = (response for record in json_lines(files_of(name)[0]) for response in record["responses"])
        marks = {response["response"]: response["labels"] for response in responses}
        for found in verified(model, [answer for answer in answers_of(name) if not answer.gold]):
            for weakest in found.faults[:1]:
                start, end = weakest.span
                hits.append(any(mark["start"] < end and start < mark["end"] for mark in marks[found.answer]))
    report("weakest claim overlaps a marked span / rightly flagged", sum(hits), len(hits), ">= 0.70", "")


def main() -> None:
    speed()
    growth()
    location()
