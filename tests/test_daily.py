import datetime
import shutil

from support import ROOT, sentence_pairs, write_pairs
from treesim.evaluation.history import failed_gates, read_runs

ROWS = sentence_pairs(20)


def night(workspace, day, *flags, succeeds=True):
    arguments = ["--corpus", "corpus", "--date", f"2026-03-{day:02}", "--models", "fast", *flags]
    return workspace.luigi("DailyEvaluation", *arguments, succeeds=succeeds)


def kept(workspace):
    (folder,) = workspace.path.glob("reports/history/*")
    return read_runs(folder)


def test_nights_are_kept_compared_and_gated(workspace):
    write_pairs(workspace.path / "corpus" / "a.csv", ROWS)
    (workspace.path / "corpus" / "README.txt").write_text("Not data.")
    night(workspace, 1, "--fail-below", 0.3)
    write_pairs(workspace.path / "corpus" / "new" / "b.csv", sentence_pairs(5, seed=1) + ROWS)
    assert "File added: new/b.csv" in night(workspace, 2, "--max-drop", 0.01)
    assert workspace.run["sentences"]["parsed"] == 10
    assert "Nothing would run" in workspace.treesim("status")

    write_pairs(workspace.path / "corpus" / "a.csv", [(a, b, -gold) for a, b, gold in ROWS])
    output = night(workspace, 3, "--max-drop", 0.1, succeeds=False)
    assert "File changed: a.csv" in output and "more than --max-drop 0.1" in output
    assert "on 2026-03-02" in night(workspace, 3, "--max-drop", 0.1, succeeds=False)
    assert "below --fail-below 0.3" in night(workspace, 4, "--fail-below", 0.3, succeeds=False)
    assert "2026-03-01" in (workspace.latest / "report.html").read_text()
    workspace.treesim("clean")
    assert [run["passed"] for run in kept(workspace)] == [True, True, False, False, False]


def test_a_file_that_loses_its_gold_scores_fails_the_gates():
    before = {"date": "", "passed": True, "files": {"a": "", "b": ""}, "scores": {"m": {"a": 0.8, "b": 0.8}}}
    now = before | {"scores": {"m": {"a": 0.8}}}
    assert failed_gates(now, [before], None, 0.1) == ["m on b is undefined, so it cannot be checked."]
    assert "b has gone" in failed_gates(now | {"files": {"a": ""}}, [before], None, 0.1)[0]


def test_an_unreadable_file_fails_the_run_but_not_the_others(workspace):
    (workspace.path / "corpus").mkdir()
    (workspace.path / "corpus" / "bad.jsonl").write_text("{oops")
    assert "bad.jsonl, line 1" in night(workspace, 1, succeeds=False)
    write_pairs(workspace.path / "corpus" / "good.csv", ROWS)
    assert "bad.jsonl, line 1" in night(workspace, 2, succeeds=False)
    assert workspace.results["fast", "good.csv", "pearson"] > 0.3
    assert "bad.jsonl" in (workspace.latest / "report.html").read_text()


def test_range_daily_runs_each_missing_day_once(workspace):
    days = [str(datetime.date.today() - datetime.timedelta(back)) for back in (5, 4, 3, 2)]
    parameters = '{"corpus": "corpus", "models": "fast", "fail_below": "0.1"}'
    for stop, rows in ((days[2], ROWS), (days[3], ROWS[1:])):
        write_pairs(workspace.path / "corpus" / "a.csv", rows)
        workspace.luigi(
            "RangeDaily", "--of", "DailyEvaluation", "--of-params", parameters, "--start", days[0], "--stop", stop
        )
    assert [run["date"] for run in kept(workspace)] == days[:3]
    assert workspace.run["daily"]["date"] == days[2]


def test_history_stored_in_format_1_still_opens(tmp_path):
    (tmp_path / "2026-03-01_x").mkdir()
    shutil.copy(ROOT / "tests" / "stored" / "run-v1.json", tmp_path / "2026-03-01_x" / "run.json")
    (run,) = read_runs(tmp_path)
    assert (run["date"], run["passed"], list(run["scores"]["fast"])) == ("2026-03-01", True, ["example.csv"])
