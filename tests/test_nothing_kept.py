"""Commands leave no text on disk, apart from the outputs that were asked for."""

from pathlib import Path

import pytest

from treesim.api import Model
from treesim.config import environment
from treesim.storage.sentence_cache import SentenceCache
from treesim_tasks.cli import main

SECRET, OTHER = "Zorblax pays 40 crowns.", "Zorblax pays 50 crowns."


@pytest.fixture
def holders(command, tmp_path, monkeypatch):
    """Gives the files, apart from inputs and outputs, in which the secret can be read."""
    cache = tmp_path / "cache"
    cache.mkdir()
    for name in ("encoders", "models"):
        (cache / name).symlink_to(environment.cache() / name)
    monkeypatch.setenv("TREESIM_CACHE", str(cache))
    Path("old.txt").write_text(SECRET)
    Path("new.txt").write_text(OTHER)
    Path("rows.csv").write_text(f"answer,reference,source\n{SECRET},{OTHER},{OTHER}\n")

    def found():
        files = [*cache.rglob("*"), *tmp_path.glob(".*/**/*"), *environment.home().rglob("*")]
        return [file for file in files if file.is_file() and b"Zorblax" in file.read_bytes()]

    return found


@pytest.mark.parametrize(
    "arguments",
    [
        ("check", SECRET, OTHER),
        ("diff", "old.txt", "new.txt"),
        ("verify", "rows.csv", "-o", "out.csv"),
        ("grade", "rows.csv", "-o", "out.csv"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_text_is_kept_only_with_the_flag_and_until_it_is_cleaned(model, command, holders, arguments):
    command(*arguments, status=1)
    assert not holders()
    command(*arguments, "--cache", status=1)
    assert holders() == [environment.sentence_cache(None)]
    assert main(["clean", "--cache"]) == 0 and not holders()


@pytest.mark.parametrize("is_off", [False, True])
def test_an_interrupted_run_keeps_its_work_beside_the_output_until_it_is_done(command, holders, monkeypatch, is_off):
    arguments, deduplicate = (
        ("dedupe", "old.txt", "--against", "new.txt", "--threshold", 1, "-o", "out.txt"),
        Model.deduplicate,
    )

    def interrupted(*given, **options):
        deduplicate(*given, **options)
        raise KeyboardInterrupt

    monkeypatch.setenv("TREESIM_SENTENCE_CACHE", "off" * is_off)
    with monkeypatch.context() as patch:
        patch.setattr(Model, "deduplicate", interrupted)
        command(*arguments, status=130)
    command(*arguments, "--set", "mistyped=1", status=1)
    assert [file.parent.name for file in holders()] == [".out.txt.unfinished"] * (not is_off)
    stored = []
    monkeypatch.setattr(SentenceCache, "_store", lambda self, values: stored.extend(values))
    command(*arguments)
    assert (is_off or not stored) and not holders()


def test_a_run_that_is_refused_late_leaves_no_text(command, holders):
    Path("long.csv").write_text(f"text_a,text_b,notes\n{SECRET},{OTHER},{'x' * 40_000}\n")
    assert "for Excel" in command("score", "long.csv", "-o", "out.xlsx", status=1)
    assert not holders()
