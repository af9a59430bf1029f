"""The sections that any report has."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from treesim.config.settings import Settings
from treesim.datasets import catalogue
from treesim.evaluation import history, published
from treesim.evaluation.paper_claims import FAILS, HOLDS, judge_difference
from treesim.evaluation.results import Results
from treesim.reporting.charts import Chart, Intervals, Lines, Scatter
from treesim.reporting.content import Content, Section
from treesim.reporting.tables import TextTable, figure, with_interval

QUOTED_NOTE = (
    "Quoted figures are the papers' own, not rerun. The papers used the Stanford parser with Paragram or "
    "word2vec vectors; the parser and vectors here differ."
)
_SCATTER_POINTS, _SCATTER_PLOTS = 700, 15
_WAYS = {"_weighted": "weighted mean", "_pooled": "pooled", "": "mean"}


def main_table(content: Content, intervals: bool) -> TextTable:
    results, models = content.results, content.featured
    sources = {model: source for model in models if (source := published.source_of(model))}
    names = [name for name in results.names(models) if name != "sts14-15" and (name != "sts18" or "wvd" in models)]
    sources = {m: source for m, source in sources.items() if any(published.quoted(*source, name) for name in names)}
    rows = []
    for name in names:
        found = [results.get(model, name) for model in models]
        quotes = [figure(published.quoted(*source, name)) for source in sources.values()]
        label = f"{name} (mean)" if name in catalogue.suites() else name
        for main, n in {result.main: result.n for result in found if result}.items():
            comparable = [result if result and result.main == main else None for result in found]
            cells = [with_interval(r) if intervals else figure(r.value if r else None) for r in comparable]
            rows.append([label, main, f"{n:,}", *cells, *quotes])
    header = ["data set", "metric", "n", *models, *(f"{method} (quoted)" for _, method in sources.values())]
    return TextTable("Results", header, rows, QUOTED_NOTE if sources else "", text_columns=2)


def results_section(content: Content) -> Section:
    results, models = content.results, content.featured
    others, suites = [], []
    for name in results.names(models):
        found = [result for model in models if (result := results.get(model, name))]
        for metric in dict.fromkeys(metric for result in found for metric in result.metrics):
            cells = [
                figure(held.metrics.get(metric) if (held := results.get(model, name)) else None) for model in models
            ]
            if name in catalogue.suites():
                way = next(way for way in _WAYS if metric.endswith(way))
                suites.append([name, metric.removesuffix(way), _WAYS[way], *cells])
            elif metric != found[0].main:
                others.append([name, metric, *cells])
    note = "The mean is over data sets, the weighted mean weights them by size, and pooled is over all pairs at once."
    tables = [
        main_table(content, intervals=True),
        TextTable("Suites: mean, weighted mean and pooled", ["suite", "metric", "as", *models], suites, note, 3, True),
        TextTable("Other metrics", ["data set", "metric", *models], others, text_columns=2, folded=True),
        comparisons(results, list(combinations(models, 2)), results.overview(models)),
    ]
    return Section("Results", charts=interval_charts(results, models), tables=[t for t in tables if t.rows])


def interval_charts(results: Results, models: Sequence[str], names: Sequence[str] = ()) -> list[Chart]:
    charts: list[Chart] = []
    for name in names or results.overview(models)[:6]:
        found = {model: result for model in models if (result := results.get(model, name))}
        rows = [(model, r.value, *r.interval) for model, r in found.items() if not math.isnan(r.interval[0])]
        if len(rows) > 1:
            charts.append(Intervals(f"{name}: {next(iter(found.values())).main}", rows))
    return charts


def comparisons(results: Results, pairs: Sequence[tuple[str, str]], names: Sequence[str]) -> TextTable:
    rows = []
    for name in names:
        for first, second in pairs:
            a, b = results.get(first, name), results.get(second, name)
            if a and b and not math.isnan((difference := a.minus(b)).interval[0]):
                better = {HOLDS: first, FAILS: second}.get(judge_difference(difference), "too close to tell")
                rows.append([name, f"{first} − {second}", better, with_interval(difference, "+.4f")])
    return TextTable(
        "Paired bootstrap", ["data set", "comparison", "better", "difference"], rows, text_columns=3, folded=True
    )


def scatter_section(content: Content) -> Section:
    charts: list[Chart] = []
    for name in content.results.overview(content.featured):
        for model in content.featured:
            found = [r for member in catalogue.members(name) or [name] if (r := content.results.get(model, member))]
            found = [result for result in found if result.main != "roc_auc"]
            points = np.concatenate([np.empty((0, 2)), *(np.column_stack([r.gold, r.scores]) for r in found)])
            points = points[~np.isnan(points[:, 0])]
            if len(points):
                sample = np.random.default_rng(0).permutation(points)[:_SCATTER_POINTS]
                charts.append(Scatter(f"{model} on {name}", sample.tolist()))
    return Section("Gold against predicted", f"up to {_SCATTER_POINTS} pairs each", charts=charts[:_SCATTER_PLOTS])


def history_section(content: Content) -> Section:
    runs, current = content.history, content.history[-1]
    dates, charts, tables = [run["date"] for run in runs], list[Chart](), []
    for model, scores in current["scores"].items():
        series = {name: [run["scores"].get(model, {}).get(name) for run in runs] for name in scores}
        rows = [
            [date, *(figure(values[index], ".4f") for values in series.values())] for index, date in enumerate(dates)
        ]
        if series:
            charts.append(Lines(model, "run", dates, series))
            tables.append(TextTable(f"Every run of {model}", ["date", *series], rows[::-1], folded=True))
    if len(runs) > 1:
        rows = [[change] for change in history.changes(runs[-2], current) or ["Nothing."]]
        tables.insert(0, TextTable(f"Changes since the last run ({dates[-2]})", ["change"], rows))
    return Section("Scores over time", charts=charts, tables=tables)


def provenance_section(content: Content) -> Section:
    defaults, models = Settings().as_dict(), []
    for label, recipe in content.recipes.items():
        shown = ("kernel", "tree", "weights", "mu", "lam")
        settings = {k: v for k, v in recipe.settings.in_effect().items() if k in shown or v != defaults[k]}
        described = ", ".join(
            f"{key} = {value}" for key, value in settings.items() if key != "parser" and not key.endswith("_revision")
        )
        models.append(
            [
                label,
                ", ".join(resource.as_run for resource in (recipe.vectors, recipe.network) if resource),
                described,
                figure(content.coverage[label], ".1%"),
            ]
        )
    used = [catalogue.entry(name) for name in content.results.names(list(content.recipes)) if name in catalogue.names()]
    credits = [list(row) for row in dict.fromkeys((e["collection"], e["citation"], e["licence"]) for e in used)]
    note = "Coverage is the share of leaves that have a vector."
    tables = [
        TextTable("Models", ["model", "vectors", "settings", "coverage"], models, note, 3, folded=len(models) > 8),
        TextTable("Data", ["collection", "labelled by", "licence"], credits, text_columns=3, folded=True),
    ]
    return Section("Models and data", tables=[table for table in tables if table.rows])
