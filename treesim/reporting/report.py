"""Writing a report: one page, and its tables as CSV, Markdown and LaTeX."""

import re
from pathlib import Path

from treesim.datasets.writing import csv_text
from treesim.evaluation import paper_claims
from treesim.reporting import result_sections
from treesim.reporting.content import Content, Section
from treesim.reporting.experiment_sections import claims_section, experiment_section
from treesim.reporting.lookup_section import lookup_section, lookup_tables
from treesim.reporting.verdict_sections import verdict_section, verdict_tables
from treesim.results.pages import render


def write_report(folder: Path, content: Content) -> None:
    verdicts = claims_section(content)
    sections = [verdicts, Section("Notes", notes=content.notes)]
    if content.history:
        sections.append(result_sections.history_section(content))
    if content.recipes:
        sections.append(result_sections.results_section(content))
    sections += [
        *(experiment_section(experiment, content) for experiment in content.experiments),
        verdict_section(content),
        lookup_section(content),
        result_sections.scatter_section(content),
        result_sections.provenance_section(content),
    ]
    sections = [section for section in sections if section.notes or section.charts or section.tables]
    tables = [table for section in sections for table in section.tables]
    rows = [
        (model, dataset, result.n, metric, round(value, 10))
        for model, dataset, result in content.results
        for metric, value in result.metrics.items()
    ]
    rows += [
        (model, name, n, metric, round(value, 10))
        for model, name, n, metrics in content.lookups
        for metric, value in metrics.items()
    ]
    if content.experiments:
        summary = [t for s in sections for t in s.tables if t.title in {e.title for e in content.experiments}]
        summary += [t.without_columns(1, 3) for t in verdicts.tables[:1]]
    else:
        summary = [table for table in tables if table.title.startswith("Changes since")]
        if content.featured:
            summary.append(result_sections.main_table(content, intervals=False))
        summary += [*verdict_tables(content), *lookup_tables(content)]
    names = (paper_claims.HOLDS, paper_claims.FAILS, paper_claims.TOO_CLOSE, paper_claims.NOT_RUN)
    files = {
        "report.html": render("report.html", content=content, sections=sections, verdicts=names),
        "results.csv": csv_text([("model", "dataset", "n", "metric", "value"), *rows]),
        "tables.md": "\n".join(table.markdown() for table in tables),
        "tables.tex": "\n".join(table.latex() for table in tables),
        "summary.txt": "\n".join([*(t.terminal() for t in summary), *(f"Note: {note}" for note in content.notes)]),
    }
    for number, table in enumerate(tables, 1):
        name = re.sub(r"[^a-z0-9]+", "-", table.title.lower()).strip("-")[:60]
        files[f"tables/{number:02}-{name}.csv"] = csv_text([table.header, *table.rows])
    (folder / "tables").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", errors="backslashreplace")
