"""Real Luigi runs: what runs again, and what comes out."""

import json
import os
import re
import shutil
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import treesim
from support import Workspace, rendered, sentence_pairs, write_pairs

FROM_SCORE = ["Score", "Evaluate", "Report"]
FROM_TREES = ["AssembleTrees", *FROM_SCORE]
FROM_PARSE = ["Parse", "CorpusStats", "Embed", *FROM_TREES]
ROWS = sentence_pairs(12)


@pytest.fixture(scope="module")
def first_run(built_once):
    def run(path):
        write_pairs(path / "pairs.csv", ROWS)
        Workspace(path).evaluate()

    return Workspace(built_once("first", run))


@pytest.fixture
def warm(first_run, tmp_path):
    shutil.copytree(first_run.path, tmp_path / "warm")
    return Workspace(tmp_path / "warm")


def ran(workspace, *flags, **options):
    """The stages that a run executed, as seen on disk; run.json must say the same."""
    before = workspace.manifests()
    workspace.evaluate(*flags, **options)
    written = [path for path, time in workspace.manifests().items() if before.get(path) != time]
    stages = Counter(json.loads(path.read_text())["recipe"]["stage"] for path in written)
    assert stages == Counter(workspace.run["executed"])
    assert not workspace.litter()
    return stages


def test_a_cold_run_agrees_with_the_api(first_run):
    assert Counter(first_run.run["executed"]) == Counter(["FetchModel", "ReadPairs", *FROM_PARSE])
    a, b, gold = zip(*ROWS)
    scores = treesim.load("acvt").fit(a + b).score(a, b)
    np.testing.assert_allclose(first_run.scores()[:, 0], scores, atol=1e-9)
    assert first_run.results["acvt", "pairs.csv", "pearson"] == pytest.approx(stats.pearsonr(scores, gold)[0])
    assert first_run.run["settings"]["acvt"]["parser"] == "spacy"


def test_jobs_and_mtimes_change_nothing(warm):
    assert not ran(warm)
    for path in [warm.path / "pairs.csv", *warm.path.glob("data/*/*/*.np?")]:
        os.utime(path, (1, 1))
    assert not ran(warm, "--jobs", 1, "--mu", "0.20")


@pytest.mark.parametrize(
    ("change", "stages"),
    [
        ("mu = 0.5", FROM_SCORE),
        ("lam = 0.5", FROM_SCORE),
        ("kernel = 'sst'", FROM_SCORE),
        ("leaves = 'exact'", FROM_SCORE),
        ("weights = 'sif'", FROM_TREES),
        ("tree = 'dependency'", FROM_TREES),
        ("stop_words = ['room']", FROM_TREES),
        ("statistics = 'wordfreq'", ["CorpusStats", *FROM_TREES]),
        ("vectors = 'vectors.txt'", ["Embed", *FROM_TREES]),
        ("alpha = 0.5", []),
    ],
)
def test_a_setting_runs_only_what_depends_on_it(change, stages, warm):
    (warm.path / "vectors.txt").write_text("boat 1 0\nlamp 1 1\n")
    (warm.path / "change.toml").write_text(change)
    before = warm.results
    assert ran(warm, "--config", "change.toml") == Counter(stages)
    assert (warm.results != before) == bool(stages)
    assert warm.run["sentences"]["parsed"] == 0


def test_another_parser_runs_from_parse(warm, stanza_models):
    warm.env["TREESIM_STANZA_DIR"] = stanza_models
    assert not ran(warm)  # auto does not flip
    assert ran(warm, "--parser", "stanza") == Counter(["FetchModel", *FROM_PARSE])
    assert "Stanza" in (warm.latest / "report.html").read_text()


def test_spawned_workers_report_what_they_ran(warm):
    script = "import luigi, multiprocessing, pipeline; multiprocessing.set_start_method('spawn'); luigi.run()"
    flags = "EvaluateAll --datasets pairs.csv --models acvt --mu 0.5 --workers 2"
    warm.finish(warm.start("python", "-c", script, *flags.split()))
    assert warm.run["executed"] == FROM_SCORE


def test_from_a_to_b_and_back(warm):
    first = warm.results
    assert ran(warm, "--mu", "1") == Counter(FROM_SCORE)
    second = warm.results
    assert not ran(warm)
    assert warm.results == first != second
    (warm.path / "one.toml").write_text("mu = 1")
    assert not ran(warm, "--config", "one.toml")
    assert warm.results == second


def test_a_data_set_added_or_edited_runs_only_its_chain(warm):
    for rows, new in [(ROWS[:5] + sentence_pairs(3, seed=1), 6), (ROWS[:5] + sentence_pairs(4, seed=1), 2)]:
        write_pairs(warm.path / "more.csv", rows)
        assert ran(warm, datasets="pairs.csv,more.csv") == Counter(["ReadPairs", *FROM_PARSE])
        assert warm.run["sentences"]["parsed"] == new


def test_ten_more_pairs_cost_twenty_sentences(workspace, encoder):
    workspace.env["TREESIM_SHARD_PAIRS"] = 32
    rows = [(f"Order {n} left.", f"Order {n} {'came' if n % 2 else 'went'}.", n % 2) for n in range(110)]
    for count, new in ((100, 200), (110, 20)):
        write_pairs(workspace.path / "pairs.csv", rows[-count:])  # at the top, so that every shard shifts
        workspace.evaluate(models="default")
        assert workspace.run["sentences"] == {"parsed": new, "encoded": new}
    assert workspace.scores()[-1, 0] == pytest.approx(treesim.load().score(*rows[-1][:2])[0], abs=1e-5)


def test_statistics_from_a_users_corpus_equal_fit(warm):
    corpus = [text for row in sentence_pairs(9, seed=4) for text in row[:2]]
    (warm.path / "corpus.txt").write_text("\n".join(corpus))
    (warm.path / "mine.toml").write_text("extends = 'acvt'\nstatistics = 'corpus.txt'")
    warm.evaluate(models="mine.toml")
    a, b, _ = zip(*ROWS)
    for model in (treesim.load("acvt").fit(corpus), treesim.load(warm.path / "mine.toml")):
        np.testing.assert_allclose(warm.scores()[:, 0], model.score(a, b), atol=1e-9)


@pytest.mark.parametrize(("stage", "damage"), [("parse", "truncate"), ("score", "delete"), ("assemble-trees", "flip")])
def test_a_damaged_output_is_rebuilt(stage, damage, warm):
    before, victim = warm.results, next(warm.path.glob(f"data/{stage}/*/*.np?"))
    content = victim.read_bytes()
    victim.unlink()
    if damage != "delete":
        victim.write_bytes(content[:-9] if damage == "truncate" else content[:-1] + b"!")
    assert "its output is damaged" in warm.treesim("status")
    assert ran(warm) == Counter([stage.title().replace("-", "")])
    assert (victim.read_bytes(), warm.results) == (content, before)


def test_what_cannot_be_had_is_left_out_unless_it_was_named(workspace):
    workspace.env["HF_HUB_CACHE"] = workspace.path / "no-models"
    output = workspace.luigi("EvaluateAll")
    for text in (output, (workspace.latest / "report.html").read_text()):
        assert "Evaluating lee instead of sts19" in text and "TREESIM_OFFLINE" in text
        assert "Going on without default and encoder" in text
    assert {key[:2] for key in workspace.results} == {(model, "lee") for model in ("acvt", "wvd", "tfidf-average")}
    assert workspace.results["tfidf-average", "lee", "pearson"] > 0.5
    assert "Cannot get sts13/" in workspace.evaluate(datasets="sts13-OnWN", succeeds=False)
    assert "Cannot get the encoder" in workspace.evaluate(datasets="lee", models="default", succeeds=False)
    assert workspace.run["datasets"] == ["lee"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("EvaluateAll --datasets sts91", "Unknown data set 'sts91'"),
        ("EvaluateAll --datasets gone.csv", "gone.csv: no such file"),
        ("EvaluateAll --datasets bad.csv --models acvt", "bad.csv, line 2"),
        ("EvaluateAll --models acvtt", "Did you mean 'acvt'"),
        ("EvaluateAll --mu lots", "a number such as 0.3 for --mu"),
        ("EvaluateAll --mu 7", "mu must be a number from 0 to 1"),
        ("EvaluateAll --config gone.toml", "gone.toml: no such file"),
        ("EvaluateAl", "EvaluateAll"),
        ("DailyEvaluation --corpus . --date yesterday", "Expected a date"),
        ("DailyEvaluation", "--corpus must name a folder"),
        ("RangeDaily --of DailyEvaluation", "start and stop"),
        ("Reproduce --experiments trea", "Did you mean 'tree'"),
        ("Tune --model wvd --datasets sts13", "test sets are for reporting"),
        ("Tune", "Name one model"),
    ],
)
def test_a_mistake_fails_with_a_message(arguments, message, workspace):
    (workspace.path / "bad.csv").write_text("a,b,score\nx,y,high\n")
    assert message in workspace.luigi(*arguments.split(), succeeds=False)
    assert not workspace.latest.exists()


def test_gaps_in_the_data_are_reported_and_markup_stays_text(warm, tmp_path):
    rows = [("<img src=x onerror=alert(1)> boat", "=2+2", 9), ("", "A boat.", 0), ("A boat.", "A boat.", ""), *ROWS]
    write_pairs(warm.path / "<i>gaps.csv", rows)
    write_pairs(warm.path / "flat.csv", [(a, b, 3) for a, b, _ in ROWS])
    write_pairs(warm.path / "labels.csv", [(a, b, int(gold > 1)) for a, b, gold in ROWS])
    (warm.path / "bare.tsv").write_text("A boat sank.\tA ship sank.\n")
    output = warm.evaluate(datasets="<i>gaps.csv,flat.csv,labels.csv,bare.tsv", models="acvt,fast")
    for note in (
        "1 of 15 pairs have no gold score",
        "1 of 15 pairs have an empty text",
        "undefined, as the gold",
        "no gold scores",
    ):
        assert note in output
    assert warm.scores("_i_gaps.csv")[2].tolist() == pytest.approx([1, 1])
    assert "'=2+2" in (warm.latest / "scores" / "_i_gaps.csv.csv").read_text()
    assert {("fast", "labels.csv", metric) for metric in ("roc_auc", "average_precision", "best_threshold")} < set(
        warm.results
    )
    page = rendered(warm.latest / "report.html", tmp_path / "profile")
    assert "<img" not in page and "<i>" not in page and "&lt;img src=x" in page
    links = re.findall(r'href="#([^"]+)"', page)
    assert "why-1" in links and all(f'id="{link}"' in page for link in links)
    assert not re.search(r'(src|href)="(?!#|data:)', page)


def test_status_foresees_a_run_and_clean_spares_what_is_used(warm):
    assert "Nothing would run" in warm.treesim("status")
    assert re.search(r"Score .* 1  mu 0.2 → 0.5\nEvaluate .* follows Score", warm.treesim("status", "--mu", 0.5))
    warm.evaluate("--mu", 0.5)
    (warm.path / "data" / "score" / "my-notes").mkdir()
    before = set(warm.manifests())
    assert "Would remove 3 outputs" in warm.treesim("clean", "--dry-run")
    assert set(warm.manifests()) == before
    warm.treesim("clean")
    assert sorted(path.parts[-3] for path in before - set(warm.manifests())) == ["evaluate", "report", "score"]
    assert (warm.path / "data" / "score" / "my-notes").exists()
    assert not ran(warm, "--mu", 0.5)
    write_pairs(warm.path / "pairs.csv", ROWS[1:])
    assert "pairs.csv was edited" in warm.treesim("status")


def test_tune_writes_the_best_point_of_the_grid(warm):
    grid = '{"mu": [0.1, 0.9], "weights": ["uniform", "tfidf"]}'
    output = warm.luigi("Tune", "--model", "acvt", "--datasets", "pairs.csv", "--grid", grid, "--out", "best.toml")
    assert "0 of the 12 tuning pairs also occur in test sets" in output
    tried = [value for (model, _, metric), value in warm.results.items() if "=" in model and metric == "pearson"]
    warm.evaluate(models="best.toml")
    assert len(set(tried)) == 4
    assert 'parser = "spacy"' in (warm.path / "best.toml").read_text()
    assert warm.results["best", "pairs.csv", "pearson"] == pytest.approx(max(tried))
