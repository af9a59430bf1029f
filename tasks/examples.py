"""Examples: all that one source offers a judge, without any text of a test set."""

import math
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from treesim.common.hashing import sha256
from treesim.config.dataset import Dataset
from treesim.datasets import catalogue
from treesim.errors import InputError
from treesim.training import recipes
from treesim_configs import shipped
from treesim_tasks.download import Download
from treesim_tasks.read_pairs import ReadPairs
from treesim_tasks.records import record
from treesim_tasks.stage import Facts, Stage

if TYPE_CHECKING:
    from treesim.training.examples import Example

_FILE = "examples.jsonl"
_OWN_HELD_OUT = 0.25


class Examples(Stage):
    source: str = record(str)  # of configs/training.toml

    @property
    def label(self) -> str:
        return self.source

    @cached_property
    def entry(self) -> dict[str, Any]:
        return recipes.source(self.source)

    @cached_property
    def written(self) -> list[Path]:
        return recipes.written_files(self.entry["written"]) if "written" in self.entry else []

    @cached_property
    def downloads(self) -> list[Download]:
        of_datasets = [file for name in self.entry.get("datasets", ()) for file in catalogue.entry(name)["files"]]
        files = self.entry.get("files", of_datasets)
        return [Download(site=self.site, file=catalogue.remote_file(file)) for file in files]

    @cached_property
    def test_sets(self) -> list[ReadPairs]:
        names = (name for suite in shipped("training")["test_sets"] for name in catalogue.members(suite))
        return [ReadPairs(site=self.site, dataset=Dataset(name)) for name in names]

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {task.label: task for task in (*self.downloads, *self.test_sets)}

    def settings(self) -> Mapping[str, Any]:
        return {"reader": self.entry["reader"], "written": list(map(sha256, self.written))}

    def build(self, folder: Path, facts: Facts) -> None:
        from treesim.training.examples import write_examples

        examples = self.read()
        write_examples(folder / _FILE, examples)
        facts["examples"] = len(examples)

    def read(self) -> list["Example"]:
        from treesim.training.mixing import letters, sentences_of, usable

        tested = {letters(text) for task in self.test_sets for pair in task.every_pair() for text in pair}
        sources = {source for task in self.test_sets if task.facts.get("sources") for source in task.every_reference()}
        tested.update(sentence for source in sources for sentence in sentences_of(source))
        reader = resolve_name(f"treesim.training.{self.entry['reader']}")
        return usable(reader([*self.written, *(task.downloaded for task in self.downloads)]), tested)

    def load(self) -> list["Example"]:
        from treesim.training.examples import read_examples

        return read_examples(self.path / _FILE)


class OwnExamples(Examples):
    """The labelled pairs of a user's file, or of a tuning set."""

    dataset: Dataset = record(Dataset)
    source: str = record(str, default="")

    @property
    def label(self) -> str:
        return self.dataset.name

    @cached_property
    def entry(self) -> dict[str, Any]:
        return {"credit": self.dataset.name, "licence": "its owner's", "held_out": _OWN_HELD_OUT, "joins": True}

    @cached_property
    def pairs(self) -> ReadPairs:
        return ReadPairs(site=self.site, dataset=self.dataset)

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {"pairs": self.pairs}

    def settings(self) -> Mapping[str, Any]:
        return {}

    def read(self) -> list["Example"]:
        from treesim.training.mixing import labelled_examples, usable

        if self.pairs.facts["metric"] != "roc_auc" or self.pairs.facts["answers"]:
            raise InputError(f"{self.label}: training needs pairs of texts that are labelled yes or no.")
        gold = self.pairs.column("gold").tolist()
        rows = [(*pair, label) for pair, label in zip(self.pairs.every_pair(), gold) if not math.isnan(label)]
        a, b, labels = zip(*rows)
        yes = max(labels)
        return usable(labelled_examples(a, b, [label == yes for label in labels]), ())
