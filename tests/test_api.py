import json
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

import treesim
from support import ROOT, rendered, sentence_pairs
from treesim.config.presets import preset_names
from treesim.config.stage_versions import STAGE_VERSIONS
from treesim.errors import InputError
from treesim.trees import assembly_workers as analysis

ODD = ["?!", "the of and", "😀🎉", "zxqvj wkkpt", "NA", "007", "Acme(r) wins (again)", "日本語", "a\x00b\ud800", "'"]
PRESETS = [
    pytest.param(name, marks=pytest.mark.full) if name.startswith("multilingual") else name
    for name in preset_names()
    if name != "cross-encoder"
]


@pytest.fixture(params=PRESETS)
def preset(request):
    if request.param.startswith("multilingual"):
        request.getfixturevalue("multilingual")
    loaded = treesim.load(request.param)
    if loaded.settings.vectors == "contextual":
        request.getfixturevalue("encoder")
    if loaded.settings.scoring_network:
        request.getfixturevalue("model")
    return loaded


def test_odd_texts_score_finitely_and_one_against_themselves(preset):
    if preset.settings.routes:  # its own networks are to read them all
        preset = treesim.Model(preset.settings.changed(language="en"))
    np.testing.assert_allclose(preset.score(ODD, ODD), 1, atol=1e-6)
    assert np.isfinite(preset.score(ODD, ODD[::-1])).all()


def test_empty_texts_score_zero_and_are_counted(preset):
    with pytest.warns(UserWarning, match="3 of 4 pairs have an empty text"):
        scores = preset.score(pd.Series(["", None, " \n", "A dog."]), ["A dog.", "A dog.", "", "A dog."])
    assert scores.tolist() == pytest.approx([0, 0, 0, 1])
    assert preset.score([], []).shape == (0,)
    assert preset.explain("", "").score == 0


@pytest.mark.parametrize("flipped", [False, True])
def test_contributions_add_up_to_the_score(preset, flipped):
    texts = ["The big dog chased 2 cats in May.", "Three cats did not chase the big dog."][:: -1 if flipped else 1]
    explanation = preset.explain(*texts)
    assert explanation.score == pytest.approx(preset.score(*texts)[0], abs=1e-6)
    assert sum(amount for *_, amount in explanation.contributions) == pytest.approx(explanation.score, abs=1e-6)
    assert sum(amount for *_, amount in explanation.terms) == pytest.approx(explanation.score, abs=1e-6)
    assert json.loads(explanation.to_json())["score"] == explanation.score
    assert preset.settings.kernel_entry.fixed or ("dog", "dog") in [(p.word_a, p.word_b) for p in explanation.alignment]


def test_an_explanation_draws_both_trees_and_keeps_markup_as_text(tmp_path):
    explanation = treesim.load("fast").explain(
        "The dog <script>document.title='x'</script> ran.", "The <b>dog</b> ran."
    )
    (tmp_path / "why.html").write_text(explanation.to_html())
    assert "<svg" in explanation._repr_html_() and "<script" not in explanation._repr_html_()
    page = rendered(tmp_path / "why.html", tmp_path / "profile")
    assert "<title>Similarity" in page and "&lt;b&gt;dog&lt;/b&gt;" in page
    assert (page.count('class="tree"'), page.count('class="link"')) == (2, len(explanation.alignment))


@pytest.mark.parametrize("weights", ["tfidf", "idf", "norm-idf", "sif"])
def test_one_pair_alone_has_usable_weights(weights):
    texts = ["The dog barks.", "The dog sleeps."]
    for model in (treesim.load("acvt", weights=weights), treesim.load("acvt", weights=weights).fit(texts)):
        assert min(model.explain(*texts).a.weights) > 0
        assert 0 < model.score(*texts)[0] < 1


def test_without_fit_statistics_come_from_the_background():
    common, rare = treesim.load("acvt").explain("people xylophones", "x").a.weights
    assert rare > 2 * common


@pytest.mark.filterwarnings("ignore:A text has")
@pytest.mark.parametrize("name", ["fast", "acvt"])
def test_two_thousand_words_work(name):
    a, b = (" ".join(texts) for texts in list(zip(*sentence_pairs(260)))[:2])
    assert len(a.split()) > 2000
    assert 0.2 < treesim.load(name).score(a, b)[0] < 1


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        (["ok", "word " * 6000], ["x", "y"], r"texts_a\[1\]: the text has 6,000 words"),
        (["x" * 60000], ["y"], "60,000 characters"),
        (["a", "b"], ["c"], "got 2 and 1"),
        ([3], ["c"], "expected a text, got int"),
    ],
)
def test_bad_arguments_are_explained(a, b, message):
    with pytest.raises(InputError, match=message):
        treesim.load("fast").score(a, b)


def test_fit_save_and_load_round_trip(tmp_path):
    a, b, _ = zip(*sentence_pairs(20))
    model = treesim.load("acvt", mu=0.4)
    before = model.score(a, b)
    model.fit(a + b).save(tmp_path / "mine")
    assert not np.allclose(before, model.score(a, b))
    assert np.array_equal(treesim.load(tmp_path / "mine").score(a, b), model.score(a, b))
    assert treesim.load(tmp_path / "mine", lam=0.3).settings == model.settings.changed(lam=0.3, parser="spacy")
    (tmp_path / "newer").write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="Upgrade treesim"):
        treesim.load(tmp_path / "newer")


def test_a_model_saved_in_format_1_still_opens():
    model = treesim.load(ROOT / "tests" / "stored" / "model-v1.json")
    assert model.settings.mu == 0.4
    assert model.explain("dog barks", "x").a.weights == pytest.approx([0.57974, 0.81480], abs=1e-4)


def test_search_finds_the_exhaustive_best_and_analyses_the_corpus_once(monkeypatch):
    corpus, model = [text for row in sentence_pairs(510, seed=3) for text in row[:2]], treesim.load("fast", cache=True)
    queries = ["A pilot repaired the clock.", corpus[5]]
    hits = model.search(queries, corpus, k=5)
    np.testing.assert_allclose([[h.score for h in hit] for hit in hits], -np.sort(-model.gram(queries, corpus))[:, :5])
    assert hits[1][0] == (5, corpus[5], 1)
    sizes, real = [], analysis.assemble
    monkeypatch.setattr(analysis, "assemble", lambda parses, *rest: sizes.append(len(parses)) or real(parses, *rest))
    assert model.search(queries, corpus, k=5) == treesim.load("fast", cache=True).search(queries, corpus, k=5) == hits
    treesim.load("fast", cache=True, swap_penalty=1).search(queries, corpus)
    assert sizes == [2, 2, 2]
    monkeypatch.setitem(STAGE_VERSIONS, "AssembleTrees", 0)
    model.search(queries, corpus)
    assert len(corpus) in sizes


def test_duplicates_are_paraphrases_and_not_swaps(structural):
    texts = [
        "The dog chased the cat.",
        "Rates rose.",
        "The cat chased the dog.",
        "The cat was chased by the dog.",
        "",
        "Rates rose.",
    ]
    assert [found[:2] for found in structural.duplicates(texts, threshold=0.88)] == [(1, 5), (0, 3)]


def test_gram_matrices_serve_scikit_learn(structural):
    train = [
        "The dog barked.",
        "A cat purred.",
        "The horse ran.",
        "Shares fell.",
        "Bonds rallied.",
        "The market closed.",
    ]
    test, labels = ["The puppy barked.", "Stocks fell."], [0, 0, 0, 1, 1, 1]
    with warnings.catch_warnings(action="error"):
        square, across = structural.gram(train, psd=True), structural.gram(test, train, psd=True)
    assert np.linalg.eigvalsh(square).min() > -1e-6
    assert SVC(kernel="precomputed").fit(square, labels).predict(across).tolist() == [0, 1]
    assert structural.gram(test, train)[1, 3] == pytest.approx(structural.score(test[1], train[3])[0], abs=1e-6)


@pytest.mark.parametrize("more", [0, 260])
def test_an_indefinite_gram_matrix_is_warned_about(more):
    texts = ["They hired 25 workers.", "They hired 52 workers.", "They hired workers.", "They hired 25 or 52 workers."]
    texts += [text for row in sentence_pairs(more) for text in row[:2]]
    with pytest.warns(UserWarning, match="smallest eigenvalue is -0"):
        treesim.load("fast", number_penalty=3).gram(texts)


def test_an_explanation_shows_penalties_first_and_whole_shares(structural):
    why = structural.explain("The dog chased the cat.", "The cat chased the big dog.")
    kinds = [kind for kind, *_ in why.terms]
    assert kinds[0] == "penalty" and "rest" not in kinds and "big (only in B)" in str(why)
