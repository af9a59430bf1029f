"""From raw text with an empty sentence cache, against sentence-transformers. Each is a fresh process."""

import json
import sys
import tempfile
from itertools import count
from pathlib import Path

from benchmarks.harness import medians, pairs_of, report, run
from treesim.settings import Settings

_OURS = "import json, sys, treesim; treesim.load(sys.argv[2], parser='spacy').score(*json.load(open(sys.argv[1])))"
# It too encodes each distinct text only once.
_THEIRS = """import json, sys, sentence_transformers
a, b = json.load(open(sys.argv[1]))
sentence_transformers.SentenceTransformer(sys.argv[2], device='cpu').encode(list(dict.fromkeys(a + b)))"""


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        texts, caches = Path(home, "texts.json"), count()
        texts.write_text(json.dumps(pairs_of("sts19")))

        def process(script: str, model: str) -> None:
            run(
                [sys.executable, "-c", script, str(texts), model],
                home,
                {"TREESIM_SENTENCE_CACHE": f"{home}/{next(caches)}"},
            )

        t = medians(
            3,
            theirs=lambda: process(_THEIRS, Settings().encoder),
            default=lambda: process(_OURS, "default"),
            fast=lambda: process(_OURS, "fast"),
        )
    report("default from raw text / sentence-transformers", t["default"], t["theirs"], "<= 1.0")
    report("fast from raw text / sentence-transformers", t["fast"], t["theirs"], "<= 0.35")
