"""The memory that `treesim score` and the pipeline take for a million pairs, against a tenth of them.

The pairs repeat a few hundred texts, so that what is measured is reading and writing.
"""

import tempfile
from pathlib import Path

from benchmarks.harness import LUIGI, TREESIM, pairs_of, report, run
from treesim.datasets.writing import write_table


def main() -> None:
    a, b = (texts[:100] for texts in pairs_of("stsb-dev"))
    with tempfile.TemporaryDirectory() as home:
        run([TREESIM, "compare", "One.", "Two.", "--model", "fast"], home)  # compiling would raise the first peak
    for job, suffix in (("score", ".csv"), ("score", ".jsonl"), ("score", ".parquet"), ("EvaluateAll", ".csv")):
        peaks = []
        for size in (100_000, 1_000_000):
            with tempfile.TemporaryDirectory() as home:
                source, target = (Path(home, name + suffix) for name in ("in", "out"))
                rows = ([n, a[n % 100], b[n % 97], n % 5] for n in range(size))
                write_table(source, ["id", "text_a", "text_b", "gold"], rows)
                command = [TREESIM, job, str(source), "-o", str(target), "--model", "fast"]
                if job == "EvaluateAll":
                    command = [*LUIGI, job, "--datasets", str(source), "--models", "fast"]
                peaks.append(run(command, home, watch=True).megabytes)
        report(f"{job} {suffix}: memory for 1,000,000 pairs / 100,000", peaks[1], peaks[0], "<= 1.5", "MB")
