"""Join: a whole judge. Its joining numbers are fitted on what Train held out, and its card says what it is."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from treesim.config import judges
from treesim.config.recipe import Recipe
from treesim.config.rules import rules_digest
from treesim.config.stage_versions import versions_through
from treesim_tasks.records import record
from treesim_tasks.stage import Facts, Stage
from treesim_tasks.train import Course, Train

if TYPE_CHECKING:
    from treesim.analysis.toolkit import Toolkit
    from treesim.evaluation.metrics import Floats
    from treesim.training.examples import Example

HeldOut = dict[str, list["Example"]]  # by source
Figures = dict[str, dict[str, float]]
_JOB_OF_TASK = {"same": "check", "serves": "lookup"}  # those in which the trees have a say
_FEWEST_TO_FIT = 50  # held-out pairs of a task


class Join(Stage):
    course: Course = record(Course)
    recipe: Recipe = record(Recipe)  # of the model whose trees are joined in

    @property
    def label(self) -> str:
        return self.trained.label

    @cached_property
    def trained(self) -> Train:
        return Train(site=self.site, course=self.course)

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {"adapter": self.trained}

    @cached_property
    def card_before(self) -> judges.Card:
        """That of the judge that training goes on from, or else a blank one for the base."""
        base = self.course.base
        return judges.read_card(base.adapter) if base.adapter else judges.Card(*self.course.named, base.in_integers)

    def settings(self) -> Mapping[str, Any]:
        return {
            **self.recipe.settings.changed(entailment=0).in_effect(),
            "models": [self.recipe.parser.identity, self.recipe.vectors.identity],
            "card": msgspec.to_builtins(self.card_before),
            "joins": {task.label: task.entry["joins"] for task in self.trained.sources},
            "code": [versions_through("Judge"), rules_digest()],
        }

    def build(self, folder: Path, facts: Facts) -> None:
        from treesim.analysis.toolkit import Toolkit

        before, rounds = self.card_before, self.trained.rounds
        counts = sum((Counter(each.facts["examples"]) for each in rounds), Counter[str]())
        joins = {task: judges.Join() for each in rounds for task in each.facts["tasks"]} | before.joins
        (folder / judges.ADAPTER).write_bytes(self.trained.adapter.read_bytes())
        judges.write_card(folder, msgspec.structs.replace(before, joins=joins))
        settings, figures = self.recipe.settings.changed(judge=folder), Figures()
        tools = Toolkit(settings, self.site.workers, cache=self.site.sentence_cache())
        for task, held_out in self._held_out().items():
            fit = _with_trees if task in _JOB_OF_TASK else _alone
            joins[task], of_task = fit(tools, task, held_out, joins[task])
            figures |= of_task
        sources = dict.fromkeys(task for each in rounds for task in each.sources if counts[task.label])
        data = [judges.Source(t.label, counts[t.label], t.entry["credit"], t.entry["licence"]) for t in sources]
        changes = {
            "joins": joins,
            "rounds": [*before.rounds, *(asdict(each.course.schedule) for each in rounds)],
            "figures": figures,
        }
        judges.write_card(folder, msgspec.structs.replace(before, data=[*before.data, *data], **changes))

    def _held_out(self) -> dict[str, HeldOut]:
        """For each task, the examples of each source that has both labels."""
        split, found = self.trained.split(), dict[str, HeldOut]()
        for source in self.trained.sources:
            examples = split[source.label][1]
            tasks = sorted({example.task for example in examples}) if source.entry["joins"] else []
            for task in tasks:
                of_task = [example for example in examples if example.task == task]
                if len({example.label > 0 for example in of_task}) == 2:
                    name = source.label if len(tasks) == 1 else f"{source.label}: {task}"
                    found.setdefault(task, {})[name] = of_task
        return found


def _are_enough(held_out: HeldOut) -> bool:
    return sum(map(len, held_out.values())) >= _FEWEST_TO_FIT


def _truth(examples: list["Example"]) -> "Floats":
    """What is nearly the same should rank above what is not."""
    import numpy as np

    return np.ceil([example.label for example in examples])


def _roc_auc(chances: "Floats", truth: "Floats") -> float:
    from treesim.evaluation.metrics import measure

    return round(measure("roc_auc", chances, truth), 4)


def _with_trees(tools: "Toolkit", task: str, held_out: HeldOut, join: judges.Join) -> tuple[judges.Join, Figures]:
    from treesim.evaluation.tuning import Labelled
    from treesim.jobs.check import gather_evidence
    from treesim.meaning.evidence import as_columns, from_columns
    from treesim.training.joining import chances_under, fitted_join

    datasets = {}
    for name, examples in held_out.items():
        a, b = [example.a for example in examples], [example.b for example in examples]
        cases = list(gather_evidence(tools, a, b, _JOB_OF_TASK[task]))
        datasets[name] = Labelled(as_columns(cases), _truth(examples), "roc_auc", 1)
    if _are_enough(held_out):
        join = fitted_join(list(datasets.values())) or join
    return join, {
        name: {
            "alone": _roc_auc(dataset.parts["judge"], dataset.gold),
            "joined": _roc_auc(chances_under(join, from_columns(dataset.parts)), dataset.gold),
        }
        for name, dataset in datasets.items()
    }


def _alone(tools: "Toolkit", task: str, held_out: HeldOut, join: judges.Join) -> tuple[judges.Join, Figures]:
    """The examples are as the job puts them before the judge, so nothing is parsed."""
    import numpy as np

    from treesim.training.joining import calibration

    odds, truth = {}, {}
    for name, examples in held_out.items():
        opinions = tools.judge().opinions([(example.a, example.b) for example in examples], task)
        odds[name], truth[name] = np.array([opinion.odds for opinion in opinions]), _truth(examples)
    if _are_enough(held_out):
        join = calibration(list(odds.values()), list(truth.values()))
    return join, {name: dict.fromkeys(("alone", "joined"), _roc_auc(odds[name], truth[name])) for name in held_out}
