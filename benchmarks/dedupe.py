"""`treesim dedupe --threshold 0.9 --model fast` on 100,000 Quora questions against 10,000."""

import tempfile
from pathlib import Path

from benchmarks.harness import TREESIM, Usage, quora_questions, report, run


def _measure(texts: list[str]) -> Usage:
    with tempfile.TemporaryDirectory() as home:
        Path(home, "in.txt").write_text("\n".join(texts), "utf-8")
        flags = ["-o", f"{home}/out.txt", "--threshold", "0.9", "--model", "fast"]
        return run([TREESIM, "dedupe", f"{home}/in.txt", *flags], home, {"TREESIM_SENTENCE_CACHE": home}, watch=True)


def main() -> None:
    questions = quora_questions()
    few, many = _measure(questions[:10_000]), _measure(questions[:100_000])
    report("dedupe of 100,000 texts / of 10,000", many.seconds, few.seconds, "<= 12")
    report("its peak memory, workers included / 2 GB", many.megabytes, 2000, "<= 1", "MB")
