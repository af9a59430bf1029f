"""The server stops what nobody waits for, and lets nothing hold up the rest."""

import json
import shutil
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests

import treesim
from support import Server, long_versions, wait_until
from treesim.config import environment
from treesim.config.presets import load_settings

FAST = "--model", "fast", "--jobs", 1
PAIR = {"a": "Pay in 30 days.", "b": "Pay in 60 days."}
EVENTS = {"Accept": "application/x-ndjson"}
MUCH_WORK = 2000  # sentences


@pytest.fixture(scope="module")
def server(model, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), *FAST, "--max-arrival", 2) as running:
        yield running


def connect(server, first_bytes=b""):
    address = urlsplit(server.address)
    connection = socket.create_connection((address.hostname, address.port), timeout=60)
    connection.sendall(first_bytes)
    return connection


def head(length):
    lines = "POST /v1/diff HTTP/1.1", "Host: localhost", "Content-Type: application/json", f"Content-Length: {length}"
    return "\r\n".join([*lines, "", ""]).encode()


def start_long_diffs(server, count):
    """Their connections, once the work is well under way."""
    bodies = [json.dumps(long_versions(MUCH_WORK, seed)).encode() for seed in range(count)]
    before, connections = server.cpu_seconds, [connect(server, head(len(body)) + body) for body in bodies]
    wait_until(lambda: server.cpu_seconds > before + 1)
    return connections


def with_english_models_only(folder):
    """The variables of a machine that has never fetched the others."""
    repository = Path(treesim.load("fast").tools.judge().model.location).parents[1]
    shutil.copytree(environment.cache(), folder / "cache", symlinks=True, ignore=shutil.ignore_patterns("snapshots"))
    (folder / "hub").mkdir()
    (folder / "hub" / repository.name).symlink_to(repository)
    return {"TREESIM_CACHE": str(folder / "cache"), "HF_HUB_CACHE": str(folder / "hub")}


def test_abandoned_diffs_stop_whether_they_run_or_wait(server):
    for connection in start_long_diffs(server, 3):
        connection.close()
    assert server.seconds_until_idle() < 8
    assert server.ask("diff", old=PAIR["a"], new=PAIR["b"])["counts"]["changed"] == 1
    assert server.log.read_text().endswith(f"{server.address}\n")


def test_progress_comes_in_lines_and_the_result_last(server):
    reply = server.post("/v1/diff", EVENTS, **long_versions(80, seed=9))
    *progress, last = map(json.loads, reply.text.splitlines())
    assert last["status"] == 200 and len(last["result"]["changes"]) >= 80
    assert all(line["step"] for line in progress) and any(0 < (line["share"] or 0) <= 1 for line in progress)
    failed = server.post("/v1/diff", EVENTS, old="", new={"name": "a --b.docx", "base64": "UEsDBA=="})
    last = json.loads(failed.text.splitlines()[-1])
    assert last["status"] == 422 and last["message"].startswith("a --b.docx ")


def test_a_request_that_never_finishes_arriving_is_closed(server):
    for stalled in [connect(server, sent) for sent in (b"", head(100)[:30], head(100) + b'{"old": ')]:
        with stalled:
            assert stalled.recv(1) == b""
    with connect(server, head(10_000)) as trickling, pytest.raises(ConnectionError):
        for _ in range(300):
            trickling.sendall(b" ")
            time.sleep(0.1)


def test_a_slow_upload_and_an_idle_connection_are_not(server):
    body = b" " * 20_000 + json.dumps({"old": PAIR["a"], "new": PAIR["b"]}).encode()
    with connect(server, head(len(body))) as slow:
        for start in range(0, len(body), 2000):
            slow.sendall(body[start : start + 2000])
            time.sleep(0.4)
        assert slow.recv(1 << 16).startswith(b"HTTP/1.1 200")
        time.sleep(4)
        slow.sendall(b"HEAD /health HTTP/1.1\r\nHost: localhost\r\n\r\n")
        wait_until(lambda: b"HTTP/1.1 200" in slow.recv(1 << 16), 10)


def test_a_fetch_holds_up_no_other_request_and_nothing_abandoned_holds_off_sigterm(model, serve, tmp_path):
    asked, may_answer = threading.Event(), threading.Event()

    class StalledHub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.end_headers()

        def do_GET(self):
            if load_settings("multilingual").encoder in self.path:
                asked.set()
                may_answer.wait(200)
            self.send_error(404)

        def log_message(self, *_):
            pass

    hub = with_english_models_only(tmp_path)
    hub |= {"HF_ENDPOINT": serve(StalledHub), "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    german = {"a": "Die Gebühr beträgt 1.000 Euro.", "b": "Die Gebühr beträgt 1 Euro."}
    both = {side: [PAIR[side], german[side]] for side in PAIR}
    with Server(tmp_path, *FAST, **hub) as server, ThreadPoolExecutor(8) as clients:
        waiting = [clients.submit(server.post, "/v1/check", **body) for body in [both, *[german] * 7]]
        assert asked.wait(60)
        assert server.ask("check", **PAIR)["label"] == "different"
        assert server.ask("diff", old=PAIR["a"], new=PAIR["b"])["counts"]["changed"] == 1
        assert requests.head(f"{server.address}/health").ok and not any(request.done() for request in waiting)
        may_answer.set()
        replies = [request.result() for request in waiting]
        assert all(reply.status_code == 503 and "treesim download" in reply.json()["detail"] for reply in replies)
        english, failed = replies[0].json()["results"]
        assert (english["label"], failed, replies[0].json()["failed"]) == ("different", None, [1])

        with connect(server, head(100)):
            for connection in start_long_diffs(server, 2):
                connection.close()
            server.process.send_signal(signal.SIGTERM)
            assert server.process.wait(20) == 0
