"""`treesim serve` against the library, and `lookup` against that of the release which had no server.

No pair is sent twice while the server could remember it.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import psutil

import treesim
from benchmarks.harness import TREESIM, medians, pairs_of, quora_questions, report, run

_ROOT = Path(__file__).resolve().parents[1]
_RELEASE = "3309876"
_CLIENTS, _AT_ONCE, _ENTRIES, _QUERIES = 16, 640, 10_000, 100
# Adds the entries, and then looks up each line that it is sent.
_LOOKUPS = """import json, sys, treesim
with treesim.Index(sys.argv[1]) as index:
    index.add(json.loads(input()))
    print(flush=True)
    for line in sys.stdin:
        print(bool(index.lookup(json.loads(line))), flush=True)"""
Pair = tuple[str, str]


class _Server(NamedTuple):
    process: psutil.Process
    port: int

    def check(self, pairs: Sequence[Pair]) -> None:
        """One request after the other, on one connection."""
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            for a, b in pairs:
                connection.request(
                    "POST", "/v1/check", json.dumps({"a": a, "b": b}), {"Content-Type": "application/json"}
                )
                reply = connection.getresponse()
                if "label" not in (content := json.load(reply)):
                    sys.exit(f"The server answered {reply.status}: {content}")

    def check_concurrently(self, pairs: Sequence[Pair]) -> None:
        with ThreadPoolExecutor(_CLIENTS) as clients:
            list(clients.map(self.check, (pairs[start::_CLIENTS] for start in range(_CLIENTS))))


@contextmanager
def _served() -> Iterator[_Server]:
    with subprocess.Popen([TREESIM, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr or () if "Listening" in line)
            yield _Server(psutil.Process(process.pid), int(address.rsplit(":", 1)[1]))
        finally:
            process.terminate()


def speed() -> None:
    pairs, model = list(zip(*pairs_of("stsb-dev"))), treesim.load(cache=False)
    many, sent, called = pairs[:: len(pairs) // _AT_ONCE][:_AT_ONCE], iter(pairs[1::5]), iter(pairs[1::5])
    model.check(*pairs[-1])
    with _served() as server:
        t = medians(201, server=lambda: server.check([next(sent)]), library=lambda: model.check(*next(called)))
        report("one request / the same call in a warm process", t["server"], t["library"], "<= 1.2")
        t = medians(3, server=lambda: server.check_concurrently(many), library=lambda: model.check(*zip(*many)))
    rates = len(many) / t["server"], len(many) / t["library"]
    report(f"pairs a second from {_CLIENTS} clients / in one check of the list", *rates, ">= 0.7", "")


def memory() -> None:
    pairs = cycle(dict.fromkeys(zip(*pairs_of("sts19"))))
    with _served() as server:
        server.check_concurrently(list(islice(pairs, 1000)))
        early = server.process.memory_info().rss / 1e6
        server.check_concurrently(list(islice(pairs, 9000)))
        late = server.process.memory_info().rss / 1e6
    report("memory after 10,000 requests / after 1,000", late, early, "<= 1.1", "MB")


def lookup() -> None:
    """Each query is the second question of a Quora pair whose first is among the entries."""
    stored, asked = (texts[: _QUERIES + 1] for texts in pairs_of("qqp-test"))
    entries = list(dict.fromkeys([*stored, *(text for text in quora_questions() if text not in asked)]))[:_ENTRIES]
    with tempfile.TemporaryDirectory() as home:
        release = Path(home, "release")
        run(["git", "clone", "--quiet", str(_ROOT), str(release)], home)
        run(["git", "-C", str(release), "checkout", "--quiet", _RELEASE], home)
        (release / "treesim_configs").symlink_to("configs")
        with _asked(_ROOT, f"{home}/new", entries) as ours, _asked(release, f"{home}/old", entries) as theirs:
            queries, again = iter(asked), iter(asked)
            t = medians(len(asked), ours=lambda: _send(ours, next(queries)), theirs=lambda: _send(theirs, next(again)))
    report(f"lookup in {_ENTRIES:,} entries / that of {_RELEASE}", t["ours"], t["theirs"], "<= 0.5")


@contextmanager
def _asked(source: Path, folder: str, entries: list[str]) -> Iterator[subprocess.Popen[str]]:
    """A process that runs the treesim in `source`, once its index is filled."""
    command, pipe = [sys.executable, "-W", "ignore", "-c", _LOOKUPS, folder], subprocess.PIPE
    variables = os.environ | {"TREESIM_SENTENCE_CACHE": "off"}
    with subprocess.Popen(command, cwd=source, env=variables, stdin=pipe, stdout=pipe, text=True) as process:
        _send(process, entries)
        yield process


def _send(process: subprocess.Popen[str], content: object) -> None:
    print(json.dumps(content), file=process.stdin, flush=True)
    if not (process.stdout and process.stdout.readline()):
        sys.exit("The process that looks up has ended.")


def main() -> None:
    speed()
    memory()
    lookup()
