"""Helpers that several test files use."""

import csv
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import psutil
import pytest
import requests
from playwright.sync_api import sync_playwright

from treesim.config.presets import load_settings
from treesim.config.resources import Resource
from treesim.kernels.corpus import Corpus, Pairs
from treesim.kernels.protocol import score
from treesim.parsing.brackets import read_trees
from treesim.parsing.reading import Reading
from treesim.trees.assemble import assemble
from treesim.vectors.embed import embed
from treesim.weights.schemes import Weighting
from treesim.weights.statistics import count
from treesim.workers.pool import Workers

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "data" / "example.csv"
# The commands under test; CI also points this at an installed wheel.
BIN = Path(sys.executable).parent
AS_GIVEN = load_settings("acvt").changed(weights="given", stop_words="none", keep_punctuation=True, vectors="none")


def shared(path):
    """Material of other people's that lies beside the checkout, if it does."""
    found = ROOT.parent / "shared" / path
    if not found.exists():
        pytest.skip(f"../shared/{path} is absent")
    return found


def cases(name):
    """The rows of a file of model-labelled cases."""
    with (ROOT / "tests" / "cases" / f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def penalties(model, a, b):
    return {penalty.name for penalty in model.explain(a, b).penalties}


def sentence_pairs(count, seed=0):
    """Pairs of distinct sentences whose gold score is the number of parts they share."""
    parts = [
        "farmer doctor pilot teacher lawyer baker sailor painter nurse judge".split(),
        "sold bought found carried cleaned painted repaired dropped".split(),
        "boat table guitar bicycle lamp wagon basket ladder clock mirror".split(),
    ]
    generator, rows = random.Random(seed), []
    for number in range(count):
        first = [generator.choice(words) for words in parts]
        second = [word if generator.random() < 0.6 else generator.choice(words) for word, words in zip(first, parts)]
        a = "The {} {} a {} in room {}.".format(*first, f"{seed}{number}")
        b = "In room {3}, a {0} {1} the {2}.".format(*second, f"{seed}{number}")
        rows.append((a, b, sum(x == y for x, y in zip(first, second))))
    return rows


def long_versions(sentences, seed):
    """Two documents in which every sentence is edited."""
    old, new, _ = zip(*sentence_pairs(sentences, seed))
    return {"old": "\n".join(old), "new": "\n".join(new)}


def write_pairs(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text_a", "text_b", "score"), *rows])
    return path


def write_frame(frame, path):
    suffix = Path(path).suffix
    if suffix == ".jsonl":
        frame.to_json(path, orient="records", lines=True)
    elif suffix == ".tsv":
        frame.to_csv(path, sep="\t", index=False)
    else:
        getattr(frame, {".xlsx": "to_excel"}.get(suffix, f"to_{suffix[1:]}"))(path, index=False)


def corpus_of(trees, vectors=None):
    """A corpus of bracketed trees with weighted leaves, and optionally a vector for each word."""
    parses = [read_trees(tree, "tree", weighted=True)[0][1] for tree in trees]
    embedding = embed(parses, AS_GIVEN, Resource("none", "none"), None, Workers())
    if vectors:
        words = dict.fromkeys(form for parse in parses for form in parse.forms())
        embedding = embedding._replace(vectors=np.array([vectors[word] for word in words], dtype=np.float32))
    return Corpus.of(assemble(list(map(Reading, parses)), embedding, count([]), Weighting(AS_GIVEN)), embedding)


def pair(corpus, s=0, t=1):
    return Pairs(corpus, np.array([s]), corpus, np.array([t]))


def tree_score(first, second, vectors=None, **settings):
    return score(pair(corpus_of([first, second], vectors)), AS_GIVEN.changed(**settings))[0]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def lacking(what):
    """A missing model or program skips a test, but in CI it fails the test."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


@cache
def chromium():
    if found := shutil.which("chromium") or shutil.which("chromium-browser"):
        return found
    # In a thread, as Playwright runs only once in each.
    with ThreadPoolExecutor() as threads:
        found = threads.submit(_chromium_of_playwright).result()
    return found if Path(found).exists() else lacking("there is no Chromium: run `make browser`")


def _chromium_of_playwright():
    with sync_playwright() as playwright:
        return playwright.chromium.executable_path


def rendered(page, profile):
    """The page's DOM after headless Chromium has loaded it."""
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --dump-dom"
    root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [chromium(), *flags.split(), *root, f"--user-data-dir={profile}", page.as_uri()]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout


class Server:
    """A real `treesim serve` on a free port."""

    def __init__(self, folder, *flags, **variables):
        self.folder, self.log = folder, folder / "server.log"
        command = [BIN / "treesim", "serve", "--port", "0", *map(str, flags)]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=folder, env=os.environ | variables, stdout=log, stderr=log)

    def __enter__(self):
        wait_until(lambda: "Listening" in self.log.read_text() or self.process.poll() is not None, 300)
        assert self.process.poll() is None, self.log.read_text()
        self.address = self.log.read_text().split("Listening on ")[1].split()[0]
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    @property
    def cpu_seconds(self):
        process = psutil.Process(self.process.pid)
        return sum(sum(each.cpu_times()[:2]) for each in [process, *process.children(recursive=True)])

    def seconds_until_idle(self):
        """Of CPU time, which unlike the clock does not depend on what else the machine does."""
        spent = [self.cpu_seconds]
        while len(spent) < 2 or (spent[-1] - spent[-2] > 0.05 and spent[-1] - spent[0] < 20):
            time.sleep(1)
            spent.append(self.cpu_seconds)
        return spent[-1] - spent[0]

    def post(self, route, headers=None, **body):
        return requests.post(self.address + route, json=body, headers=headers, timeout=240)

    def ask(self, job, **body):
        reply = self.post(f"/v1/{job}", **body)
        assert reply.status_code == 200, reply.text
        return reply.json()


class Workspace:
    """A folder in which the real commands run as real processes."""

    def __init__(self, path):
        path.mkdir(parents=True, exist_ok=True)
        self.path, self.latest, self.env = path, path / "reports" / "latest", {}

    def start(self, program, *arguments, **options):
        env = {**os.environ, "TREESIM_HOME": str(self.path), **{k: str(v) for k, v in self.env.items()}}
        command = [str(BIN / program), *(["--module", "pipeline"] if program == "luigi" else []), *map(str, arguments)]
        return subprocess.Popen(
            command, cwd=self.path, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
        )

    def finish(self, process, succeeds=True):
        try:
            output = process.communicate(timeout=240)[0]
        finally:
            process.kill()
        assert (process.returncode == 0) == succeeds, output
        assert "Traceback" not in output, output
        return output

    def luigi(self, *arguments, succeeds=True):
        return self.finish(self.start("luigi", *arguments), succeeds)

    def treesim(self, *arguments, succeeds=True):
        return self.finish(self.start("treesim", *arguments), succeeds)

    def evaluate(self, *flags, datasets="pairs.csv", models="acvt", succeeds=True):
        return self.luigi("EvaluateAll", "--datasets", datasets, "--models", models, *flags, succeeds=succeeds)

    @property
    def run(self):
        return json.loads((self.latest / "run.json").read_text())

    @property
    def results(self):
        with (self.latest / "results.csv").open() as file:
            return {(row["model"], row["dataset"], row["metric"]): float(row["value"]) for row in csv.DictReader(file)}

    def scores(self, name="pairs.csv"):
        with (self.latest / "scores" / f"{name}.csv").open() as file:
            return np.array([row[4:] for row in list(csv.reader(file))[1:]], dtype=float)

    def manifests(self):
        return {path: path.stat().st_mtime_ns for path in self.path.glob("data/*/[!.]*/manifest.json")}

    def litter(self):
        return [*self.path.rglob(".tmp-*"), *self.path.rglob("*-journal")]
