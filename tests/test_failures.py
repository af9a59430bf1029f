"""Real processes that are killed, collide, or find the disk against them."""

import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from functools import partial

import numpy as np
import psutil
import pytest

import treesim
from support import Workspace, free_port, is_listening, sentence_pairs, wait_until, write_pairs
from treesim.errors import WorkerLostError
from treesim.workers.pool import Workers

ROWS = sentence_pairs(400)
RUN = ("EvaluateAll", "--datasets", "pairs.csv", "--models", "acvt,fast")


def prepared(path):
    workspace = Workspace(path)
    workspace.env["TREESIM_SHARD_PAIRS"] = 160
    write_pairs(path / "pairs.csv", ROWS)
    return workspace


@pytest.fixture
def workspace(tmp_path):
    return prepared(tmp_path / "workspace")


@pytest.fixture(scope="module")
def undisturbed(built_once):
    return Workspace(built_once("undisturbed", lambda path: prepared(path).luigi(*RUN, "--jobs", 1)))


def cached(workspace):
    path = workspace.path / "data" / "sentences-v1.sqlite"
    if path.exists():
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(path)) as database:
            return database.execute("SELECT count(*) FROM sentences").fetchone()[0]
    return 0


def assert_as_if_undisturbed(workspace, undisturbed):
    assert np.array_equal(workspace.scores(), undisturbed.scores())
    assert not workspace.litter()


@pytest.mark.parametrize("seed", range(int(os.environ.get("TREESIM_KILLS", "1"))))
def test_sigkill_at_a_random_moment(seed, workspace, undisturbed):
    process = workspace.start("luigi", *RUN, "--jobs", 1)
    time.sleep(random.Random(seed).uniform(0.3, undisturbed.run["timings"]["total"]))
    process.kill()
    process.communicate()
    done = cached(workspace)
    workspace.luigi(*RUN)
    assert workspace.run["sentences"]["parsed"] == 2 * len(ROWS) - done
    assert_as_if_undisturbed(workspace, undisturbed)


@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_stopping_mid_parse_takes_the_workers_along_and_resumes(how, workspace, undisturbed):
    interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # background jobs inherit "ignore"
    process = workspace.start("luigi", *RUN, "--jobs", 2, start_new_session=True, preexec_fn=interruptible)
    wait_until(lambda: cached(workspace) > 0)
    children = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT) if how == "ctrl-c" else process.kill()
    output = process.communicate(timeout=20)[0]  # returns only once no worker holds the pipe
    assert process.returncode and len(children) >= 2
    assert how == "kill" or ("interrupted" in output and "Traceback" not in output and not workspace.litter())
    workspace.luigi(*RUN)
    assert 0 < workspace.run["sentences"]["parsed"] < 2 * len(ROWS)
    assert_as_if_undisturbed(workspace, undisturbed)


def test_two_runs_at_once_one_with_two_workers(workspace, undisturbed):
    for process in [workspace.start("luigi", *RUN), workspace.start("luigi", *RUN, "--workers", 2)]:
        workspace.finish(process)
    assert_as_if_undisturbed(workspace, undisturbed)
    workspace.luigi(*RUN)
    assert not workspace.run["executed"]


@pytest.mark.parametrize("workers", [pytest.param(1, marks=pytest.mark.full), 2])
def test_two_commands_under_luigid(workers, workspace, undisturbed, background, tmp_path):
    port = free_port()
    background("luigid", "--address", "127.0.0.1", "--port", port, "--state-path", tmp_path / "state")
    wait_until(lambda: is_listening(port))
    flags = ("--scheduler-url", f"http://127.0.0.1:{port}", "--log-level", "INFO", "--workers", workers)
    outputs = [workspace.finish(process) for process in [workspace.start("luigi", *RUN, *flags) for _ in range(2)]]
    assert "".join(outputs).count("running   Parse(") == 1
    assert_as_if_undisturbed(workspace, undisturbed)
    (workspace.path / "bad.csv").write_text("a,b,score\nx,y,high\n")
    assert "bad.csv, line 2" in workspace.evaluate(*flags[:2], datasets="bad.csv", succeeds=False)


def test_a_named_scheduler_is_never_ignored(workspace):
    address = f"http://127.0.0.1:{free_port()}"
    (workspace.path / "luigi.cfg").write_text(f"[core]\ndefault-scheduler-url={address}\nrpc-retry-attempts=1\n")
    assert address in workspace.luigi(*RUN, succeeds=False)


def start_cluster(background, workers, *flags):
    port = free_port()
    address, common = (
        f"tcp://127.0.0.1:{port}",
        ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"),
    )
    background("dask", "scheduler", "--port", port, *common)
    return address, [background("dask", "worker", address, "--nthreads", 1, *flags, *common) for _ in range(workers)]


def test_a_cluster_that_loses_a_worker_gives_the_local_result(workspace, undisturbed, background, model):
    address, workers = start_cluster(background, 2, "--no-nanny")
    process = workspace.start("luigi", *RUN, "--cluster", address)
    wait_until(lambda: all(psutil.Process(worker.pid).memory_info().rss > 200e6 for worker in workers))  # the parser
    assert cached(workspace) < 2 * len(ROWS)
    workers[0].kill()
    workspace.finish(process)
    assert_as_if_undisturbed(workspace, undisturbed)

    a, b, _ = zip(*ROWS[:10])
    write_pairs(workspace.path / "few.csv", ROWS[:10])
    workspace.evaluate("--cluster", address, "--check", datasets="few.csv", models="careful")
    local = treesim.load("careful").score(a, b), [verdict.probability for verdict in model.check(a, b)]
    np.testing.assert_allclose(workspace.scores("few.csv").T, local, atol=1e-4)
    np.testing.assert_allclose(treesim.load("careful", cluster=address, cache=False).score(a, b), local[0], atol=1e-4)


def test_one_thread_is_a_cluster_and_a_deadly_shard_is_named(background, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    workers = Workers(cluster=start_cluster(background, 1, "--no-nanny")[0])
    assert workers.call(os.getpid) != os.getpid()
    with pytest.raises(WorkerLostError, match="Parse, shard 0: it killed every worker"):
        list(workers.each_shard(lambda _: workers.call(os._exit, 1), [0], "Parse"))


def test_a_cluster_that_is_not_there_is_an_error(command, monkeypatch):
    monkeypatch.setenv("TREESIM_TIMEOUT", "0.3")
    assert "No Dask scheduler answers" in command(
        "compare", "a", "b", "--cluster", f"tcp://127.0.0.1:{free_port()}", status=1
    )


@pytest.mark.parametrize("obstacle", ["full", "read-only"])
def test_a_hostile_disk_leaves_earlier_results_intact(obstacle, undisturbed, tmp_path):
    shutil.copytree(undisturbed.path, tmp_path / "copy")
    workspace = prepared(tmp_path / "copy")

    def obstruct():
        if obstacle == "full":  # writes fail part-way, as they do on a full disk
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
        elif os.geteuid() == 0:  # root ignores permissions until it drops CAP_DAC_OVERRIDE
            import ctypes

            ctypes.CDLL(None).prctl(24, 1)

    (workspace.path / "data" / "assemble-trees").chmod(0o555 if obstacle == "read-only" else 0o755)
    output = workspace.finish(workspace.start("luigi", *RUN, "--weights", "sif", preexec_fn=obstruct), succeeds=False)
    assert "assemble-trees" in output and ("Free some disk space" if obstacle == "full" else "permissions") in output
    assert_as_if_undisturbed(workspace, undisturbed)
    workspace.luigi(*RUN)
    assert not workspace.run["executed"]


FORKING = """
import os, sys, treesim
model = treesim.load(cache=False)
model.check("A dog barks.", "A cat purrs.")
if not (child := os.fork()):
    print(model.check("Pay in 30 days.", "Pay in 60 days.").label)
    sys.exit()
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""


def test_a_forked_child_uses_the_model_and_exits_cleanly(model):
    done = subprocess.run([sys.executable, "-c", FORKING], capture_output=True, text=True, timeout=240)
    assert (done.returncode, done.stdout) == (0, "different\n"), done.stderr
