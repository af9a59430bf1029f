"""How `default` and `fast` behave."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import treesim
from support import penalties, sentence_pairs


@pytest.mark.parametrize(
    ("original", "same", "different", "penalty"),
    [
        ("The dog chased the cat.", "The cat was chased by the dog.", "The cat chased the dog.", "swap"),
        ("The firm sued the bank.", "The bank was sued by the firm.", "The firm was sued by the bank.", "swap"),
        ("She flew from Rome to Oslo.", "She flew to Oslo from Rome.", "She flew from Oslo to Rome.", "swap"),
        ("He gave the girl a book.", "He gave a book to the girl.", "The girl gave him a book.", "role"),
        ("The board did not approve it.", "The board didn't approve it.", "The board did approve it.", "negation"),
        ("The plan was approved.", "The plan got approved.", "The plan was never approved.", "negation"),
        ("They hired 25 workers.", "They hired twenty-five workers.", "They hired 52 workers.", "number"),
        ("It cost 2 million dollars.", "It cost 2,000,000 dollars.", "It cost 2 billion dollars.", "number"),
        ("The shop opens in January.", "In January, the shop opens.", "The shop opens in March.", "number"),
        (
            "Maria signed the contract.",
            "The contract was signed by Maria.",
            "Helen signed the contract.",
            "replacement",
        ),
    ],
)
def test_a_change_of_meaning_costs_more_than_a_change_of_wording(structural, original, same, different, penalty):
    kept, changed = structural.score([original] * 2, [same, different])
    assert kept > changed + 0.03
    assert penalty in penalties(structural, original, different) - penalties(structural, original, same)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("The dog chased the cat.", "The cat was chased by the dog."),
        ("She bought apples and pears.", "She bought pears and apples."),
        ("Tom and Ana painted the fence.", "Ana and Tom painted the fence."),
        ("Yesterday the council closed the road.", "The council closed the road yesterday."),
        ("We left because it rained.", "Because it rained, we left."),
        ("The sun rose. The birds sang.", "The birds sang. The sun rose."),
    ],
)
def test_harmless_reordering_is_not_penalised(structural, a, b):
    assert not penalties(structural, a, b)
    assert structural.score(a, b)[0] > 0.88


def test_negation_has_a_scope(structural):
    assert "negation" in penalties(structural, "Tom did not sing, but Ana danced.", "Tom sang, but Ana did not dance.")


WORDS = "the dog cat chased was by and not 3 two Paris in , . ? quickly gave to 😀 zxqv".split()
SENTENCES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join)


@settings(max_examples=40)
@given(SENTENCES, SENTENCES)
def test_is_symmetric_bounded_and_one_for_identical_texts(structural, a, b):
    forward, backward, same = structural.score([a, b, a], [b, a, a])
    assert 0 <= forward == backward <= same == 1


def test_a_score_does_not_depend_on_the_batch(structural, tmp_path, monkeypatch):
    a, b, _ = zip(*sentence_pairs(40, seed=7))
    scores = []
    for size in (1, 40):
        monkeypatch.setenv("TREESIM_SENTENCE_CACHE", str(tmp_path / str(size)))
        scores.append(treesim.Model(structural.settings).score(a[:size], b[:size])[0])
    np.testing.assert_allclose(*scores, atol=1e-5)
