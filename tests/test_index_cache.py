"""The index as a cache: namespaces, expiry, a limit on size, ties, and what it remembers."""

import json
import os
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import treesim
from support import sentence_pairs
from treesim.analysis.tree_builder import TreeBuilder
from treesim.errors import InputError
from treesim.jobs.search import candidates, lookup, store
from treesim.parsing.reading import Reading

RESET, RESET_TOO, RESET_AGAIN = (f"How {verb} I reset my password?" for verb in ("do", "can", "could"))
ORDER, FEE, HOURS = "Where is order 17?", "What is the monthly fee?", "When does the shop open?"
TEXTS = list(dict.fromkeys(text for row in sentence_pairs(150, seed=5) for text in row[:2]))


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    monkeypatch.setattr(store, "now", lambda: clock.now)
    return clock


@pytest.fixture
def index(tmp_path, model):
    with treesim.Index(tmp_path / "index", "fast") as index:
        yield index


def is_on_disk(word, folder):
    return any(word.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())


def ids_in(index, namespace=""):
    return {hit.id for hit in index.search(RESET, k=100, namespace=namespace)}


NAMESPACES = st.sampled_from(["", "a", "A", "a ", "a\0", "%"])
IDS, QUESTIONS = st.sampled_from([1, "1", "x"]), st.sampled_from([RESET, ORDER, FEE])
STEPS = st.one_of(
    *[st.tuples(st.just("add"), NAMESPACES, IDS, QUESTIONS, st.sampled_from([None, 1, 5]))] * 3,
    st.tuples(st.sampled_from(["remove", "clear", "reopen"]), NAMESPACES, IDS),
    st.tuples(st.just("wait"), NAMESPACES, st.sampled_from([0.5, 1, 4])),
)


@settings(max_examples=15)
@given(st.lists(STEPS, min_size=8, max_size=20), st.booleans())
def test_no_entry_is_found_across_namespaces_or_past_its_time(model, steps, has_graph):
    now, expected = 0, {}  # for a namespace and an id: the text, the payload and the end of its time

    def check(index, namespace):
        own = {id: entry[:2] for (name, id), entry in expected.items() if name == namespace}
        assert {hit.id: (hit.text, hit.payload) for hit in index.search(RESET, namespace=namespace)} == own
        for text, _ in own.values():
            hit, nearest = index.lookup(text, namespace), index.nearest(text, namespace)
            assert own[nearest.id] == (text, nearest.payload)
            is_tied = sum(other == text for other, _ in own.values()) > 1
            assert hit is None if is_tied else own[hit.id] == (text, hit.payload)
        assert own or index.nearest(RESET, namespace) is index.lookup(RESET, namespace) is None

    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(store, "now", lambda: now)
        if has_graph:
            patch.setattr(candidates, "LONGEST_TAIL", 1)
            patch.setattr(candidates, "_ROWS_PER_NODE", 0.05)
        index = treesim.Index(folder, "fast")
        for number, (action, namespace, argument, *entry) in enumerate(steps):
            if action == "add":
                text, ttl = entry
                assert index.add(text, argument, number, namespace, ttl).replaced == ((namespace, argument) in expected)
                expected[namespace, argument] = text, number, now + (ttl or 1e9)
            elif action == "remove":
                assert index.remove(argument, namespace) == bool(expected.pop((namespace, argument), None))
            elif action == "clear":
                assert index.clear(namespace) == len([expected.pop(key) for key in [*expected] if key[0] == namespace])
            elif action == "reopen":
                index.close()
                index = treesim.Index(folder)
            else:
                now += argument
                expected = {key: entry for key, entry in expected.items() if entry[2] > now}
            assert len(index) == sum(index.namespaces().values()) == len(expected)
            check(index, namespace)
        for namespace in {step[1] for step in steps}:
            check(index, namespace)
        index.close()


@pytest.mark.parametrize("size", [3, 60])
def test_a_small_namespace_in_a_large_index_finds_its_entries(size, index, monkeypatch):
    monkeypatch.setattr(candidates, "LONGEST_TAIL", 50)
    own = [f"The fee for plan {number} is due." for number in range(size)]
    index.add(own, namespace="small")
    index.add(TEXTS, namespace="large")
    assert list(index.folder.glob("vectors-*"))
    assert index.nearest(TEXTS[0], "small").text in own  # all that is near it belongs to another
    assert index.lookup(own[2], "small").text == own[2]
    assert index.lookup(TEXTS[7], "large").text == TEXTS[7]
    assert {hit.text for hit in index.search(TEXTS[0], k=99, namespace="small")} == set(own)
    assert index.clear(index.namespaces()) == size + len(TEXTS) and not list(index.folder.glob("vectors-*"))


@pytest.mark.parametrize("then", ["lookup", "search", "add", "close"])
def test_what_has_expired_is_erased(then, index, clock):
    index.add("The password is swordfish.", "marlin", "tuna", "herring", ttl=60)
    index.add(FEE)
    assert is_on_disk("swordfish", index.folder)
    clock.now += 60
    getattr(index, then)(*[HOURS] * (then != "close"))
    assert not any(is_on_disk(word, index.folder) for word in ("swordfish", "marlin", "tuna", "herring"))


def test_an_entry_that_expires_while_it_is_judged_is_not_given(index, clock, monkeypatch):
    def slowly(*arguments, real=lookup.serves):
        clock.now += 10
        return real(*arguments)

    index.add(RESET, ttl=5)
    monkeypatch.setattr(lookup, "serves", slowly)
    assert index.lookup(RESET) is None


def test_a_read_only_index_answers_and_passes_over_what_has_expired(index, clock, monkeypatch):
    index.add([RESET, FEE], ["reset", "fee"], namespace="acme", ttl=60)
    index.add(FEE, "fee", namespace="acme")
    index.close()
    before = {path: path.read_bytes() for path in index.folder.iterdir()}
    access = os.access  # which lets root write anywhere
    monkeypatch.setattr(os, "access", lambda path, *mode, **how: path != index.folder and access(path, *mode, **how))
    with treesim.Index(index.folder, max_entries=1) as reader:
        assert reader.lookup(RESET, "acme").id == "reset"
        clock.now += 60
        assert (reader.lookup(RESET, "acme"), ids_in(reader, "acme"), len(reader)) == (None, {"fee"}, 1)
        with pytest.raises(InputError, match="read-only"):
            reader.clear("acme")
    assert {path: path.read_bytes() for path in index.folder.iterdir()} == before


def test_past_the_limit_the_least_recently_used_go(model, tmp_path, clock):
    with treesim.Index(tmp_path, "fast", max_entries=3) as index:
        index.add([RESET, FEE, ORDER], ["reset", "fee", "order"])
        with treesim.Index(tmp_path) as other:
            assert other.lookup(RESET)
            assert index.add(HOURS, "hours", ttl=5).evicted == 1
        assert ids_in(index) == {"reset", "order", "hours"} and not is_on_disk("monthly", tmp_path)
        clock.now += 5
        assert index.add(FEE, "fee").evicted == 0  # what has expired goes first
    with treesim.Index(tmp_path) as index:
        assert index.add(HOURS, "hours").evicted == 1
    with treesim.Index(tmp_path, max_entries=2) as index:
        assert ids_in(index) == {"fee", "hours"}
    with treesim.Index(tmp_path, max_entries=0) as index:
        assert index.add(TEXTS[:5]).evicted == 0


def test_a_hit_does_not_wait_for_a_writer_and_still_counts(model, tmp_path):
    with treesim.Index(tmp_path, "fast", max_entries=2) as index:
        index.add([RESET, FEE], ["reset", "fee"])
        index.lookup(RESET), index.lookup(FEE)
        with closing(sqlite3.connect(tmp_path / "entries.sqlite", isolation_level=None)) as writer:
            writer.execute("BEGIN IMMEDIATE")
            started = time.monotonic()
            assert index.lookup(RESET) and time.monotonic() - started < 60
        index.add(HOURS, "hours")
        assert ids_in(index) == {"reset", "hours"}


def test_phrasings_may_share_an_answer_but_a_tie_between_answers_is_a_miss(index):
    index.add([RESET, RESET_TOO], ["do", "can"], [{"a": 1, "b": 2}, {"b": 2, "a": 1}])
    hit = index.lookup(RESET_AGAIN)
    assert hit.payload == {"a": 1, "b": 2} and 0.5 < hit.probability <= 1
    index.add(RESET_TOO, "can", "another answer")
    nearest = index.nearest(RESET_AGAIN)
    assert index.lookup(RESET_AGAIN) is None and not nearest.is_hit
    assert {nearest.id, nearest.tied_with} == {"do", "can"} and "about as well" in nearest.reason
    assert [hit.id for hit in index.lookup([RESET, RESET_TOO])] == ["do", "can"]  # its very words win


def test_copies_that_agree_do_not_hide_one_that_does_not(index):
    index.add([RESET] * 6, payloads=["old"] * 5 + ["new"])
    assert index.lookup(RESET) is None


def test_a_miss_gives_the_nearest_entry_and_the_reason(index):
    index.add([ORDER, FEE, HOURS], ["order", "fee", "hours"])
    query = "Where  is order 71?"
    nearest, hit, nothing = index.nearest([query, FEE, " "])
    assert index.lookup(query) is nothing is None
    assert (nearest.id, nearest.is_hit, nearest.verdict.label) == ("order", False, "different")
    assert "17" in nearest.reason and "71" in query[slice(*nearest.verdict.differences[0].span_a)]
    assert (hit.is_hit, hit.reason, hit.probability) == (True, "", index.lookup(FEE).probability)
    assert json.loads(json.dumps(nearest.to_dict()))["verdict"]["a"] == query


def test_a_query_is_read_once_and_a_repeated_one_runs_no_model(index, monkeypatch):
    index.add([RESET, FEE], ["reset", "fee"])
    index.lookup(HOURS)
    read, real = [], Reading.__init__
    monkeypatch.setattr(Reading, "__init__", lambda self, parse: read.append(parse.text) or real(self, parse))
    queries = [RESET_TOO, "Is swordfish on the menu?"]
    first = [index.lookup(queries[0])]
    assert sorted(read) == sorted([RESET_TOO, RESET, FEE])
    first.append(index.lookup(queries[1]))
    with monkeypatch.context() as patch:
        for owner, name in ((Reading, "__init__"), (TreeBuilder, "build"), (lookup, "serves")):
            patch.delattr(owner, name)
        assert index.lookup(queries) == first and first[0].id == "reset"
    assert not is_on_disk("swordfish", index.folder) and not is_on_disk("swordfish", Path(os.environ["TREESIM_HOME"]))
    with treesim.Index(index.folder) as other:
        other.add(RESET, "reset", "a newer answer")
        assert index.lookup(RESET_TOO).payload == "a newer answer"
        other.remove("reset")
        assert index.lookup(RESET_TOO) is None


@pytest.mark.parametrize(
    "wrong",
    [
        {"namespace": None},
        {"namespace": 7},
        {"namespace": "\ud800"},
        *({"ttl": x} for x in (0, -1, "60", float("nan"))),
    ],
    ids=ascii,
)
def test_a_bad_namespace_or_ttl_is_an_error(wrong, index):
    with pytest.raises(InputError, match=next(iter(wrong))):
        index.add(RESET, **wrong)
    assert len(index) == 0


def test_the_commands_take_namespaces_times_and_a_limit(model, command, clock):
    Path("faq.csv").write_text(f"id,question,answer\nfee,{FEE},Five.\norder,{ORDER},On its way.\n")
    command("index", "add", "faq", "faq.csv", "--namespace", "acme", "--ttl", 60)
    assert "dropped the 1 least" in command("index", "add", "faq", "faq.csv", "--max-entries", 3, stream="err")
    header, row = command("index", "lookup", "faq", ORDER, "--namespace", "acme").splitlines()
    assert dict(zip(header.split("\t"), row.split("\t")))["probability"].startswith(("1", "0.99"))
    command("index", "lookup", "faq", ORDER, "--namespace", "other", status=1)
    miss = command("index", "lookup", "faq", "Where is order 71?", "--nearest", "--json", status=1, stream="out")
    assert (json.loads(miss)["id"], json.loads(miss)["is_hit"]) == ("order", False)
    Path("asked.txt").write_text(f"Where is order 71?\n{FEE}\n")
    table = command("index", "lookup", "faq", "--queries", "asked.txt", "--nearest", status=1, stream="out")
    assert [row.split("\t")[-2].lower() for row in table.splitlines()] == ["is_hit", "false", "true"]
    assert "'acme' has no entry" in command("index", "remove", "faq", "fee", "--namespace", "acme", status=2)
    assert "Removed 2; the index has 1" in command("index", "clear", "faq", stream="err")
    clock.now += 60
    assert len(command("index", "search", "faq", ORDER, "--namespace", "acme").splitlines()) == 1
    command("index", "add", "faq", "faq.csv", "--namespace", "acme")
    assert "the index has 0" in command("index", "clear", "faq", "--all", stream="err")
    assert "above 0" in command("index", "add", "faq", "faq.csv", "--ttl", 0, status=2)


def test_a_vague_entry_serves_no_unrelated_query(model, tmp_path):
    with treesim.Index(tmp_path / "faq", model) as index:
        index.add(["Hello", "Help"])
        assert index.lookup("How do I reset my router?") is None
        assert index.lookup("Help")
