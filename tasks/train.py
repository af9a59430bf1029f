"""Train: a judge's adapter."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from treesim.common.hashing import sha256
from treesim.config.dataset import Dataset
from treesim.config.judges import ADAPTER
from treesim.config.resources import Resource
from treesim.training.recipes import Schedule
from treesim_tasks.examples import Examples, OwnExamples
from treesim_tasks.records import record
from treesim_tasks.stage import Facts, Stage

if TYPE_CHECKING:
    from treesim.training.examples import Example


@dataclass(frozen=True)
class Portion:
    """So many examples of a source of the recipe, or of a labelled data set."""

    count: int
    source: str = ""
    dataset: Dataset | None = None


@dataclass(frozen=True)
class Course:
    """All that an adapter depends on."""

    base: Resource  # with the adapter to go on from, if any
    schedule: Schedule
    portions: tuple[Portion, ...]
    named: tuple[str, str] = ("", "")  # the base and its revision, for the card of a new judge
    earlier: "Course | None" = None  # the round of training that this one goes on from


class Train(Stage):
    course: Course = record(Course)

    @property
    def label(self) -> str:
        return self.course.base.identity.partition("@")[0].rpartition("/")[2]

    @property
    def adapter(self) -> Path:
        return self.path / ADAPTER

    @cached_property
    def sources(self) -> list[Examples]:
        return [
            OwnExamples(site=self.site, dataset=portion.dataset)
            if portion.dataset
            else Examples(site=self.site, source=portion.source)
            for portion in self.course.portions
        ]

    @cached_property
    def earlier(self) -> "Train | None":
        return Train(site=self.site, course=self.course.earlier) if self.course.earlier else None

    @property
    def rounds(self) -> list["Train"]:
        return [*self.earlier.rounds, self] if self.earlier else [self]

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {task.label: task for task in self.sources} | ({"earlier round": self.earlier} if self.earlier else {})

    def settings(self) -> Mapping[str, Any]:
        base, portions = self.course.base, zip(self.sources, self.course.portions)
        mix = [(task.label, portion.count, task.entry["held_out"]) for task, portion in portions]
        return {"base": base.identity, "start": base.adapter_hash, "mix": mix, **asdict(self.course.schedule)}

    def split(self) -> dict[str, tuple[list["Example"], list["Example"]]]:
        """Of each source, what is trained on and what is held out."""
        from treesim.training.mixing import split

        return {
            task.label: split(task.load(), portion.count, task.entry["held_out"], self.course.schedule.seed)
            for task, portion in zip(self.sources, self.course.portions)
        }

    def build(self, folder: Path, facts: Facts) -> None:
        from treesim.neural.adapter import serialised
        from treesim.training.adapting import adapted

        base, chosen = self.course.base, {name: trained for name, (trained, _) in self.split().items()}
        examples = [example for trained in chosen.values() for example in trained]
        # It lies beside the output, whose unfinished folder a killed run loses.
        checkpoint = self.path.with_name(f"{self.path.name}.checkpoint")
        if self.earlier:
            base = replace(base, adapter=str(self.earlier.path), adapter_hash=sha256(self.earlier.adapter))
        adapter = adapted(base, examples, self.course.schedule, self.site.workers.count, checkpoint)
        (folder / ADAPTER).write_bytes(serialised(adapter))
        facts["examples"] = {name: len(trained) for name, trained in chosen.items()}
        facts["tasks"] = sorted({example.task for example in examples})
        checkpoint.unlink(missing_ok=True)
