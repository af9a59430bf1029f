"""Ten times the pairs, all distinct, through the pipeline with `fast`."""

import json
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.harness import LUIGI, Usage, pairs_of, report, run
from treesim.storage.atomic import size

_OPENINGS = "Today Meanwhile Still Again Yesterday Apparently Sometimes Later Now Indeed".split()


def _measure(copies: int) -> Usage:
    rows = [
        {"text_a": f"{opening}, {a}", "text_b": f"{opening}, {b}", "gold": len(a) % 5}
        for opening in _OPENINGS[:copies]
        for a, b in dict.fromkeys(zip(*pairs_of("sts19")))
    ]
    with tempfile.TemporaryDirectory() as home:
        file = Path(home, "pairs.jsonl")
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        usage = run(
            [*LUIGI, "EvaluateAll", "--datasets", str(file), "--models", "fast", "--parser", "spacy"], home, watch=True
        )
        timings = json.loads(Path(home, "reports/latest/run.json").read_bytes())["timings"]
        print(f"  {len(rows):,} pairs: {size(Path(home, 'data')) / 1e6:.0f} MB on disk; seconds by stage {timings}")
    return usage


def main() -> None:
    rounds = [(_measure(1), _measure(10)) for _ in range(3)]
    once, tenfold = (Usage(*map(median, zip(*usages))) for usages in zip(*rounds))
    report("ten times the pairs: time", tenfold.seconds, once.seconds, "<= 11")
    report("ten times the pairs: peak memory", tenfold.megabytes, once.megabytes, "<= 1.5", "MB")
