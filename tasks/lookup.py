"""Lookup: how an index of a set's stored questions answers its queries."""

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from treesim.config.identities import content_hash
from treesim.config.judges import profile_of
from treesim.config.recipe import Recipe
from treesim.config.resources import Resource
from treesim.config.rules import rules_digest
from treesim.config.stage_versions import versions_through
from treesim.datasets import catalogue
from treesim.datasets.query_sets import QuerySet, files_of, read_query_sets
from treesim.evaluation.lookups import Attempt, lookup_metrics
from treesim_tasks.download import Download
from treesim_tasks.records import record
from treesim_tasks.stage import Facts, Stage

if TYPE_CHECKING:
    from treesim.api import Model


class Lookup(Stage):
    """It goes through a real `Index`. A model that gives no verdicts takes the entry with the highest score."""

    query_set: str = record(str)
    recipe: Recipe = record(Recipe)

    @property
    def label(self) -> str:
        return self.query_set

    @property
    def entry(self) -> dict[str, Any]:
        return catalogue.query_sets()[self.query_set]

    @cached_property
    def downloads(self) -> list[Download]:
        return [Download(site=self.site, file=catalogue.remote_file(file)) for file in self.entry.get("files", [])]

    @cached_property
    def upstream(self) -> Mapping[str, Stage]:
        return {task.label: task for task in self.downloads}

    def settings(self) -> Mapping[str, Any]:
        recipe = self.recipe
        data = {key: value for key, value in self.entry.items() if key not in ("citation", "licence", "suite")}
        return recipe.settings.as_dict() | {
            "data": [data, *map(content_hash, files_of(self.entry))],
            "models": [part.as_run for part in vars(recipe).values() if isinstance(part, Resource)],
            "weighting": [recipe.weighting, recipe.corpus and recipe.corpus.content],
            "profile": profile_of(recipe.settings, "lookup") if recipe.settings.kernel_entry.has_penalties else None,
            "rules": rules_digest(),
            "versions": versions_through("Check"),
        }

    def build(self, folder: Path, facts: Facts) -> None:
        from treesim.api import Model

        model = Model(self.recipe.settings, jobs=self.site.workers.count)
        sets = read_query_sets(self.entry, [task.downloaded for task in self.downloads])
        if model.settings.kernel_entry.has_penalties:
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                attempts = list(_by_index(model, sets, scratch))
        else:
            attempts = list(_by_score(model, sets))
        (folder / "attempts.json").write_text(json.dumps([attempt._asdict() for attempt in attempts]))
        facts.update(n=len(attempts), metrics=lookup_metrics(attempts))


def _by_index(model: "Model", sets: Sequence[QuerySet], folder: str) -> Iterator[Attempt]:
    from treesim.jobs.search.index import Index
    from treesim.results.verdict import DIFFERENT

    with Index(folder, model, jobs=model.tools.workers.count) as index:
        for number, query_set in enumerate(sets):
            index.add(query_set.stored, payloads=query_set.answers, namespace=str(number))
            for found, wanted in zip(index.nearest(query_set.queries, str(number)), query_set.wanted):
                assert found
                confidence = found.probability if found.tied_with is None and found.verdict.label != DIFFERENT else None
                yield Attempt(wanted is not None, found.payload == wanted, confidence, found.is_hit)


def _by_score(model: "Model", sets: Sequence[QuerySet]) -> Iterator[Attempt]:
    for query_set in sets:
        for scores, wanted in zip(model.gram(query_set.queries, query_set.stored), query_set.wanted):
            yield Attempt(wanted is not None, query_set.answers[scores.argmax()] == wanted, float(scores.max()), None)
