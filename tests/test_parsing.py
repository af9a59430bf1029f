import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treesim
from support import sentence_pairs
from tiny_stanza import TREEBANK
from treesim.common.hashing import sha256
from treesim.config import environment
from treesim.config.registry import LANGUAGES
from treesim.errors import UnavailableError
from treesim.languages import language_named
from treesim.languages.english import ENGLISH
from treesim.languages.language import SpacyModel
from treesim.parsing import stanza_parser
from treesim.parsing.brackets import read_trees
from treesim.parsing.models import fetch_parser, resolve_auto
from treesim.parsing.parse_texts import parse_texts
from treesim.parsing.projection import project
from treesim.parsing.spacy_model import fetch_spacy
from treesim.storage.sentence_cache import SentenceCache
from treesim.workers.pool import Workers


def phrases(parse):
    return [(label, " ".join(parse.words[start:end])) for label, start, end in parse.phrases]


def arcs(parse):
    return {(parse.words[h], r, word) for word, h, r in zip(parse.words, parse.heads, parse.relations) if h >= 0}


def test_spacy_gives_every_layer(parse):
    one = parse("The dog chased a cat into the park.")
    assert one.tags == ["DT", "NN", "VBD", "DT", "NN", "IN", "DT", "NN", "."]
    assert one.lemmas[2] == "chase"
    assert [one.text[start:end] for start, end in zip(one.starts, one.ends)] == one.words
    assert phrases(one)[1:] == [
        ("S", "The dog chased a cat into the park ."), ("NP", "The dog"), ("VP", "chased a cat into the park"),
        ("NP", "a cat"), ("PP", "into the park"), ("NP", "the park"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The cat was chased by the dog.",
            {("chased", "nsubj:pass", "cat"), ("chased", "obl:agent", "dog"), ("dog", "case", "by")},
        ),
        ("The soup is hot.", {("hot", "nsubj", "soup"), ("hot", "cop", "is")}),
        ("She bought apples, pears and plums.", {("apples", "conj", "plums"), ("plums", "cc", "and")}),
    ],
)
def test_spacy_trees_become_universal_dependencies(text, expected, parse):
    assert expected <= arcs(parse(text))


def test_several_sentences_hang_under_one_root(parse):
    one = parse("It rained all day. We stayed at home.")
    assert one.heads.count(-1) == 2
    assert [p for p in phrases(one) if p[0] in ("ROOT", "S")] == [
        ("ROOT", " ".join(one.words)), ("S", "It rained all day ."), ("S", "We stayed at home .")
    ]  # fmt: skip


@given(st.data())
def test_projection_nests_whatever_the_dependencies(data):
    size = data.draw(st.integers(1, 12))
    order, heads = data.draw(st.permutations(range(size))), [-1] * size
    for index in range(1, size):
        heads[order[index]] = data.draw(st.sampled_from([-1, *order[:index], *order[:index]]))
    kinds = [
        data.draw(st.sampled_from([("NN", "NOUN"), ("VBD", "VERB"), ("JJ", "ADJ"), ("TO", "PART")])) for _ in heads
    ]
    names = "nsubj obj conj cc case mark cop aux det amod advmod acl:relcl punct".split()
    spans = project(*zip(*kinds), heads, [data.draw(st.sampled_from(names)) for _ in heads])
    assert spans[0] == ("ROOT", 0, size)
    for index, (_, start, end) in enumerate(spans):
        assert start < end
        assert all(start <= s and (e <= end or s >= end) for _, s, e in spans[index:])


def test_stanza_gives_every_layer(stanza_models, monkeypatch, tmp_path):
    monkeypatch.setenv("TREESIM_STANZA_DIR", str(stanza_models))
    texts = ["", "The baker sells bread. A horse waits."]
    empty, double = parse_texts(texts, fetch_parser("stanza"), SentenceCache(tmp_path / "c"), Workers(1))
    parses = stanza_parser.parse_batch(
        str(stanza_models), list(TREEBANK), ENGLISH
    )  # not respelt, for the multi-word tokens
    assert not empty.words
    for one, (tree, expected) in zip(parses, TREEBANK.values()):
        wanted = read_trees(f"(ROOT {tree})", "tree")[0][1]
        assert (one.words, one.tags, phrases(one)) == (wanted.words, wanted.tags, phrases(wanted))
        assert " ".join(f"{head + 1}/{relation}" for head, relation in zip(one.heads, one.relations)) == expected
        assert all(word in one.text[start:end] for word, start, end in zip(one.words, one.starts, one.ends))
    assert double.phrases[0] == ["ROOT", 0, len(double.words)]
    assert ("waits", "nsubj", "horse") in arcs(double)


def test_both_parsers_give_the_scorer_the_same_trees(stanza_models, monkeypatch):
    monkeypatch.setenv("TREESIM_STANZA_DIR", str(stanza_models))
    a, b = (["The baker sells bread.", "A pilot waits in the hall."], ["Pilots don't sell lamps.", "A horse waits."])
    with_stanza, with_spacy = (treesim.load("fast", parser=parser).score(a, b) for parser in ("stanza", "spacy"))
    assert with_stanza == pytest.approx(with_spacy, abs=0.05)  # the tiny model knows no lemmas


def test_auto_is_settled_once(stanza_models, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("TREESIM_STANZA_DIR", str(tmp_path))
    assert resolve_auto(tmp_path / "first.json") == "spacy"
    assert "Using spaCy" in caplog.text
    with pytest.raises(UnavailableError, match="lacks Stanza's English models"):
        treesim.load("fast", parser="stanza").score("a", "b")
    monkeypatch.setenv("TREESIM_STANZA_DIR", str(stanza_models))
    assert resolve_auto(tmp_path / "first.json") == "spacy"
    assert resolve_auto(tmp_path / "second.json") == "stanza"


def test_what_auto_chose_leaves_presets_that_name_spacy_alone(stanza_models, monkeypatch, tmp_path):
    monkeypatch.setenv("TREESIM_STANZA_DIR", str(stanza_models))
    monkeypatch.setenv("TREESIM_HOME", str(tmp_path))
    assert resolve_auto(environment.parser_record(tmp_path)) == "stanza"
    assert [treesim.load(name).settings.parser for name in ("fast", "acvt")] == ["spacy", "auto"]


def test_auto_passes_over_stanza_models_that_do_not_load(stanza_models, monkeypatch, tmp_path, caplog):
    shutil.copytree(stanza_models, tmp_path / "old")
    next((tmp_path / "old").glob("en/tokenize/*.pt")).write_bytes(b"of another version")
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path / "old"))
    assert resolve_auto(tmp_path / "record.json") == "spacy"
    assert "do not load in Stanza" in caplog.text


def test_auto_takes_spacy_when_the_cache_cannot_be_written(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TREESIM_CACHE", str(tmp_path / "file" / "cache"))
    monkeypatch.setattr("treesim.parsing.stanza_model.unreachable", lambda url: None)
    assert resolve_auto(environment.parser_record(None)) == "spacy"


def test_stanza_runs_on_the_chosen_device(stanza_models, monkeypatch):
    monkeypatch.setenv("TREESIM_DEVICE", "nowhere")
    with pytest.raises(UnavailableError, match="nowhere"):
        stanza_parser.parse_batch(str(stanza_models), ["A horse waits."], ENGLISH)


def test_the_spacy_model_is_fetched_as_a_wheel_or_its_absence_explained(monkeypatch, tmp_path):
    model = fetch_parser("spacy")
    monkeypatch.delenv("TREESIM_SPACY_MODEL")
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    monkeypatch.setenv("TREESIM_CACHE", str(tmp_path / "cache"))
    with pytest.raises(UnavailableError, match="python -m spacy download en_core_web_sm"):
        fetch_parser("spacy")
    (tmp_path / "models").mkdir()
    with zipfile.ZipFile(tmp_path / "models" / "en_core_web_sm-3.8.0-py3-none-any.whl", "w") as wheel:
        for name in ("config.cfg", "meta.json"):
            wheel.write(f"{model.location}/{name}", f"en_core_web_sm/en_core_web_sm-3.8.0/{name}")
        wheel.writestr("../../escaped", "x")
    monkeypatch.setenv("TREESIM_MIRROR", str(tmp_path))
    with pytest.raises(UnavailableError, match="wrong checksum"):
        fetch_parser("spacy")
    pinned = SpacyModel("en_core_web_sm", "3.8.0", sha256(Path(wheel.filename)))
    monkeypatch.setattr("treesim.parsing.spacy_model.model_of", lambda language: pinned)
    assert fetch_parser("spacy").identity == model.identity
    assert not list(tmp_path.rglob("escaped"))
    shutil.rmtree(tmp_path / "models")
    assert fetch_parser("spacy").location.startswith(str(tmp_path / "cache"))


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_spacy_model_has_a_checksum(code):
    assert len(language_named(code).spacy_model.sha256) == 64


def test_a_spacy_model_may_come_as_a_source_archive(monkeypatch, tmp_path):
    german, release = language_named("de"), "de_core_news_sm-3.8.0"
    (folder := tmp_path / release / "de_core_news_sm" / release).mkdir(parents=True)
    for name in ("config.cfg", "meta.json"):
        (folder / name).write_text(name)
    archive = shutil.make_archive(tmp_path / "models" / release, "gztar", tmp_path, release)
    monkeypatch.setenv("TREESIM_MIRROR", str(tmp_path))
    with pytest.raises(UnavailableError, match="wrong checksum"):
        fetch_spacy(tmp_path / "fetched", german)
    pinned = german.spacy_model._replace(sha256=sha256(Path(archive)))
    monkeypatch.setattr("treesim.parsing.spacy_model.model_of", lambda language: pinned)
    fetch_spacy(tmp_path / "fetched", german)
    assert (tmp_path / "fetched" / "meta.json").read_text() == "meta.json"


def test_processes_parse_as_one_does(tmp_path):
    texts = [text for row in sentence_pairs(200) for text in row[:2]]
    one, two = (parse_texts(texts, fetch_parser("spacy"), SentenceCache(tmp_path / str(n)), Workers(n)) for n in (1, 2))
    assert one == two


@pytest.mark.parametrize(("damage", "again"), [("none", 0), ("garbage", 2), ("truncated", 2), ("value", 1)])
def test_a_damaged_cache_costs_only_time(damage, again, tmp_path):
    path, texts = tmp_path / "cache.sqlite", ["One dog barks.", "Two cats purr.", "One dog barks."]
    first = parse_texts(texts, fetch_parser("spacy"), SentenceCache(path), Workers(1))
    if damage == "value":
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("UPDATE sentences SET value = x'5b5d' WHERE rowid = 1")
    elif damage != "none":
        path.write_bytes(b"x" * 9000 if damage == "garbage" else path.read_bytes()[:20000])
    for expected in (again, 0):
        cache = SentenceCache(path)
        assert parse_texts(texts, fetch_parser("spacy"), cache, Workers(1)) == first
        assert cache.computed == expected
