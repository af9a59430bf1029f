"""The pipeline's report on `lookup`."""

from treesim.datasets import catalogue
from treesim.datasets.query_sets import read_query_sets
from treesim.evaluation.lookups import Attempt, lookup_metrics


def test_recall_is_among_answerable_queries_and_false_hits_among_all():
    right = [Attempt(True, True, confidence, confidence > 0.7) for confidence in (0.99, 0.9, 0.8, 0.6)]
    wrong, declined = Attempt(False, False, 0.8, True), Attempt(True, True, None, False)
    metrics = lookup_metrics([*right, wrong, declined, *[Attempt(False, False, 0.1, False)] * 14])
    assert (metrics["recall"], metrics["false_hits"]) == (3 / 5, 1 / 20)
    # No threshold parts the two at 0.8.
    assert metrics["recall_at_precision_0.95"] == metrics["recall_at_false_hits_0.025"] == 2 / 5
    assert metrics["recall_at_false_hits_0.05"] == 4 / 5
    assert "recall" not in lookup_metrics([Attempt(True, True, 0.5, None)])


def test_the_halves_of_a_set_of_intents_share_nothing_and_no_query_is_stored(tmp_path):
    rows = (f'"Question {number},\nof {intent}?",{intent}' for intent in "dcba" for number in range(8))
    (file := tmp_path / "train.csv").write_text("\n".join(["text,category", *rows]))
    for name, intents in (("banking77-dev", "ac"), ("banking77-test", "bd")):
        (query_set,) = read_query_sets(catalogue.query_sets()[name] | {"sample": 6}, [file])
        assert query_set.answers == [0] * 5 + [1] * 5 and not set(query_set.stored) & set(query_set.queries)
        for text, answer in zip([*query_set.stored, *query_set.queries], [*query_set.answers, *query_set.wanted]):
            assert text.endswith(f"of {intents[answer]}?")


def test_the_test_set_has_300_queries_for_ten_desks():
    sets = read_query_sets(catalogue.query_sets()["helpdesk-test"], [])
    assert [len(query_set.queries) for query_set in sets] == [30] * 10
    assert {wanted in (None, *query_set.answers) for query_set in sets for wanted in query_set.wanted} == {True}
    assert catalogue.query_sets_named("lookup") == ["helpdesk-test", *catalogue.query_sets_named("banking77")]


def test_a_run_reports_lookups_beside_the_cosine(workspace, model):
    workspace.evaluate(datasets="helpdesk-dev", models="fast")
    assert workspace.run["executed"] == ["Lookup", "Lookup", "Report"]
    found = {(label, metric): value for (label, _, metric), value in workspace.results.items()}
    assert found["fast", "false_hits"] < 0.2 and 0 < found["encoder", "recall_at_false_hits_0.1"] <= 1
    assert "Lookups" in (workspace.latest / "report.html").read_text()
    workspace.evaluate(datasets="helpdesk-dev", models="fast")
    assert workspace.run["executed"] == []
