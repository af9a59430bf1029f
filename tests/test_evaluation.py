import math

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

from treesim.config.registry import PENALTIES
from treesim.config.settings import Settings
from treesim.datasets import catalogue
from treesim.evaluation import paper_claims, published
from treesim.evaluation.experiments import choose, variant_settings
from treesim.evaluation.metrics import RESAMPLABLE, default_metric, evaluate, interval
from treesim.evaluation.results import Result, Results
from treesim.evaluation.tuning import Labelled, cross_validate, fit_penalties
from treesim.kernels.aligned.measures import combine
from treesim.reporting.tables import TextTable

THEIRS = {
    "pearson": lambda s, g: stats.pearsonr(s, g)[0],
    "spearman": lambda s, g: stats.spearmanr(s, g)[0],
    "roc_auc": lambda s, g: roc_auc_score(g, s),
}


def noisy(size, noise=1.0, seed=0):
    gold = np.random.default_rng(size).integers(6, size=size).astype(float)
    return (gold + np.random.default_rng(seed).normal(0, noise, size)).round(1), gold


def result(scores, gold):
    found = evaluate(scores[None], gold, "pearson", seed=len(gold))
    return Result(len(gold), "pearson", found.metrics[0], found.replicates[0], scores, gold)


@pytest.mark.parametrize("metric", THEIRS)
def test_counts_are_the_same_as_resampling(metric):
    scores, gold = noisy(80)
    gold = (gold > 2).astype(float) if metric == "roc_auc" else gold
    draws = [np.arange(80), *np.random.default_rng(1).integers(80, size=(5, 80))]
    counts = np.array([np.bincount(draw, minlength=80) for draw in draws], dtype=float)
    np.testing.assert_allclose(
        RESAMPLABLE[metric](scores, gold, counts), [THEIRS[metric](scores[d], gold[d]) for d in draws]
    )


def test_binary_labels():
    scores, gold = noisy(200, 2.0)
    labels = (gold > 2).astype(float)
    assert default_metric(labels) == "roc_auc"
    found = evaluate(scores[None], labels, "roc_auc", 0).metrics[0]
    assert found["average_precision"] == pytest.approx(average_precision_score(labels, scores))
    best = max(np.mean((scores >= threshold) == labels) for threshold in scores)
    assert found["best_accuracy"] == pytest.approx(best) == np.mean((scores >= found["best_threshold"]) == labels)


@pytest.mark.parametrize("size", [500, 50_000])
def test_the_interval_has_the_width_that_theory_gives(size):
    gold, noise = np.random.default_rng(0).normal(size=(2, size))
    np.testing.assert_allclose(
        result(gold + noise, gold).interval,
        stats.pearsonr(gold + noise, gold).confidence_interval(),
        atol=0.25 / size**0.5,
    )


@pytest.mark.parametrize("gold", [[0.1, 0.1, 0.1], [2, math.nan, math.nan]])
def test_a_metric_without_variation_is_undefined(gold):
    found = evaluate(np.array([[0.1, 0.5, 0.9]]), np.array(gold), "pearson", 0)
    assert all(map(math.isnan, [*found.metrics[0].values(), *interval(found.replicates[0])]))


def test_suites_are_a_mean_a_weighted_mean_and_pooled():
    data, results = [noisy(size, size / 40) for size in (30, 60, 120)], Results()
    results.add("m", {name: result(*columns) for name, columns in zip(catalogue.members("sts13"), data)})
    each, suite = [THEIRS["pearson"](*columns) for columns in data], results["m", "sts13"].metrics
    assert suite["pearson"] == pytest.approx(np.mean(each))
    assert suite["pearson_weighted"] == pytest.approx(np.average(each, weights=[30, 60, 120]))
    assert suite["pearson_pooled"] == pytest.approx(THEIRS["pearson"](*map(np.concatenate, zip(*data))))
    assert results.get("m", "sts19") is None


@pytest.mark.parametrize(
    ("model", "rivals", "margin", "verdict"),
    [
        ("good", ["poor", "ACV II: LSTM"], 0, paper_claims.HOLDS),
        ("poor", ["good", "absent"], 0, paper_claims.FAILS),
        ("good", ["poor", "twin"], 0, paper_claims.TOO_CLOSE),
        ("good", ["twin"], 0.1, paper_claims.HOLDS),
        ("good", ["poor", "absent"], 0, paper_claims.NOT_RUN),
    ],
)
def test_verdicts(model, rivals, margin, verdict):
    results = Results()
    for name, noise, seed in [("good", 1, 0), ("twin", 1, 1), ("poor", 3, 2)]:
        results.add(name, {"sts12-MSRpar": result(*noisy(300, noise, seed))})
    claim = {"text": "", "datasets": "sts12-MSRpar", "models": [model], "rivals": rivals, "margin": margin}
    assert paper_claims.judge(claim, "", results).verdict == verdict


def test_the_experiments_refer_only_to_what_they_run():
    for experiment in choose([]) + choose(["ablation", "mpnet"]):
        assert all(map(variant_settings, experiment.models))
        for claim in experiment.claims:
            for name in claim["models"] + claim["rivals"]:
                assert name in experiment.labels() or published.quoted(
                    *name.split(": "), claim.get("datasets", "sts19")
                )


def test_quoted_means_are_the_papers():
    assert published.quoted("ACV II", "ACVT", "sts19") == pytest.approx(0.703, abs=5e-4)
    assert published.quoted("WVD 3", "WVD", "sts18") == pytest.approx(0.702, abs=5e-4)
    assert published.quoted("WVD 3", "WVD", "sts15-belief") == 0.734


def test_fitting_recovers_the_penalties_that_made_the_data():
    names = ["soft_cosine", "best_match", *(penalty.name for penalty in PENALTIES)]
    parts = dict(zip(names, np.random.default_rng(0).random((500, len(names))).T))
    truth = Settings().changed(swap_penalty=0.5, order_penalty=0, role_penalty=0)
    data = [Labelled(parts, combine(parts, truth), "pearson", 1)]
    np.testing.assert_allclose(fit_penalties(data, Settings()).penalties, truth.penalties, atol=0.051)
    assert cross_validate(data, Settings())[0] > 0.99


def test_names_stay_text_in_markdown_and_latex():
    table = TextTable("T", ["a"], [[r"<b>x_1|y & 5% \input"]])
    assert r"\<b\>x\_1\|y \& 5% \\input" in table.markdown()
    assert r"$<$b$>$x\_1$|$y \& 5\% \textbackslash{}input" in table.latex()
