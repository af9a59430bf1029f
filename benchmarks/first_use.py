"""The first compare, search and duplicates after installing: nothing fetched, exported or compiled."""

import tempfile
from pathlib import Path

from benchmarks.harness import TREESIM, pairs_of, report, run


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        corpus = Path(home, "corpus.txt")
        corpus.write_text("\n".join(pairs_of("stsb-dev")[0][:50]))
        empty = {name: f"{home}/{name}" for name in ("TREESIM_CACHE", "HF_HOME", "NUMBA_CACHE_DIR")}
        commands = [
            ["compare", "A dog barks.", "A puppy yelps."],
            ["search", str(corpus), "A dog."],
            ["duplicates", str(corpus)],
        ]
        first, again = (sum(run([TREESIM, *command], home, empty).seconds for command in commands) for _ in range(2))
    report("first compare, search and duplicates / the same again", first, again, "")
    report("the first ones / 35 seconds", first, 35, "<= 1")
