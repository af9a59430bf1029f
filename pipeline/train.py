"""Train."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pipeline import parameters
from pipeline.goal import FileGoal
from treesim.config.judges import read_card
from treesim.config.saved_models import SAVED_NAME
from treesim.config.settings import NO_JUDGE, SHIPPED_JUDGES, Settings
from treesim.datasets import catalogue
from treesim.errors import InputError, unknown
from treesim.judge.networks import fetch_cross_encoder, fetch_judge, require_verdicts
from treesim.neural.hub import revision_of
from treesim.storage.outputs import check_writable
from treesim.training import recipes
from treesim_tasks.join import Join
from treesim_tasks.planning.planner import Planner, split_names
from treesim_tasks.stage import Stage
from treesim_tasks.train import Course, Portion

_EVERY_PAIR = 10**9


class Train(FileGoal):
    """Make a model's judge from its recipe, or go on from that judge with labelled pairs."""

    model: str = parameters.text("a preset, TOML file or saved model (default: fast)")
    datasets: str = parameters.text(
        "labelled pairs to go on with, comma-separated (default: the recipe, from the start)"
    )
    without: str = parameters.text("sources of the recipe to leave out, comma-separated")
    out: str = parameters.text("the folder to write the model to (default: reports/trained/MODEL)")

    def run(self) -> Iterator[list[Stage]]:
        planner = Planner(self.site)
        label, settings = self.one_model(self.model or ("" if self.config else "fast"))
        target = Path(self.out).expanduser() if self.out else self.site.reports / "trained" / Path(label).stem
        check_writable(target / SAVED_NAME, can_force=False)
        require_verdicts(settings)
        joined = Join(site=self.site, course=self._course(planner, settings), recipe=planner.recipe(settings))
        yield from self.missing([joined])
        self._publish(joined, target)
        self.mark_finished()

    def _course(self, planner: Planner, settings: Settings) -> Course:
        from treesim.neural.graphs.preparation import require_adaptable

        own, left_out = self._own_portions(planner), self._left_out()
        if own and settings.judge != NO_JUDGE:
            return Course(fetch_judge(settings), recipes.own_schedule(), own)
        if settings.has_own_judge:
            raise InputError(f"The judge in {settings.judge} has no recipe. Give --datasets to train it further.")
        recipe, *later = recipes.rounds(settings.judge if settings.judge in SHIPPED_JUDGES else "default")
        if settings.judge in SHIPPED_JUDGES:
            settings = replace(settings, nli=recipe["base"], nli_revision=recipe["revision"], int8=recipe["int8"])
        base = fetch_cross_encoder(settings, "nli")
        require_adaptable(base)
        named = settings.nli, revision_of(base)
        if own:
            return Course(base, recipes.own_schedule(), own, named)
        course = Course(base, recipes.Schedule.of(recipe), _portions(recipe, left_out), named)
        for each in later:
            course = Course(base, recipes.Schedule.of(each), _portions(each, left_out), named, earlier=course)
        return course

    def _left_out(self) -> Sequence[str]:
        names = split_names(self.without)
        if names and self.datasets:
            raise InputError("--without leaves sources out of the recipe, which --datasets does not use. Give one.")
        if strange := [name for name in names if name not in recipes.source_names()]:
            raise unknown("source", strange[0], recipes.source_names())
        return names

    def _own_portions(self, planner: Planner) -> tuple[Portion, ...]:
        datasets = catalogue.select(self.request.datasets, self.request.options)
        if tests := [d.name for d in datasets if not d.path and catalogue.entry(d.name)["use"] != "tune"]:
            raise InputError(
                f"{', '.join(tests)}: test sets are for reporting. Train on a tuning set, or your own file."
            )
        if reason := planner.obstacle(datasets):
            raise InputError(reason)
        return tuple(Portion(_EVERY_PAIR, dataset=dataset) for dataset in datasets)

    def _publish(self, joined: Join, target: Path) -> None:
        from treesim.analysis.saved import save_model
        from treesim.analysis.toolkit import Toolkit

        save_model(
            Toolkit(joined.recipe.settings.changed(judge=joined.path), self.site.workers), target / SAVED_NAME, {}
        )
        print(" alone  joined  ROC AUC on what was held out of")
        for name, figures in read_card(str(joined.path)).figures.items():
            print(f"{figures['alone']:.4f}  {figures['joined']:.4f}  {name}")
        print(f"Model: {target}", flush=True)


def _portions(recipe: Mapping[str, Any], left_out: Sequence[str]) -> tuple[Portion, ...]:
    return tuple(Portion(count, source) for source, count in recipe["mix"].items() if source not in left_out)
