"""English presets leave other languages to the multilingual networks."""

import json
import warnings
from pathlib import Path

import numpy as np
import pytest

import treesim
from treesim.analysis.waiting import never_waiting
from treesim.config.multilingual import multilingual_settings
from treesim.config.presets import load_settings, to_toml
from treesim.errors import LanguageUnavailableError, NotReadyError, PartialResultsError, UnreliableScoreWarning
from treesim.languages.routing import answer_row, is_foreign_corpus, is_foreign_row
from treesim_configs import shipped

FEE = "Die Gebühr beträgt 1.000 Euro.", "Die Gebühr beträgt 1 Euro."
DOG = "The dog barked.", "The dog barked!"
SPANISH = ["Mi hijo tiene tres años.", "Mi hijo tiene tres anos."]


@pytest.fixture
def unobtainable(monkeypatch, request):
    """The preset names an encoder that nobody has."""
    monkeypatch.setitem(shipped("models")["models"]["multilingual"], "encoder", f"nobody/{request.node.originalname}")
    multilingual_settings.cache_clear()
    yield
    multilingual_settings.cache_clear()


@pytest.mark.parametrize(
    "row",
    [
        FEE,
        ("5 semaines", "5 jours"),
        ("Nicht Berlin.", "Berlin"),
        ("años", "anos"),
        ("3 Tage", "3 Wochen"),
        ("DIE GEBÜHR IST HOCH", "DIE GEBÜHR IST NIEDRIG"),
        ("Да", "Нет"),
        ("是", "否"),
        ("The fee is 30 euros.", "Les frais sont de 80 euros."),
    ],
    ids=lambda row: row[0],
)
def test_rows_that_are_not_english(row):
    assert is_foreign_row(row)


@pytest.mark.parametrize(
    "row",
    [
        ("10 km", "10 mi"),
        ("Rio de Janeiro", "La Paz"),
        ("John von Neumann", "von Neumann"),
        ("subdural hematoma", "epidural hematoma"),
        ("résumé", "resume"),
        ("ls -la", "ls -al"),
        ("", "42"),
        answer_row("Niger", ["La République du Niger est un pays"], "Which country is Niamey in?"),
    ],
    ids=lambda row: row[0],
)
def test_names_units_and_terms_stay_english(row):
    assert not is_foreign_row(row)


def test_a_stray_text_does_not_decide_a_corpus():
    english = [f"Order {number} was shipped today." for number in range(50)]
    assert not is_foreign_corpus([*english, FEE[0]])
    assert is_foreign_corpus([*english, *FEE, *SPANISH])


def test_the_sibling_has_the_presets_networks_and_the_users_own_choices():
    preset = load_settings("multilingual")
    assert multilingual_settings(load_settings("default")) == multilingual_settings(load_settings("fast")) == preset
    chosen = {"same_from": 0.97, "swap_penalty": 0.9, "entailment": 0.25, "lowercase": False}
    assert multilingual_settings(load_settings("fast").changed(**chosen, dimensions=64)) == preset.changed(**chosen)


def test_careful_stays_careful_in_other_languages():
    careful, sibling = load_settings("careful"), multilingual_settings(load_settings("careful"))
    assert careful.routes and sibling.entailment == careful.entailment > 0
    assert sibling.nli == load_settings("multilingual").nli


def test_the_sibling_follows_new_thresholds_and_takes_only_statistics_of_other_languages(other_parsers):
    model = treesim.load("fast")
    assert model.tools.multilingual is model.tools.multilingual
    model.tools.settings = model.settings.changed(same_from=0.99)
    assert model.tools.multilingual.settings.same_from == 0.99
    assert model.fit(["The bank sued the firm.", "The firm paid."]).tools.multilingual.trees.statistics is None
    assert "gebühr" in model.fit(FEE).tools.multilingual.trees.statistics.probability


def test_rows_without_their_networks_get_an_error_and_the_others_their_results(model, unobtainable):
    fast = treesim.load("fast")
    a, b = zip(DOG, FEE, DOG)
    for call in (fast.check, fast.grade, fast.verify):
        with pytest.raises(PartialResultsError, match="treesim download --multilingual") as raised:
            call(a, b)
        assert [result is None for result in raised.value.results] == [False, True, False]
        assert list(raised.value.failures) == [1]
    with pytest.raises(PartialResultsError) as raised:
        fast.score(a, b)
    np.testing.assert_array_equal(raised.value.results, [*fast.score(*DOG), np.nan, *fast.score(*DOG)])
    for call in (fast.explain, fast.diff, fast.gram, lambda *texts: fast.duplicates(texts)):
        with pytest.raises(LanguageUnavailableError):
            call(*FEE)


@pytest.mark.parametrize(
    ("arguments", "header", "column"),
    [
        ("score", "text_a,text_b", "similarity"),
        ("check --file", "text_a,text_b", "verdict"),
        ("grade --fail-below 0", "answer,reference", "verdict"),
        ("verify --fail-below 0 --html page.html", "answer,source", "verdict"),
    ],
)
def test_a_command_writes_the_other_rows_and_exits_with_2(model, unobtainable, command, arguments, header, column):
    Path("rows.csv").write_text("\n".join([header, *map(",".join, (DOG, FEE, DOG))]))
    message = command(*arguments.split(), "rows.csv", "-o", "out.jsonl", status=2)
    assert "rows.csv, line 3: no result for 1 of the rows" in message and "treesim download --multilingual" in message
    first, failed, last = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert first == last and first[column] not in (None, "error") and not list(Path().glob(".*"))
    if column == "similarity":
        assert failed[column] is None
    else:
        assert (failed["verdict"], failed["probability"]) == ("error", None) and "download" in failed["reason"]
    assert "--html" not in arguments or "no result for 1 of the rows" in Path("page.html").read_text()


def test_dedupe_keeps_the_rows_that_it_cannot_compare(model, unobtainable, command):
    english = [f"{count} {thing}" for count in range(9) for thing in ("dogs", "ships", "taxes", "songs", "roads")]
    Path("rows.txt").write_text("\n".join([*english, english[0], *SPANISH]))
    assert "could not be compared" in command("dedupe", "rows.txt", "-o", "kept.txt", status=2)
    assert Path("kept.txt").read_text().splitlines() == [*english, *SPANISH]


def test_download_offers_the_multilingual_models_and_fetches_them_only_if_asked(model, unobtainable, command):
    assert "add --multilingual" in command("download")
    assert "nobody/" in command("download", "--multilingual", status=1)


def test_a_caller_that_cannot_wait_is_given_the_fetch_to_run_elsewhere(unobtainable):
    fast = treesim.load("fast")
    with never_waiting():
        assert fast.score(*DOG) > 0.9
        with pytest.raises(NotReadyError) as raised:
            fast.score(*FEE)
        raised.value.prepare()
        with pytest.raises(PartialResultsError):
            fast.score(*FEE)


@pytest.mark.parametrize("choice", [{"model": "fast", "language": "en"}, {"model": "acvt"}, {"model": "average"}])
def test_english_by_choice_and_the_papers_models_stay_english_and_warn(choice, unobtainable):
    with pytest.warns(UnreliableScoreWarning, match="is not English"):
        treesim.load(**choice).score(*FEE)


def test_only_a_chosen_english_is_kept_by_what_is_stored(tmp_path):
    path, chosen = tmp_path / "model.json", treesim.load("fast", language="en")
    chosen.save(path)
    assert not treesim.load(path).settings.routes
    of_the_last_release = {
        key: value for key, value in json.loads(path.read_text()).items() if key != "settings_version"
    }
    path.write_text(json.dumps(of_the_last_release))
    assert treesim.load(path).settings.routes
    for settings in (chosen.settings, load_settings("fast")):
        (tmp_path / "tuned.toml").write_text(to_toml(settings))
        assert load_settings(tmp_path / "tuned.toml").routes == settings.routes


def test_every_job_reads_other_languages_without_a_flag(model, multilingual):
    with warnings.catch_warnings(action="ignore"):
        warnings.filterwarnings("error", ".*is not English")
        english, german = model.check(*zip(DOG, FEE))
        assert (english.languages, german.languages, german.label) == (("en", "en"), ("de", "de"), "different")
        assert model.score(*FEE) == multilingual.score(*FEE) == pytest.approx(model.explain(*FEE).score)
        assert not any(model.grade(["5 semaines", "Nicht Berlin."], ["5 jours", "Berlin"]))
        assert not model.verify(FEE[1], [FEE[0]])
        assert [change.status for change in model.diff(*FEE).changes] == ["changed"]
        assert model.deduplicate(FEE).groups == model.deduplicate(SPANISH).groups == [[0], [1]]
        np.testing.assert_array_equal(model.gram(FEE), multilingual.gram(FEE))
        corpus = ["Where is my order?", "How long does shipping take?"]
        hits = model.search(["Wie lange dauert der Versand?", "Where is my parcel?"], corpus, k=1)
        assert [hit.position for (hit,) in hits] == [1, 0]
        assert hits[1][0].score == pytest.approx(model.score("Where is my parcel?", corpus[0])[0], abs=1e-5)


def test_the_pipeline_reads_a_file_with_the_networks_for_its_language(workspace, multilingual):
    for name, pairs in {"de.csv": [FEE, FEE[::-1]], "en.csv": [DOG, DOG[::-1]]}.items():
        (workspace.path / name).write_text("\n".join(["text_a,text_b", *map(",".join, pairs)]))
    workspace.evaluate(datasets="de.csv,en.csv", models="fast")
    assert workspace.scores("de.csv")[0, 0] == pytest.approx(multilingual.score(*FEE)[0], abs=1e-4)
    assert workspace.scores("en.csv")[0, 0] == pytest.approx(treesim.load("fast").score(*DOG)[0], abs=1e-4)
    assert any(note.startswith("de.csv") and "multilingual" in note for note in workspace.run["notes"])


def test_an_index_has_one_encoder_which_its_texts_choose(model, multilingual, tmp_path):
    shipping, order = "How long does shipping take?", "Where is my order?"
    with treesim.Index(tmp_path) as index, treesim.Index(tmp_path) as other:
        index.add([shipping, order], ["shipping", "order"])
        assert other.search(order, k=1)[0].id == "order"
        index.add(FEE[0], "fee")
        for opened in (index, other):
            (hit,) = opened.search("Wie lange dauert der Versand?", k=1)
            assert hit.id == "shipping"
            assert hit.score == pytest.approx(
                multilingual.score("Wie lange dauert der Versand?", shipping)[0], abs=1e-4
            )
        assert (other.lookup(FEE[1]), other.lookup(FEE[0]).id) == (None, "fee")
        assert other.nearest("Where is my parcel?").verdict.languages == ("en", "en")


def test_an_index_without_the_networks_answers_english_and_takes_nothing_else(model, unobtainable, command):
    Path("asked.txt").write_text(f"{FEE[0]}\n{DOG[0]}\n")
    command("index", "add", "faq", "texts.txt")
    assert "--multilingual" in command("index", "add", "faq", "asked.txt", status=2)
    printed = command("index", "lookup", "faq", "--queries", "asked.txt", "--json", status=2, stream="out")
    german, english = json.loads(printed)
    assert (german["hit"], english["hit"]["text"]) == (None, DOG[0]) and "--multilingual" in german["error"]
    with treesim.Index("faq") as index:
        assert len(index) == 3
