import os
import subprocess
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product

import pytest
from filelock import FileLock
from hypothesis import settings
from playwright.sync_api import sync_playwright

import tiny_stanza
import treesim
from support import BIN, Workspace, chromium, lacking
from treesim.config import environment
from treesim.config.presets import load_settings
from treesim.errors import TreesimError, UnavailableError
from treesim.judge.networks import fetch_cross_encoder, fetch_judge
from treesim.languages.english import ENGLISH
from treesim.neural.exports import exported
from treesim.parsing.models import fetch_parser
from treesim.parsing.spacy_parser import parse_batch
from treesim.storage.manifest import write_versioned
from treesim.vectors.sources import fetch_vectors
from treesim_tasks.cli import main

FOR_TESTS = ("TREESIM_KILLS", "TREESIM_RECORD")
OTHER_PARSERS = ("de", "es", "fr", "zh")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory, built_once, pytestconfig):
    """The real models are fetched once; after that, tests touch no network or user cache."""

    def prepare(cache):
        (cache / "spacy").symlink_to(fetch_parser("spacy").location)
        (cache / "models").mkdir()
        for code in OTHER_PARSERS:
            with suppress(UnavailableError):  # the fixture `other_parsers` reports it
                (cache / "models" / f"spacy-{code}").symlink_to(fetch_parser("spacy", code).location)
        fetches = fetch_vectors, fetch_judge, partial(fetch_cross_encoder, setting="nli")
        for preset, fetch in [*product(["default", "multilingual"], fetches), ("fast", fetch_judge)]:
            with suppress(TreesimError):  # the tests that need this model report it
                prepared = exported(fetch(load_settings(preset)))
                (cache / "encoders").mkdir(exist_ok=True)
                if not (link := cache / "encoders" / prepared.name).exists():  # presets share some
                    link.symlink_to(prepared)

    with pytest.MonkeyPatch.context() as patch:
        cache = built_once("cache", prepare)
        spacy_model = str(cache / "spacy")
        for name in [name for name in os.environ if name.startswith("TREESIM_") and name not in FOR_TESTS]:
            patch.delenv(name)
        patch.setenv("TREESIM_SPACY_MODEL", spacy_model)
        patch.setenv("TREESIM_CACHE", str(cache))
        patch.setenv("TREESIM_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("TREESIM_OFFLINE", "1")
        write_versioned(environment.parser_record(None), {"parser": "spacy"})
        yield


@pytest.fixture(scope="session")
def encoder():
    try:
        return fetch_vectors(load_settings("default"))
    except UnavailableError as error:
        lacking(str(error))


@pytest.fixture(scope="session", params=["default", "fast"])
def structural(request):
    if request.param == "default":
        request.getfixturevalue("encoder")
    return treesim.load(request.param)


@pytest.fixture(scope="session")
def model(encoder):
    """`default`, with its judge and its entailment model."""
    try:
        fetch_judge(load_settings("default"))
        fetch_cross_encoder(load_settings("default"), "nli")
    except UnavailableError as error:
        lacking(str(error))
    return treesim.load()


@pytest.fixture(scope="session")
def other_parsers():
    try:
        return [fetch_parser("spacy", code) for code in OTHER_PARSERS]
    except UnavailableError as error:
        lacking(str(error))


@pytest.fixture(scope="session")
def multilingual(other_parsers):
    """The preset, with its own judge."""
    try:
        fetch_judge(load_settings("multilingual"))
        fetch_cross_encoder(load_settings("multilingual"), "nli")
    except UnavailableError as error:
        lacking(str(error))
    return treesim.load("multilingual")


@pytest.fixture
def background(tmp_path):
    processes = []

    def start(program, *arguments):
        command = [str(BIN / program), *map(str, arguments)]
        processes.append(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def fast():
    return treesim.load("fast")


@pytest.fixture(scope="session")
def built_once(tmp_path_factory, worker_id):
    """Fill a folder once for all of pytest's workers."""
    root = tmp_path_factory.getbasetemp() if worker_id == "master" else tmp_path_factory.getbasetemp().parent

    def folder(name, build):
        with FileLock(root / f"{name}.lock"):
            if not (root / f"{name}.built").exists():
                (root / name).mkdir(exist_ok=True)
                build(root / name)
                (root / f"{name}.built").touch()
        return root / name

    return folder


@pytest.fixture(scope="session")
def stanza_models(built_once):
    return built_once("stanza", tiny_stanza.train)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=chromium(), args=flags).new_page()


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    """Start a loopback server for a folder or a handler class, allow downloads, and give its address."""
    servers = []

    def start(content):
        handler = content if isinstance(content, type) else partial(_QuietFiles, directory=str(content))
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.delenv("TREESIM_OFFLINE", raising=False)
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def parse():
    return lambda text: parse_batch(fetch_parser("spacy").location, [text], ENGLISH)[0]


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts.txt").write_text("The dog barked.\n\nShares fell.\nThe dog barked!\n")

    def run(*arguments, status=0, stream=None):
        assert main([*map(str, arguments), *([] if "--model" in arguments else ["--model", "fast"])]) == status
        printed = capsys.readouterr()
        return getattr(printed, stream or ("err" if status else "out"))

    return run
