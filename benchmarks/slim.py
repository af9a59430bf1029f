"""treesim-slim in a fresh environment: its size, and one `check` there."""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import Usage, medians, report, run
from benchmarks.raw_text import NLI_SCRIPT, ONE_PAIR
from treesim.config.presets import load_settings
from treesim.judge.networks import fetch_cross_encoder

_ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    nli = fetch_cross_encoder(load_settings("default"), "nli").location
    with tempfile.TemporaryDirectory() as home:
        environment, pair = Path(home, "slim"), Path(home, "pair.json")
        run([sys.executable, "-m", "venv", str(environment)], home)
        install = ["install", "--no-compile", "--constraint", str(_ROOT / "constraints.txt"), str(_ROOT / "slim")]
        run([str(environment / "bin" / "pip"), *install], home)
        files = (path for path in environment.rglob("*") if path.is_file() and not path.is_symlink())
        size = sum(path.stat().st_size for path in files if path.suffix != ".pyc") / 1e6
        report("the environment, without bytecode / 1,000 MB", size, 1000, "<= 1", "MB")

        empty = {name: f"{home}/{name}" for name in ("TREESIM_CACHE", "HF_HOME", "NUMBA_CACHE_DIR")}
        command = [str(environment / "bin" / "treesim"), "check", "--no-cache", ONE_PAIR[0][0], ONE_PAIR[1][0]]

        def check(watch: bool = False) -> Usage:
            return run(command, home, empty, watch, statuses=(1,))

        report("memory of the first check / 900 MB", check(watch=True).megabytes, 900, "<= 1", "MB")
        report("memory of a later one / 900 MB", check(watch=True).megabytes, 900, "<= 1", "MB")
        pair.write_text(json.dumps(ONE_PAIR))
        script = [sys.executable, "-c", NLI_SCRIPT, str(pair), nli]
        t = medians(5, ours=check, script=lambda: run(script, home, {"HF_HUB_OFFLINE": "1"}))
    report("one check / a one-pair script with its entailment model", t["ours"], t["script"], "<= 0.25")
