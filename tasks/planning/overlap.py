"""How far the data that a model is tuned on overlap the test sets."""

import re
from collections.abc import Sequence
from itertools import product

from treesim.config.dataset import Dataset
from treesim.datasets import catalogue
from treesim.errors import InputError
from treesim_tasks.planning.planner import Planner
from treesim_tasks.read_pairs import ReadPairs


def overlap_with_tests(planner: Planner, datasets: Sequence[Dataset]) -> str:
    """A note with the counts. A file that is a test set under another name is refused."""

    def pairs(dataset: Dataset) -> list[frozenset[str]]:
        texts = ReadPairs(site=planner.site, dataset=dataset).every_pair()
        return [frozenset(re.sub(r"\W+", "", text.lower()) for text in pair) for pair in texts]

    tests = [Dataset(name) for name in catalogue.names() if catalogue.entry(name)["use"] != "tune"]
    missing = [test.name for test in tests if planner.obstacle([test])]
    seen = {test.name: set(pairs(test)) for test in tests if test.name not in missing}
    tuning_pairs = {dataset: pairs(dataset) for dataset in datasets}
    for (dataset, found), (name, test) in product(tuning_pairs.items(), seen.items()):
        if dataset.path and sum(pair in test for pair in found) > 0.9 * len(found):
            raise InputError(f"{dataset.name} is made of pairs of the test set {name}, which is for reporting only.")
    every = [pair for found in tuning_pairs.values() for pair in found]
    counts = {name: sum(pair in test for pair in every) for name, test in seen.items()}
    total = sum(any(pair in test for test in seen.values()) for pair in every)
    where = ", ".join(f"{name}: {count}" for name, count in counts.items() if count)
    note = f"{total:,} of the {len(every):,} tuning pairs also occur in test sets{f' ({where})' if where else ''}."
    return note + (f" Not available, so not checked: {', '.join(missing)}." if missing else "")
