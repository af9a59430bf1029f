"""Indexes that releases have stored."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import treesim
from support import ROOT

STORED = ROOT / "tests" / "stored"
# Dies, as under `kill -9`, before the statement of the migration whose number it is given, or else before the commit.
KILLED = """
import os, sys
from pathlib import Path
from treesim.jobs.search import schema
from treesim.jobs.search.store import Store

def some(statements):
    yield from statements[: int(sys.argv[2])]
    store._database.execute("CREATE TABLE spill AS SELECT randomblob(8000000)")  # so that pages reach the disk
    os._exit(9)

schema.FROM_VERSION_1 = some(schema.FROM_VERSION_1)
store = Store(Path(sys.argv[1]))
store.upgrade()
"""


def rows(folder, query):
    with closing(sqlite3.connect(folder / "entries.sqlite")) as database:
        return database.execute(query).fetchall()


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(STORED / "index-v1", tmp_path / "index")


def test_version_1_opens_whole_as_the_default_namespace(old):
    before = rows(old, "SELECT key, id, text, payload FROM entries")
    with closing(sqlite3.connect(old / "entries.sqlite")) as database, database:
        database.execute("UPDATE sqlite_sequence SET seq = 40")  # as if the newest entries had been removed
    with treesim.Index(old, "fast") as index:
        (hit,) = index.search("Where is my parcel?", k=1)
        assert (hit.id, hit.text, hit.payload) == ("order", "Where is my order?", {"link": "/orders"})
        assert index.namespaces() == {"": 2}
        assert index.add("Another.", "order", namespace="acme").replaced == 0
        assert rows(old, "SELECT key, id, text, payload FROM entries") == [*before, (41, "order", "Another.", "null")]
        index.remove("order")
    assert rows(old, "SELECT key FROM derived ORDER BY key") == rows(old, "SELECT key FROM entries ORDER BY key")


@pytest.mark.parametrize("statements", [3, 4, 99])
def test_a_migration_that_is_killed_loses_nothing(statements, old):
    query = "SELECT key, id, text, payload FROM entries JOIN derived USING (key) ORDER BY key"
    before = rows(old, query)
    assert subprocess.run([sys.executable, "-c", KILLED, old, str(statements)]).returncode == 9
    assert (old / "entries.sqlite-wal").stat().st_size > 1_000_000
    with treesim.Index(old) as index:
        assert len(index) == 2
    assert rows(old, query) == before


def test_the_old_default_language_gives_way_and_english_can_be_chosen(old):
    ((recorded,),) = rows(old, "SELECT value FROM facts WHERE name = 'model'")
    assert json.loads(recorded)["settings"].get("language", "en") == "en"
    with treesim.Index(old) as index:
        assert index._tools.settings.routes
    with treesim.Index(old, treesim.load("fast", language="en")) as index:
        assert not index._tools.settings.routes and len(index) == 2


def test_version_2_opens_with_its_namespaces_times_and_limit(tmp_path):
    with treesim.Index(shutil.copytree(STORED / "index-v2", tmp_path / "index"), "fast") as index:
        assert index.namespaces() == {"": 1, "acme": 2}  # a third of acme's has expired
        (hit,) = index.search("Where is my parcel?", k=1, namespace="acme")
        assert (hit.id, hit.text, hit.payload) == ("order", "Where is my order?", {"link": "/acme/orders"})
        assert index.add(["One.", "Two."]).evicted == 1
