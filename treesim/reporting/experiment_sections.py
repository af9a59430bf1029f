"""The sections of a `Reproduce` report: the verdicts, then each experiment."""

from treesim.datasets import catalogue
from treesim.evaluation import published
from treesim.evaluation.experiments import Experiment, point_label
from treesim.evaluation.paper_claims import Verdict, judge
from treesim.reporting.charts import Lines
from treesim.reporting.content import Content, Section
from treesim.reporting.result_sections import QUOTED_NOTE, comparisons, interval_charts
from treesim.reporting.tables import TextTable, figure, with_interval

_RULE = (
    "A claim holds if the 95% paired-bootstrap interval of every comparison behind it is on its side, and does "
    "not hold if any is against it. Shown is the least favourable comparison. Quoted rivals were not rerun."
)


def claims_section(content: Content) -> Section:
    verdicts = [judge(claim, e.source, content.results) for e in content.experiments for claim in e.claims]
    rows = [[verdict.claim, verdict.source, verdict.verdict, *_evidence(verdict)] for verdict in verdicts]
    details = [
        [verdict.claim, f"{c.model} − {c.rival}", c.dataset, c.verdict, with_interval(c.difference, "+.4f")]
        for verdict in verdicts
        for c in verdict.comparisons
    ]
    tables = [
        TextTable("The papers' claims", ["claim", "source", "verdict", "comparison", "difference"], rows, _RULE, 4),
        TextTable("Every comparison", ["claim", "comparison", "on", "verdict", "difference"], details, "", 4, True),
    ]
    return Section("The papers' claims", tables=tables if rows else [])


def _evidence(verdict: Verdict) -> list[str]:
    if not verdict.comparisons:
        return [f"lacks {', '.join(verdict.missing)}", ""]
    weakest = min(verdict.comparisons, key=lambda comparison: comparison.difference.interval[1])
    return [f"{weakest.model} − {weakest.rival}, on {weakest.dataset}", with_interval(weakest.difference, "+.4f")]


def experiment_section(experiment: Experiment, content: Content) -> Section:
    results, names = content.results, experiment.datasets
    models = [
        *experiment.models,
        *(label for label in content.recipes if experiment.name == "vectors" and label.startswith("acvt: ")),
    ]
    section = Section(experiment.title, experiment.source)
    section.notes = [f"{model}: not run. {content.not_run[model]}" for model in models if model in content.not_run]
    for key, values in experiment.sweeps.items():
        found = {m: [results.get(point_label(m, **{key: value}), names[0]) for value in values] for m in models}
        series = {
            model: [result.value if result else None for result in model_results]
            for model, model_results in found.items()
        }
        steps = [f"{value:g}" for value in values]
        section.charts.append(Lines(f"{names[0]} by {key}", key, steps, series))
        rows = [
            [step, *(with_interval(model_results[index]) for model_results in found.values())]
            for index, step in enumerate(steps)
        ]
        section.tables.append(TextTable(f"{experiment.title}: {names[0]} by {key}", [key, *models], rows, folded=True))
    if not experiment.sweeps:
        shown = [*names, "paws-dev"] if "dev" in names else names
        section.charts = interval_charts(results, models, names)
        rows = [
            [
                model,
                *(with_interval(results.get(model, name)) or "not run" for name in shown),
                figure(content.coverage.get(model), ".1%"),
            ]
            for model in models
        ]
        section.tables.append(TextTable(experiment.title, ["model", *shown, "vector coverage"], rows))
        section.tables.append(comparisons(results, [(models[0], model) for model in models[1:]], shown))
    ours = [label for label in (experiment.labels()[len(models) :] or models) if label not in content.not_run]
    section.tables += [_beside_published(table, ours, content) for table in experiment.published]
    section.tables = [table for table in section.tables if table.rows]
    return section


def _beside_published(table: str, models: list[str], content: Content) -> TextTable:
    suite, methods, rows = published.suite_of(table), published.methods(table), []
    for name in (*catalogue.members(suite), suite):
        ours = [figure(result.value if (result := content.results.get(model, name)) else None) for model in models]
        label = "mean" if name == suite else name
        rows.append([label, *ours, *(figure(published.quoted(table, method, name)) for method in methods)])
    header = ["data set", *models, *(f"{method} (quoted)" for method in methods)]
    return TextTable(f"Beside {table.replace(' ', ' Table ')}", header, rows, QUOTED_NOTE, folded=True)
