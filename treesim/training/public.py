"""Examples from public data. Of a collection that is also reported on, only the tuning half is read."""

import csv
import gzip
import json
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from treesim.datasets.meaning_sets import READERS, Grouped, half
from treesim.datasets.revision_sets import FILE_READERS
from treesim.storage.decoding import read_text, split_lines
from treesim.training.examples import REPLACED, Example

Reader = Callable[[Sequence[Path]], Iterable[Example]]
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_RELATIONS_OF_ERROR = {
    "addition": ("adds",),
    "antonym": ("contradicts",),
    "negation": ("contradicts",),
    "replaced": ("contradicts",),
    "removed": ("omits",),
    "hypernym": ("omits", "other"),
    "tense": ("other",),
}
_FIT_FROM_VOTES, _UNFIT_UP_TO_VOTES = 0.8, 0.1
_SHARED_NAMES = 0.6  # of a row's names and figures, from which it may be a translation of another


def tuning_half(file_format: str) -> Reader:
    def read(files: Sequence[Path]) -> Iterator[Example]:
        rows: Iterable[Grouped]
        if file_format in FILE_READERS:
            rows = FILE_READERS[file_format](files)
        else:
            rows = READERS[file_format](list(map(read_text, files)))
        return (Example(str(row.group), row.a, row.b, float(row.same)) for _, row in half(rows, 0))

    return read


scpp, summedits = tuning_half("scpp"), tuning_half("summedits")
argrewrite, iterater = tuning_half("argrewrite"), tuning_half("iterater")


def everyday(files: Sequence[Path]) -> Iterator[Example]:
    return (example._replace(group=example.a) for example in tuning_half("everyday")(files))


def _records(files: Sequence[Path]) -> Iterator[dict[str, Any]]:
    return (record for path in files for record in json.loads(path.read_bytes()))


def _demetr_against(files: Sequence[Path], column: str) -> Iterator[Example]:
    for record in _records(files):
        if record["pert_check"] and record["id"] % 2 == 0:
            group, text, sound = str(record["id"]), record[column], record["mt_sent"]
            relations = _RELATIONS_OF_ERROR[record["pert_name"].rpartition("_")[2]]
            yield Example(group, text, sound, 1)
            yield Example(group, text, record["pert_sent"], 0, relations=relations, mended=sound)


def demetr(files: Sequence[Path]) -> Iterator[Example]:
    return _demetr_against(files, "eng_sent")


def demetr_sources(files: Sequence[Path]) -> Iterator[Example]:
    """Texts in ten languages, against their translations."""
    return _demetr_against(files, "src_sent")


def _differing_sentences(a: str, b: str) -> tuple[str, str]:
    ours, theirs = _SENTENCE_END.split(a.strip()), _SENTENCE_END.split(b.strip())
    return " ".join(s for s in ours if s not in theirs), " ".join(s for s in theirs if s not in ours)


def condaqa(files: Sequence[Path]) -> Iterator[Example]:
    for record in (json.loads(line) for path in files for line in split_lines(read_text(path))):
        if edit := record["PassageEditID"]:
            a, b = _differing_sentences(record["original passage"], record["sentence1"])
            relations = {1: (), 2: REPLACED, 3: ("contradicts",)}[edit]
            yield Example(str(record["PassageID"]), a, b, float(edit == 1), relations=relations)


def bump(files: Sequence[Path]) -> Iterator[Example]:
    for record in _records(files):
        a, b = _differing_sentences(record["reference_summary"], record["edited_summary"])
        yield Example(str(record["article_id"]), a.replace(" .", "."), b.replace(" .", "."), 0, mended=a)


def spider_syn(files: Sequence[Path]) -> Iterator[Example]:
    """Without its swapped synonyms, some of which are loose."""
    runs = [list(run) for _, run in groupby(_records(files), lambda record: record["query"])]
    for run, following in pairwise(runs):
        group, question = run[0]["db_id"], run[0]["SpiderQuestion"]
        if len(run) > 1 and following[0]["db_id"] == group:
            yield Example(group, question, run[1]["SpiderQuestion"], 1)
            yield Example(group, question, following[-1]["SpiderQuestion"], 0)


def swords(files: Sequence[Path]) -> Iterator[Example]:
    """Substitutes are lemmas, so only words that stand as their lemma are replaced."""
    data = json.loads(gzip.decompress(files[0].read_bytes()))
    for key, substitute in data["substitutes"].items():
        target, votes = data["targets"][substitute["target_id"]], data["substitute_labels"][key]
        share, word, start = votes.count("TRUE") / len(votes), target["target"], target["offset"]
        if word == target["extra"].get("coinco_lemma") and not _UNFIT_UP_TO_VOTES < share < _FIT_FROM_VOTES:
            context = data["contexts"][target["context_id"]]["context"]
            changed = context[:start] + substitute["substitute"] + context[start + len(word) :]
            yield Example(target["context_id"], *_differing_sentences(context, changed), float(share > 0.5))


def counterfactual_nli(files: Sequence[Path]) -> Iterator[Example]:
    """For the relations. A hypothesis that follows, and is half as long, leaves something out."""
    relations = {"entailment": ("omits",), "neutral": ("adds", "other"), "contradiction": ("contradicts",)}
    for number, row in enumerate(csv.DictReader(split_lines(read_text(files[0])), delimiter="\t")):
        a, b, label = row["sentence1"], row["sentence2"], row["gold_label"]
        if label != "entailment" or 2 * len(b) < len(a):
            yield Example(str(number // 5), a, b, 0, relations=relations[label])


def banking77(files: Sequence[Path]) -> Iterator[Example]:
    """Of every other intent. A question serves the nearest by its words of a few others, if their intent is one."""
    by_intent, chance = defaultdict(list), random.Random(0)
    for row in csv.DictReader(read_text(files[0]).splitlines(keepends=True)):
        by_intent[row["category"]].append(row["text"].strip())
    intents = sorted(by_intent)[::2]
    for intent in intents:
        others = [text for other in intents if other != intent for text in by_intent[other]]
        for query in chance.sample(by_intent[intent], 30):
            own = [text for text in by_intent[intent] if text != query]
            for label, candidates in ((1, chance.sample(own, 5)), (0, chance.sample(others, 200))):
                words = set(query.lower().split())
                nearest = max(candidates, key=lambda text: _overlap(words, set(text.lower().split())))
                yield Example(intent, query, nearest, label, "serves")


def _overlap(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / max(len(ours | theirs), 1)


def _names(text: str) -> frozenset[str]:
    """Names and figures, which survive translation."""
    return frozenset(re.findall(r"(?<=[ (])[A-Z]\w+|\d+", text))


def _translation_test(spanish: Path) -> Callable[[str], bool]:
    """Whether a text may be what a row of PAWS-X's test half translates, or another translation of that."""
    by_name = defaultdict(list)
    for _, row in half(READERS["pawsx"]([read_text(spanish)]), 1):
        for name in (names := _names(f"{row.a} {row.b}")):
            by_name[name].append(names)

    def may_be_tested(text: str) -> bool:
        names = _names(text)
        candidates = (other for name in names for other in by_name.get(name, ()))
        return len(names) < 2 or any(
            len(names & o) >= _SHARED_NAMES * max(min(len(names), len(o)), 2) for o in candidates
        )

    return may_be_tested


def paws(files: Sequence[Path]) -> Iterator[Example]:
    """The English file, and then PAWS-X's Spanish one."""
    may_be_tested = _translation_test(files[1])
    for line in split_lines(read_text(files[0]))[1:]:
        _, a, b, label = line.split("\t")
        if not may_be_tested(f"{a} {b}"):
            a, b = (re.sub(r" (?=[,.;:)]|'s)|(?<=\() ", "", text) for text in (a, b))
            yield Example(" ".join(sorted(_names(a))), a, b, float(label))


def pawsx(files: Sequence[Path]) -> Iterator[Example]:
    """The Spanish file first. Rows are the same in every language, and the two halves share sentences."""
    may_be_tested = _translation_test(files[0])
    by_language = [list(tuning_half("pawsx")([path])) for path in files]
    safe = {example.group for example in by_language[0] if not may_be_tested(f"{example.a} {example.b}")}
    return (example for examples in by_language for example in examples if example.group in safe)


def ced(files: Sequence[Path]) -> Iterator[Example]:
    return (example for path in files for example in tuning_half("ced")([path]))
