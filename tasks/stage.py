"""The base task, which owns keys, paths and completeness."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import luigi

from treesim.common.hashing import digest
from treesim.config import environment
from treesim.config.stage_versions import STAGE_VERSIONS
from treesim.storage.manifest import is_whole, read_manifest, sealed_folder
from treesim.storage.sentence_cache import SentenceCache
from treesim.workers.pool import Workers, release_processes
from treesim_tasks.records import record

Facts = dict[str, Any]


@dataclass(frozen=True)
class Site:
    """Where stages run and keep their outputs. Nothing here enters a key."""

    home: str
    workers: Workers = field(default_factory=Workers)

    @property
    def data(self) -> Path:
        return Path(self.home, "data")

    @property
    def reports(self) -> Path:
        return Path(self.home, "reports")

    def sentence_cache(self) -> SentenceCache:
        return SentenceCache(environment.sentence_cache(Path(self.home)))


class Output(luigi.Target):
    def __init__(self, path: Path) -> None:
        self.path = path

    def exists(self) -> bool:
        return is_whole(self.path)

    def __str__(self) -> str:
        return str(self.path)


class Stage(luigi.Task):
    """Subclasses say what they depend on (`upstream`, `settings`) and how to fill their folder (`build`)."""

    task_namespace = "treesim"
    site: Site = record(Site)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)  # type: ignore[no-untyped-call]
        # Models that agree up to this stage share one task.
        self.task_id = f"treesim.{self.stage}_{self.path.name}_{digest(self.site.home)[:8]}"

    @classmethod
    @cache
    def get_params(cls) -> Any:
        """Luigi would search the class anew, several times for each task."""
        return super().get_params()  # type: ignore[no-untyped-call]

    def __hash__(self) -> int:
        return hash(self.task_id)

    def __repr__(self) -> str:
        return f"{self.stage}({self.label})"

    @property
    def stage(self) -> str:
        return type(self).__name__

    @property
    def label(self) -> str:
        """What the output is about, for people."""
        raise NotImplementedError

    @cached_property
    def upstream(self) -> Mapping[str, "Stage"]:
        return {}

    def settings(self) -> Mapping[str, Any]:
        """Everything besides the upstream outputs that the output depends on."""
        return {}

    def build(self, folder: Path, facts: Facts) -> None:
        raise NotImplementedError

    @cached_property
    def recipe_record(self) -> dict[str, Any]:
        keys = {role: task.key for role, task in self.upstream.items()}
        return {
            "stage": self.stage,
            "version": STAGE_VERSIONS[self.stage],
            "settings": self.settings(),
            "upstream": keys,
        }

    @cached_property
    def key(self) -> str:
        return digest(self.recipe_record)

    @cached_property
    def path(self) -> Path:
        name = re.sub(r"[^A-Za-z0-9_.-]+", "_", self.label)[-60:].lstrip("._")
        return self.site.data / folder_name(self.stage) / f"{name}-{self.key}"

    @property
    def facts(self) -> Facts:
        facts: Facts = read_manifest(self.path)["facts"]
        return facts

    def requires(self) -> list["Stage"]:
        return list(self.upstream.values())

    def output(self) -> Output:
        return Output(self.path)

    def complete(self) -> bool:
        return self.output().exists()

    def run(self) -> None:
        try:
            with sealed_folder(self.path, self.recipe_record) as (folder, facts):
                self.build(folder, facts)
        finally:
            release_processes()


def folder_name(stage: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "-", stage).lower()


def graph(goals: Iterable[Stage]) -> list[Stage]:
    """These stages and all that they need, each once and after its own needs."""
    found: dict[str, Stage] = {}

    def visit(task: Stage) -> None:
        if task.task_id not in found:
            for needed in task.requires():
                visit(needed)
            found[task.task_id] = task

    for goal in goals:
        visit(goal)
    return list(found.values())
