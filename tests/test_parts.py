"""Trees, kernels and weightings in every combination, against definitions written out independently."""

import math
from itertools import product

import numpy as np
import pytest

import treesim
from benchmarks import reference
from benchmarks.reference import Leaf, Node
from treesim.config.presets import load_settings, preset_names, to_toml
from treesim.errors import InputError
from treesim.languages.english import ENGLISH
from treesim.trees.stop_words import kept_positions
from treesim.vectors.sources import fetch_vectors
from treesim.vectors.static import look_up
from treesim.weights.tag_vectors import save_tag_vectors

TEXTS = [
    "The old dog chased a cat and a bird.",
    "A cat was chased by the young dog.",
    "Prices rose, and prices will rise again. Nobody minds.",
    "The dog did not chase anything in the garden.",
]
PAIRS = [(0, 1), (0, 2), (1, 3), (2, 3)]
TAGS = {tag: np.random.default_rng(n).normal(0.5, 0.3, 257).tolist() for n, tag in enumerate(["NOUN", "VERB"])}


def weights_by_definition(scheme, parse, kept, vectors, documents):
    words, total = [parse.forms()[p] for p in kept], len(documents)
    df = [sum(word in document for document in documents) for word in words]
    tfidf = np.array([words.count(word) * (math.log((1 + total) / (1 + n)) + 1) for word, n in zip(words, df)])
    idf, lengths = np.log(total / np.minimum(df, total - 0.5)), np.linalg.norm(vectors, axis=1)
    every = [word for document in documents for word in document]
    distance = np.array(kept) - kept[tfidf.argmax()]
    learnt = [TAGS.get(parse.pos[p], [0] * 256 + [1]) for p in kept]
    weights = {
        "uniform": np.ones(len(words)),
        "tfidf": tfidf,
        "idf": idf,
        "sif": np.array([0.05 / (0.05 + every.count(word) / len(every)) for word in words]),
        "pos": np.maximum([np.dot(t, [*(v / n), 1]) for t, v, n in zip(learnt, vectors, lengths)], 0.01),
        "gaussian": tfidf * np.exp(-abs(0.02 * math.pi * distance**2 - 0.1)),
        "norm-idf": np.sqrt(lengths * idf),
    }[scheme]
    return weights / np.linalg.norm(weights) if scheme in ("tfidf", "gaussian", "norm-idf") else weights


def tree_by_definition(kind, parse, tagged):
    def node(label, children):
        return Node(label, kept) if (kept := [child for child in children if child]) else None

    def dependency(word):
        members = [w for w in range(len(parse.words)) if w == word or parse.heads[w] == word]
        return node(parse.relations[word], [tagged.get(w) if w == word else dependency(w) for w in members])

    def constituent():
        label, position, end = spans.pop(0)
        children = []
        while position < end:
            if spans and spans[0][1] == position:
                position = spans[0][2]
                children.append(constituent())
            else:
                children.append(tagged.get(position))
                position += 1
        return node(label, children)

    spans, roots = list(parse.phrases), [dependency(w) for w, head in enumerate(parse.heads) if head < 0]
    return constituent() if kind == "constituency" else roots[0] if len(roots) == 1 else node("ROOT", roots)


@pytest.mark.parametrize(
    ("tree", "kernel", "leaves", "weights"),
    list(
        product(
            ["constituency", "dependency"],
            ["ptk", "sst", "st"],
            ["vector", "exact"],
            "uniform tfidf idf sif pos gaussian norm-idf".split(),
        )
    ),
)
def test_every_combination_agrees_with_the_reference(tree, kernel, leaves, weights, tmp_path, parse):
    save_tag_vectors(tmp_path / "tags.json", TAGS)
    constants = {"mu": 0.4, "lam": 0.5, "alpha": 0.05, "w": 0.02, "b": -0.1, "tag_vectors": tmp_path / "tags.json"}
    model = treesim.load("acvt", tree=tree, kernel=kernel, leaves=leaves, weights=weights, **constants).fit(TEXTS)
    parses, trees = [parse(text) for text in TEXTS], []
    for one in parses:
        kept = kept_positions(one.forms(), ENGLISH, "paper", False)
        vectors = look_up([one.forms()[p] for p in kept], fetch_vectors(model.settings))
        expected = weights_by_definition(weights, one, kept, vectors, [other.forms() for other in parses])
        tagged = {
            p: Node(("tag", one.tags[p]), [Leaf(one.forms()[p], w, v / np.linalg.norm(v))])
            for p, w, v in zip(kept, expected, vectors)
        }
        trees.append(tree_by_definition(tree, one, tagged))
    ours = model.score([TEXTS[s] for s, _ in PAIRS], [TEXTS[t] for _, t in PAIRS])
    np.testing.assert_allclose(ours, reference.scores(trees, PAIRS, model.settings), atol=1e-5)


def test_the_average_is_the_cosine_of_summed_vectors():
    model = treesim.load("average")
    a, b = (look_up(words, fetch_vectors(model.settings)) for words in (["dogs", "bark"], ["cats", "purr"]))
    a, b = ((side / np.linalg.norm(side, axis=1, keepdims=True)).sum(axis=0) for side in (a, b))
    assert model.score("The dogs bark.", "Cats purr.")[0] == pytest.approx(a @ b / np.sqrt(a @ a * (b @ b)), abs=1e-6)


@pytest.mark.parametrize("preset", preset_names())
def test_only_the_papers_presets_drop_a_negation(preset):
    kept = kept_positions(["it", "is", "not", "good"], ENGLISH, load_settings(preset).stop_words, False)
    assert (2 not in kept) == (preset in ("acvt", "advt", "cvt", "ct", "wvd"))


@pytest.mark.parametrize("preset", preset_names())
def test_a_written_config_reads_back_the_same(preset, tmp_path):
    (tmp_path / "m.toml").write_text(to_toml(load_settings(preset), "a comment"))
    assert load_settings(tmp_path / "m.toml").in_effect() == load_settings(preset).in_effect()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wieghts = 'sif'", r"m.toml: Unknown setting 'wieghts'. Did you mean 'weights'\? Valid: parser, "),
        ("kernel = 'rbf'", "Valid: ptk, sst, st, aligned"),
        ("mu = 1.5", "mu must be a number from 0 to 1, not 1.5"),
        ("mu = '0.3'", "mu must be a number"),
        ("weights = sif", "not valid TOML.*line 1"),
        ("extends = 'm.toml'", "extends itself"),
        ("version = 3", "reads versions 1 and 2"),
        ("statistics = 'wikipdia'", "Did you mean 'wikipedia'"),
    ],
)
def test_a_mistake_in_a_config_is_explained(text, message, tmp_path):
    (tmp_path / "m.toml").write_text(text + "\n")
    with pytest.raises(InputError, match=message):
        treesim.load(tmp_path / "m.toml")


def test_plug_ins_supply_vectors_and_weights(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def vectors(words): return [[len(word) == 3, len(word) != 3] for word in words]\n"
        "def first_only(leaves): return [1] + [0] * (len(leaves.words) - 1)\n"
    )
    (tmp_path / "m.toml").write_text("extends = 'average'\nvectors = 'mine.py:vectors'\nweights = 'mine.py:first_only'")
    scores = treesim.load(tmp_path / "m.toml").score(["cat elephant"] * 2, ["dog ant", "giraffe ant"])
    assert scores.tolist() == pytest.approx([1, 0])
