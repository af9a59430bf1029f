"""The section for data that is labelled yes or no."""

from treesim.config.rules import RULES
from treesim.datasets import catalogue
from treesim.evaluation.results import pool
from treesim.evaluation.verdicts import calibration_curve, precision_curve, roc_curve
from treesim.reporting.charts import Chart, Curves
from treesim.reporting.content import Content, Section
from treesim.reporting.tables import TextTable, figure

_CURVES = (
    ("ROC", "wrong pairs let through", roc_curve, True),
    ("precision", "threshold", precision_curve, False),
    ("calibration", "score or probability, against the share of yes", calibration_curve, True),
)
_COLUMNS = (
    "yes_rate",
    "agreement",
    "balanced_accuracy",
    "precision",
    "recall",
    "false_yes_rate",
    "unsure_rate",
    "calibration_error",
    "judge_alone",
    "with_trees",
)
_SETS_DRAWN = 6


def verdict_section(content: Content) -> Section:
    results, charts = content.results, list[Chart]()
    for name in results.overview(content.featured)[:_SETS_DRAWN]:
        pooled = {}
        for model in content.featured:
            found = (results.get(model, member) for member in catalogue.members(name) or [name])
            if binary := [result for result in found if result and result.main == "roc_auc"]:
                pooled[model] = pool(binary, "roc_auc")
        if not pooled:
            continue
        for title, x_label, curve, has_diagonal in _CURVES:
            series = {model: curve(*pairs) for model, pairs in pooled.items()}
            charts.append(Curves(f"{name}: {title}", x_label, series, has_diagonal))
    tables = [*verdict_tables(content), *_rule_tables(content)]
    return Section("Yes or no", "a suite's pairs are pooled", charts=charts, tables=tables)


def _rule_tables(content: Content) -> list[TextTable]:
    header = ["rule", "strength", "fired", "precision", "as conflict", "precision as conflict"]
    header += ["ROC AUC without", "false yes without", "true yes without"]
    note = (
        "Precision is the share of a rule's firings that fall on pairs labelled no. In a freely reworded pair a "
        "conflict counts as a doubt. The last three columns are the change if that rule alone is switched off with "
        "`rules_off`."
    )
    tables, strengths = [], {rule.name: rule.strength for rule in RULES}
    for model in content.featured:
        for name in content.results.overview([model]):
            rows = [
                [
                    rule,
                    "off" if rule in content.recipes[model].settings.rules_off else strengths[rule],
                    str(worth.fired),
                    figure(worth.rightly / worth.fired if worth.fired else None),
                    str(worth.overruled),
                    figure(worth.overruled_rightly / worth.overruled if worth.overruled else None),
                    figure(worth.auc_change, "+.4f"),
                    f"{worth.more_false_yes:+}",
                    f"{worth.more_true_yes:+}",
                ]
                for rule, worth in content.results[model, name].rules.items()
            ]
            if rows:
                tables.append(TextTable(f"Rules of {model} on {name}", header, rows, note, text_columns=2))
    return tables


def verdict_tables(content: Content) -> list[TextTable]:
    rows = [
        [model, name, *(figure(result.metrics.get(metric)) for metric in _COLUMNS)]
        for model, name, result in content.results
        if "yes_rate" in result.metrics
    ]
    header = ["model", "data set", *(metric.replace("_", " ") for metric in _COLUMNS)]
    note = (
        "Yes is `same` for a check, a pass for a grade, and `supported` for an answer with its sources. The last two "
        "columns are a check's ROC AUC from its judge alone, and with the trees but without the exact checks."
    )
    return [TextTable("Verdicts", header, rows, note, text_columns=2)] if rows else []
