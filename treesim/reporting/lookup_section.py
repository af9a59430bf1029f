"""The section on `lookup`."""

from treesim.datasets import catalogue
from treesim.evaluation.lookups import FALSE_HIT_LIMITS, PRECISION
from treesim.reporting.content import Content, Section
from treesim.reporting.tables import TextTable, figure

_COLUMNS = {
    "recall": "recall",
    "false_hits": "false hits",
    f"recall_at_precision_{PRECISION}": f"at precision {PRECISION}",
    **{f"recall_at_false_hits_{limit}": f"at {100 * limit:g}% false" for limit in FALSE_HIT_LIMITS},
}
_NOTE = (
    "Recall is the share of answerable queries that get the right answer, and false hits are a share of all queries. "
    "The first two figures are at the model's own threshold. The others are the recall at the best threshold for that "
    "set. The model encoder is a threshold on the cosine."
)


def lookup_tables(content: Content) -> list[TextTable]:
    rows = [
        [name, model, f"{n:,}", *(figure(metrics.get(metric), ".1%") for metric in _COLUMNS)]
        for model, name, n, metrics in content.lookups
    ]
    return [TextTable("Lookups", ["data set", "model", "n", *_COLUMNS.values()], rows, _NOTE, 2)] if rows else []


def lookup_section(content: Content) -> Section:
    sets = {name: catalogue.query_sets()[name] for _, name, _, _ in content.lookups}
    credits = [f"{name}: {entry['citation']}; licence: {entry['licence']}." for name, entry in sets.items()]
    return Section("A cache", notes=credits, tables=lookup_tables(content))
