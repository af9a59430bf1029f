"""The client's share of the CPU time, with a Dask cluster of two workers on this machine."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from benchmarks.harness import LUIGI, quora_questions, report, run
from treesim.datasets.writing import write_table

_PAIRS = 40_000


def _cpu_seconds(process: "subprocess.Popen[bytes]") -> float:
    return float(sum(psutil.Process(process.pid).cpu_times()[:2]))


def main() -> None:
    questions, dask = quora_questions(), str(Path(sys.executable).with_name("dask"))
    with tempfile.TemporaryDirectory() as home:
        file, address = Path(home, "pairs.parquet"), "tcp://127.0.0.1:18786"
        write_table(file, ["text_a", "text_b"], zip(questions[:_PAIRS], questions[_PAIRS:]))
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        commands = [["scheduler", "--port", address[-5:]], *[["worker", address, "--nthreads", "1", "--no-nanny"]] * 2]
        cluster = [subprocess.Popen([dask, *command, *local], stderr=subprocess.DEVNULL) for command in commands]
        try:
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            run([*LUIGI, "EvaluateAll", "--datasets", str(file), "--models", "default", "--cluster", address], home)
            client = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            scheduler, *workers = map(_cpu_seconds, cluster)
        finally:
            for process in cluster:
                process.kill()
                process.wait()
    total = client + scheduler + sum(workers)
    report(f"default on {_PAIRS:,} pairs: the client's CPU time / all", client, total, "<= 0.05")
    report("the scheduler's / all", scheduler, total, "")
