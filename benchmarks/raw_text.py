"""From raw text with an empty sentence cache, against sentence-transformers. Each is a fresh process."""

import json
import sys
import tempfile
from itertools import count
from pathlib import Path

from benchmarks.harness import TREESIM, medians, pairs_of, report, run
from treesim.config.presets import load_settings
from treesim.judge.networks import fetch_cross_encoder
from treesim.vectors.sources import fetch_vectors

_PAIRS = 2000
_READ = "import json, sys; a, b = json.load(open(sys.argv[1]))\n"
_OURS = _READ + "import treesim; getattr(treesim.load(sys.argv[2]), sys.argv[3])(a, b)"
# It too encodes each distinct text only once.
_ENCODER = f"""{_READ}import sentence_transformers
sentence_transformers.SentenceTransformer(sys.argv[2], device="cpu").encode(list(dict.fromkeys(a + b)))"""
NLI_SCRIPT = f"""{_READ}import sentence_transformers
pairs = sorted([*zip(a, b), *zip(b, a)], key=lambda pair: len(pair[0]) + len(pair[1]))
sentence_transformers.CrossEncoder(sys.argv[2], device="cpu").predict(pairs)"""
ONE_PAIR = ["Cancel my order before it ships."], ["Cancel my order after it ships."]


def main() -> None:
    settings = load_settings("default")
    encoder, nli = fetch_vectors(settings).location, fetch_cross_encoder(settings, "nli").location
    with tempfile.TemporaryDirectory() as home:
        many, one, caches = Path(home, "many.json"), Path(home, "one.json"), count()
        many.write_text(
            json.dumps([(dev + test)[:_PAIRS] for dev, test in zip(pairs_of("stsb-dev"), pairs_of("stsb-test"))])
        )
        one.write_text(json.dumps(ONE_PAIR))

        def process(*command: str) -> None:
            extra = {"TREESIM_SENTENCE_CACHE": f"{home}/{next(caches)}", "HF_HUB_OFFLINE": "1"}
            run(command, home, extra, statuses=(0, 1) if command[0] == TREESIM else (0,))

        def script(code: str, texts: Path, *arguments: str) -> None:
            process(sys.executable, "-c", code, str(texts), *arguments)

        for model in ("default", "fast"):
            run([TREESIM, "download", "--model", model], home)
        t = medians(
            3,
            encoder=lambda: script(_ENCODER, many, encoder),
            default=lambda: script(_OURS, many, "default", "score"),
            fast=lambda: script(_OURS, many, "fast", "score"),
            nli=lambda: script(NLI_SCRIPT, many, nli),
            check=lambda: script(_OURS, many, "default", "check"),
            fast_check=lambda: script(_OURS, many, "fast", "check"),
            nli_once=lambda: script(NLI_SCRIPT, one, nli),
            check_once=lambda: process(TREESIM, "check", ONE_PAIR[0][0], ONE_PAIR[1][0]),
        )
    report(f"default on {_PAIRS:,} pairs / sentence-transformers", t["default"], t["encoder"], "<= 0.70")
    report("fast on the same / sentence-transformers", t["fast"], t["encoder"], "")
    report("check on the same / the small NLI model both ways there", t["check"], t["nli"], "<= 0.35")
    report("check with fast / the same", t["fast_check"], t["nli"], "")
    report("one treesim check / a one-pair script with that model", t["check_once"], t["nli_once"], "")
