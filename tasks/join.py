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
from treesim.config.versions import versions_through
from treesim.rule_table import rules_digest
from treesim_tasks.records import record
from treesim_tasks.stage import Facts, Stage
from treesim_tasks.train import Course, Train

if TYPE_CHECKING:
    from treesim.evaluation.tuning import Labelled

_JOB_OF_TASK = {"same": "check", "serves": "lookup"}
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
        from treesim.evaluation.metrics import measure
        from treesim.meaning.evidence import from_columns
        from treesim.training.joining import chances_under, fitted_join

        before, rounds = self.card_before, self.trained.rounds
        counts = sum((Counter(each.facts["examples"]) for each in rounds), Counter[str]())
        joins = {task: judges.Join() for task in self.trained.facts["tasks"]} | before.joins
        (folder / judges.ADAPTER).write_bytes(self.trained.adapter.read_bytes())
        judges.write_card(folder, msgspec.structs.replace(before, joins=joins))
        figures = {}
        for task, datasets in self._held_out(folder).items():
            if sum(len(dataset.gold) for dataset in datasets.values()) >= _FEWEST_TO_FIT:
                joins[task] = fitted_join(list(datasets.values())) or joins[task]
            for name, dataset in datasets.items():
                chances = {
                    "alone": dataset.parts["judge"],
                    "joined": chances_under(joins[task], from_columns(dataset.parts)),
                }
                figures[name] = {
                    kind: round(measure("roc_auc", each, dataset.gold), 4) for kind, each in chances.items()
                }
        sources = dict.fromkeys(task for each in rounds for task in each.sources if counts[task.label])
        data = [judges.Source(t.label, counts[t.label], t.entry["credit"], t.entry["licence"]) for t in sources]
        changes = {
            "joins": joins,
            "rounds": [*before.rounds, *(asdict(each.course.schedule) for each in rounds)],
            "figures": figures,
        }
        judges.write_card(folder, msgspec.structs.replace(before, data=[*before.data, *data], **changes))

    def _held_out(self, judge: Path) -> dict[str, dict[str, "Labelled"]]:
        """For each task, the evidence on each source that has both labels."""
        import numpy as np

        from treesim.analysis.toolkit import Toolkit
        from treesim.evaluation.tuning import Labelled
        from treesim.jobs.check import gather_evidence
        from treesim.meaning.evidence import as_columns

        settings = self.recipe.settings.changed(judge=judge)
        tools, held_out = Toolkit(settings, self.site.workers, cache=self.site.sentence_cache()), self.trained.split()
        found: dict[str, dict[str, Labelled]] = {}
        for source in self.trained.sources:
            examples = held_out[source.label][1]
            if source.entry["joins"] and len({example.label > 0 for example in examples}) == 2:
                task, (_, a, b, labels, *_) = examples[0].task, zip(*examples)
                truth = np.ceil(labels)  # what is nearly the same should rank above what is not
                cases = list(gather_evidence(tools, a, b, _JOB_OF_TASK[task]))
                found.setdefault(task, {})[source.label] = Labelled(as_columns(cases), truth, "roc_auc", 1)
        return found
