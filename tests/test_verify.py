"""Whether answers are supported by their sources: claims, evidence and judgement."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import treesim
from support import ROOT, cases
from treesim.errors import InputError, UnreliableScoreWarning
from treesim.languages.english import ENGLISH
from treesim.meaning.entailment import CrossEncoder
from treesim.meaning.support.claims import find_claims
from treesim.meaning.support.sources import source_sentences
from treesim.rule_table import RULES
from treesim.testing import assert_supported

CASES = [{name: cell.replace("\\n", "\n") for name, cell in row.items()} for row in cases("support")]
COLUMNS = [c["answer"] for c in CASES], [c["sources"].split("|") for c in CASES], [c["question"] for c in CASES]
HOTEL = {"name": "Hotel Lido", "pool": False, "breakfast": None}
STOCK = [f"Warehouse {number} stores {number * 7} crates of tea." for number in range(100, 300)]


@pytest.fixture(scope="module")
def claims_of(fast):
    return lambda answer, question="": find_claims([answer], [question], ENGLISH, fast.tools.reader.read)[0]


@pytest.mark.parametrize(
    ("question", "answer", "statements"),
    [
        ("", "Acme makes glue and sells it in Peru.", ["Acme makes glue", "Acme sells it in Peru."]),
        ("", "Acme makes glue or sells it in Peru.", ["Acme makes glue or sells it in Peru."]),
        ("", "Tea costs two euros, whereas coffee is free.", ["Tea costs two euros", "coffee is free."]),
        ("", "Curie, who was born in Warsaw, won a prize.", ["Curie was born in Warsaw", "Curie won a prize."]),
        ("", "The bridge opened in May. It cost $2.", ["The bridge opened in May.", "The bridge cost $2."]),
        ("", "The kit has:\n- a saw\n- two files", ["The kit has: a saw", "The kit has: two files"]),
        ("", "It was 61°F. Rain fell later.", ["It was 61°F.", "Rain fell later."]),
        ("", "| Tea | Price |\n|---|---|\n| green | $2 |", ["green, $2"]),
        ("", "## Prices\n**Tea is free**\nMilk is not.", ["Tea is free", "Milk is not."]),
        ("", "Happy to help, there is no information desk.", ["there is no information desk."]),
        ("Was the tower completed in 1900?", "No, it was completed in 1889.", ["the tower was completed in 1889."]),
        ("Who wrote Emma?", "Jane Austen.", ["Jane Austen wrote Emma"]),
        ("Is the pool heated?", "Yes.", ["The pool is heated."]),
        ("", "Sure! According to the passages, tea is free [1]. Hope this helps!", ["tea is free."]),
        ("", "I'm sorry, but the context does not mention the price.", []),
        ("", "Hope this helps, refunds take 50 days!", ["refunds take 50 days!"]),
        ("", "Refunds take 50 days, let me know if that helps.", ["Refunds take 50 days"]),
        ("", "I cannot help with that and the refund takes 50 days.", ["the refund takes 50 days."]),
        ("", "Thanks for asking about our lifetime warranty!", ["Thanks for asking about our lifetime warranty!"]),
        ("", "Did you know that refunds take 50 days?", ["Did you know that refunds take 50 days?"]),
        ("", "We do not give refunds.", ["We do not give refunds."]),
        ("", "The passages do not mention the fees and the delivery times in Peru.", []),
        ("", "Thank you for your question. Would you like to know more? Do not hesitate to let me know!", []),
        ("", "The passages do not say when, but the shop sells tea.", ["the shop sells tea."]),
    ],
)
def test_each_claim_stands_alone(claims_of, question, answer, statements):
    assert [claim.traced.text for claim in claims_of(answer, question)] == statements


PIECES = [
    "Acme makes glue",
    "it costs $5",
    ", and ",
    ". ",
    "\n- ",
    ":\n",
    "**",
    "don't",
    "é",
    "😀",
    " [1]",
    "\r\n",
    "Yes",
]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_claims_lie_in_the_answer_in_order(claims_of, answer):
    edges = [edge for claim in claims_of(answer, "Does Acme make glue?") for edge in claim.span]
    assert edges == sorted(edges) and all(0 <= edge <= len(answer) for edge in edges)


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.text(max_size=8) | st.just('A "café" opened.\n' * 12),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    ),
    st.booleans(),
)
def test_each_sentence_of_a_record_points_at_its_own_words(value, escaped):
    source = json.dumps({"record": value}, ensure_ascii=escaped)
    sentences = source_sentences(source, ENGLISH)
    edges = [edge for sentence in sentences for edge in sentence.span]
    assert edges == sorted(edges) and all(0 <= edge <= len(source) for edge in edges)
    for sentence in (sentence for sentence in sentences if not sentence.field):
        assert json.loads(f'"{source[slice(*sentence.span)]}"').split() == sentence.text.split()


def test_everyday_cases_are_right_and_every_offset_holds(model):
    results = model.verify(*COLUMNS)
    wrong = [case for found, case in zip(results, CASES) if found.supported != (case["status"] == "supported")]
    assert len(wrong) <= 0.05 * len(CASES), wrong
    for found in results:
        assert found.probability == min([1, *(claim.probability for claim in found.claims)])
        for claim in found.claims:
            assert found.answer[slice(*claim.span)] == claim.text
            assert bool(claim.differences) == (claim.status != "supported")
            assert all(found.sources[item.source][slice(*item.span)] == item.text for item in claim.evidence)
            for difference in claim.differences:
                assert found.answer[slice(*difference.span_b)] == difference.b
                if difference.span_a:
                    assert found.sources[claim.evidence[0].source][slice(*difference.span_a)] == difference.a


FIRINGS = {
    "claim-figure": ("The fee is $60.", "The fee is $50.", "contradicted", "$60"),
    "claim-date": ("The shop opened on 4 June.", "The shop opened on 3 June.", "contradicted", "4 June"),
    "claim-negation": ("We ship to Norway.", "We do not ship to Norway.", "contradicted", "ship"),
    "claim-roles": ("Bolt bought Acme.", "Acme bought Bolt.", "contradicted", "Bolt bought Acme"),
    "claim-opposite": ("Pay before it ships.", "Pay after it ships.", "contradicted", "before"),
    "denied-field": ("Hotel Lido has a pool.", HOTEL, "contradicted", "pool"),
    "empty-field": ("Hotel Lido serves breakfast.", HOTEL, "unsupported", "breakfast"),
    "new-figure": ("The shop sells 40 teas.", "The shop sells teas.", "unsupported", "40 teas"),
    "new-date": ("The shop opened on 4 June.", "The shop opened.", "unsupported", "4 June"),
    "new-name": ("The shop was opened by Dana Ruiz.", "The shop was opened.", "unsupported", "Dana Ruiz"),
    "own-experience": ("I love green tea.", "Many people drink green tea.", "unsupported", "I"),
    "claim-contradiction": (
        "Curie was born in Paris.",
        "Curie was born in Warsaw. She died in Paris.",
        "contradicted",
        "",
    ),
    "not-entailed": ("The shop has a garden.", "The shop sells tea.", "unsupported", "garden"),
}


@pytest.mark.parametrize("rule", [rule.name for rule in RULES if "verify" in rule.jobs])
def test_each_rule_holds_under_any_threshold_until_it_is_off(model, rule):
    answer, source, status, words = FIRINGS[rule]
    others = [other.name for other in RULES if other.name != rule]
    (claim,) = treesim.load(supported_from=0.001, rules_off=others).verify(answer, source).claims
    assert (claim.status, claim.differences[0].b) == (status, words or answer)
    assert treesim.load(supported_from=0.001, rules_off=[*others, rule]).verify(answer, source)


def test_a_claim_may_need_two_passages(model):
    sources = ["Dana Ruiz runs Acme.", "Tea is grown in Kenya.", "Acme is based in Leeds."]
    (claim,) = model.verify("Dana Ruiz runs a company based in Leeds.", sources).claims
    assert claim.status == "supported" and {item.source for item in claim.evidence} == {0, 2}


def test_what_one_record_says_does_not_support_a_claim_about_another(model):
    people = [{"name": "Alice", "city": "Oslo", "car": True}, {"name": "Bob", "city": "Rome", "car": False}]
    found = model.verify("Alice lives in Oslo. Bob lives in Oslo. Alice has a car. Bob has a car.", people)
    assert [claim.status == "supported" for claim in found.claims] == [True, False] * 2


def test_a_long_source_is_read_once_to_its_end_and_costs_no_more_entailment(model, monkeypatch):
    asked, read, entail, verifier = [], [], CrossEncoder.entail, treesim.load()
    monkeypatch.setattr(
        CrossEncoder, "entail", lambda judge, pairs, at_once: asked.extend(pairs) or entail(judge, pairs, at_once)
    )
    monkeypatch.setattr(
        "treesim.jobs.verify.source_sentences", lambda *given: read.append(1) or source_sentences(*given)
    )
    source = " ".join([*STOCK, "The head office closes at noon."])
    assert verifier.verify("The head office shuts at noon.", source).claims[0].evidence[0].span[1] == len(source)
    assert verifier.verify("Warehouse 299 stores 12 crates of tea.", source).status == "contradicted"
    assert len(read) == 1 and len(asked) <= 6


def test_a_long_answer_passes_and_one_invention_in_it_does_not(model):
    answer = " ".join(line.replace("stores", "holds") for line in STOCK[:30])
    assert model.verify(answer, STOCK[:40]).share == 1
    found = model.verify(
        f"{answer} Every warehouse is guarded at night by trained dogs and their handlers.", STOCK[:40]
    )
    assert [claim.text[:15] for claim in found.faults] == ["Every warehouse"] and found.share == pytest.approx(30 / 31)


def test_a_result_does_not_depend_on_its_batch(model):
    alone = treesim.load(cache=False).verify(*(column[14] for column in COLUMNS))
    assert alone.probability == pytest.approx(model.verify(*COLUMNS)[14].probability, abs=1e-4)


@pytest.mark.parametrize("source", ["", [], None, [" ", ""]])
def test_an_empty_source_supports_nothing(model, source):
    with pytest.warns(UserWarning, match="source is empty"):
        found = model.verify("Tea is free. Coffee is not.", source)
    assert [claim.status for claim in found.claims] == ["unsupported"] * 2 and found.share == 0


def test_an_empty_answer_fails_and_a_refusal_does_not(model):
    answers = ["", " \n", None, "...", "N/A", "Sorry, the passages do not say."]
    *empty, refusal = model.verify(answers, ["Tea costs $2."] * len(answers))
    assert refusal and [(each.status, each.probability, each.share) for each in empty] == [("unsupported", 0, 0)] * 5
    assert all("the answer is empty" in shown for each in empty for shown in (str(each), each.to_html()))
    assert not any(model.grade(["", " "], ["Paris"] * 2))


def test_mistaken_arguments_are_named(model):
    with pytest.raises(InputError, match="2 answers, 3 items of sources"):
        model.verify(["a", "b"], ["a", "b", "c"])
    with pytest.raises(InputError, match="A source must be a text"):
        model.verify("a", [3])
    with pytest.raises(InputError, match="must be one text"):
        assert_supported(["Tea is free."], ["Tea costs $2."])


def test_the_assertion_shows_the_claim_and_its_source(model):
    assert_supported("I cannot answer that from these passages.", "Tea costs $2.", "What does milk cost?")
    with pytest.raises(AssertionError, match=r"contradicted: Tea costs \[\$3\]\.(?s:.*)source 2: Tea costs \$2\."):
        assert_supported("Tea costs $3.", ["We open at noon.", "Tea costs $2."])


def test_calibrate_sets_the_threshold(model):
    calibrated, labels = treesim.load(), [case["status"] == "supported" for case in CASES]
    found = calibrated.calibrate(*COLUMNS[:2], labels, precision=0.8, verify=True, questions=COLUMNS[2])
    assert found.applied and calibrated.settings == model.settings.changed(supported_from=found.threshold)


def test_a_model_saved_before_verify_existed_verifies(model, tmp_path):
    path = ROOT / "tests" / "stored" / "model-v1-weights.json"
    assert treesim.load(path).settings.answer_profile("verify") == model.settings.answer_profile("verify")
    saved = json.loads(path.read_bytes())
    saved["settings"]["nli"] = "some/other-model"
    Path(tmp_path, "other.json").write_text(json.dumps(saved))
    other = treesim.load(tmp_path / "other.json").settings
    with pytest.warns(UnreliableScoreWarning, match="grounded-dev"):
        unfitted = treesim.load(**other.in_effect("Verify")).verify(
            ["Tea is sold.", "Tea is rare."], ["We sell tea."] * 2
        )
    assert list(map(bool, unfitted)) == [True, False]
