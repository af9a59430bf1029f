"""Whether answers are supported by their sources: claims, evidence and judgement."""

import json
from pathlib import Path

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import treesim
from support import ROOT, cases
from treesim.config.rules import RULES
from treesim.datasets.transcripts import turns_of
from treesim.documents.strings import read_passages
from treesim.errors import InputError, UnreliableScoreWarning
from treesim.judge.asking import Judge
from treesim.languages.english import ENGLISH
from treesim.meaning.verify.citations import citations_of
from treesim.meaning.verify.library import Library
from treesim.meaning.verify.statements import statements_of
from treesim.testing import assert_supported


def with_line_breaks(name):
    return [{column: cell.replace("\\n", "\n") for column, cell in row.items()} for row in cases(name)]


CASES = with_line_breaks("support")
COLUMNS = [c["answer"] for c in CASES], [c["sources"].split("|") for c in CASES], [c["question"] for c in CASES]
STOCK = [f"Warehouse {number} stores {number * 7} crates of tea." for number in range(100, 300)]
POOL = ["The pool opens at 7 am.", "Lockers cost $2.", "Swimming caps are required."]
STEPS = "1. Unplug the purifier.\n2. Open the back panel.\n3. Pull out the filter."


def statements(answer, question=""):
    return statements_of(answer, turns_of(question), Library([], ENGLISH))


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("", "It was cold. Rain fell later.", ["It was cold.", "Rain fell later."]),
        ("", "The kit has:\n- a saw\n- two files", ["The kit has:", "The kit has: a saw", "The kit has: two files"]),
        ("", "- a saw\n- Spare blades\n\nIt is free.", ["a saw", "Spare blades", "It is free."]),
        ("", "| Tea | Price |\n|---|---|\n| green | $2 |", ["green: Price: $2"]),
        ("", "## Pro\n\n- **Price**: $9", ["Pro", "Pro: Price: $9"]),
        ("", 'Here:\n```json\n{"guests": {"adults": 2}}\n```', ["Here:", "guests: adults: 2"]),
        ("Who wrote Emma?", "Jane Austen.", ["Who wrote Emma? Jane Austen."]),
        ("", "Tea is free [1]. Hope this helps!", ["Tea is free.", "Hope this helps!"]),
    ],
)
def test_each_statement_stands_alone(question, answer, expected):
    assert [each.text for each in statements(answer, question)] == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("## Basic\n\nIt costs $8.\n\n## Pro\n\nIt costs $21.", "Pro: It costs $21."),
        ("<table><tr><th>Tent<th>Weight<th>Price<tr><td>Dune<td>2 kg<td>$190</table>", "Dune: Price: $190"),
        ("Mira: I agree.\nTobias: Fine. I will call.", "Tobias: I will call."),
        ('{"shifts": [{"name": "Ada", "hours": 8}, {"name": "Bo", "hours": 6}]}', "shifts: Bo: hours: 6"),
    ],
)
def test_a_passage_keeps_what_it_stands_under(source, expected):
    assert read_passages(source, ENGLISH)[-1].in_context == expected


def test_an_answer_that_nests_without_end_is_still_read():
    assert statements("> " * 3000 + "Tea is free.")[-1].text.endswith("free.")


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
def test_statements_lie_in_the_answer_in_order(answer):
    edges = [edge for each in statements(answer, "Does Acme make glue?") for edge in each.passage.span]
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
    passages = read_passages(source, ENGLISH)
    edges = [edge for passage in passages for edge in passage.span]
    assert edges == sorted(edges) and all(0 <= edge <= len(source) for edge in edges)
    for passage in (passage for passage in passages if passage.kind == "prose"):
        assert json.loads(f'"{source[slice(*passage.span)]}"').split() == passage.text.split()


def test_everyday_cases_are_right_and_every_offset_holds(model):
    results = model.verify(*COLUMNS)
    wrong = [case for found, case in zip(results, CASES) if found.supported != (case["status"] == "supported")]
    assert len(wrong) <= 0.05 * len(CASES), wrong
    for found in results:
        assert found.probability == min((claim.probability for claim in found.claims), default=0)
        for claim in found.claims:
            assert found.answer[slice(*claim.span)] == claim.text
            assert bool(claim.differences) == (claim.status != "supported")
            assert all(found.sources[item.source][slice(*item.span)] == item.text for item in claim.evidence)
            for difference in claim.differences:
                assert found.answer[slice(*difference.span_b)] == difference.b
                if difference.span_a:
                    assert found.sources[claim.evidence[0].source][slice(*difference.span_a)] == difference.a


def test_structure_citations_and_small_talk_are_mostly_right(model):
    rows = with_line_breaks("verify")
    sources = [row["sources"].split(" ¶¶ ") for row in rows]
    results = model.verify([row["answer"] for row in rows], sources, [row["question"] for row in rows])
    wrong = [row for found, row in zip(results, rows) if found.supported != (row["expected"] == "supported")]
    assert len(wrong) <= 6, wrong


FIRINGS = {
    "claim-figure": ("The daily dose is 5 g.", "The daily dose is 5 mg.", "contradicted", "5 g"),
    "citation": ("Lockers cost $2 [3].", POOL, "miscited", "[3]"),
    "quotation": (
        'She said: "We will fix the wall soon."',
        'She said: "We will repair the wall soon."',
        "unsupported",
        "We will fix the wall soon.",
    ),
    "code": ("Run `prune --keep 5`.", "Run `prune --keep-last 5`.", "unsupported", "--keep"),
    "step-order": ("1. Open the back panel.\n2. Unplug the purifier.", STEPS, "contradicted", "Unplug the purifier."),
}


@pytest.mark.parametrize("rule", [rule.name for rule in RULES if "verify" in rule.jobs])
def test_each_rule_holds_under_any_threshold_until_it_is_off(model, rule):
    answer, source, status, words = FIRINGS[rule]
    (claim,) = treesim.load(supported_from=0.001).verify(answer, source).faults
    assert (claim.status, claim.differences[0].b) == (status, words)
    assert treesim.load(supported_from=0.001, rules_off=[rule]).verify(answer, source)


@pytest.mark.parametrize(
    ("answer", "source"),
    [
        ('She said "we will repair … the wall soon".', 'She said: "We will repair all of the wall, soon."'),
        ("Run `login --token YOUR_TOKEN`.", "Run login with --token and your token."),
        ("See https://example.com/help.", "Help is at example.com/help"),
        ("1. Unplug the purifier.\n2. Pull out the filter.", STEPS),
        ("The daily dose is 0.5 g.", "The daily dose is 500 mg."),
    ],
)
def test_no_exact_check_objects_to_what_is_right(model, answer, source):
    assert treesim.load(supported_from=0.001).verify(answer, source)


@pytest.mark.parametrize(
    ("answer", "sources", "expected"),
    [
        ("Tea is free [1][3]. Milk is not. [^2]", POOL, [[0, 2], [1]]),
        ("Source 2 says that tea is free.\n\n[1-3] Milk is not.", POOL, [[1], [0, 1, 2]]),
        ("Tea is free [0]. Milk is not [1].", POOL, [[0], [1]]),
        ("Use `items[1]` here.\n\n[2]", POOL, [[]]),
        ("Tea is free [2].", ["[1] Milk costs $1.\n[2] Tea is free."], [[]]),
    ],
)
def test_a_citation_belongs_to_its_statement(answer, sources, expected):
    found = citations_of(answer, [each.passage.span for each in statements(answer)], sources)
    assert [[source for citation in row for source in citation.sources] for row in found] == expected


def test_a_citation_of_no_source_is_named(model):
    (claim,) = model.verify("Lockers cost $2 [7].", POOL).claims
    assert (claim.status, claim.differences[0].message) == ("miscited", "[7] cites a source that is not there")


def test_small_talk_is_shown_as_unchecked_and_a_fact_in_it_is_checked(model):
    found = model.verify("Great question! Lockers cost $2. Did you know that towels are free for members?", POOL)
    assert [found.answer[slice(*span)] for span in found.unchecked] == ["Great question!"]
    assert [claim.status for claim in found.claims] == ["supported", "unsupported"]
    assert "unchecked: Great question!" in str(found) and '<span class="unchecked"' in found.to_html()


def test_an_item_in_a_sources_words_is_a_claim(model):
    answer = "Based on the provided passages, the main signs are:\n\n1. Dry skin or rash\n2. Thirst"
    found = model.verify(answer, "Signs can include thirst, and dry skin or a rash.")
    assert [claim.text for claim in found.claims][-2:] == ["Dry skin or rash", "Thirst"]


def test_the_user_is_believed_of_their_own_case_and_nobody_else_is(model):
    policy, answer = (
        "Items that arrive damaged are refunded in full.",
        "As your kettle arrived broken, you get a full refund.",
    )
    chat = [
        {"role": "user", "content": "My kettle arrived broken."},
        {"role": "assistant", "content": "Customers also get a free mug."},
        {"role": "user", "content": "What can I do?"},
    ]
    found = model.verify(answer, policy, chat)
    assert found and found.question == "What can I do?" and not model.verify(answer, policy)
    assert not model.verify("Customers also get a free mug.", policy, chat)
    for question in ("Refunds take 50 days, right?", "Refunds take 50 days. Why?"):
        assert not model.verify("Refunds take 50 days.", "Shipping is free.", question)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        (
            "The Dune tent costs $260.",
            "| Tent | Weight | Price |\n|-|-|-|\n| Dune | 2 kg | $190 |\n| Crag | 3 kg | $260 |",
        ),
        ("The Slate card costs $260.", "# Slate card\n\nIt costs $190.\n\n# Onyx card\n\nIt costs $260."),
    ],
)
def test_a_neighbours_value_is_no_evidence(model, claim, source):
    (found,) = model.verify(claim, source).faults
    assert "$190" in found.evidence[0].text and not any("$260" in each.text for each in found.evidence)


CAFE = {"name": "Café Lune", "wifi": "free", "terrace": None, "parking": {"street": True, "garage": False}}


def test_an_empty_field_contradicts_nothing_and_is_named(model):
    (claim,) = model.verify("Café Lune has free wifi and a terrace.", CAFE).claims
    assert (claim.status, claim.differences[0].message) == ("unsupported", "the source has no value for “terrace”")


def test_the_first_evidence_is_about_the_words_at_fault(model):
    source = "The ferry leaves from the north pier every morning. Bicycles travel free. It was also raining."
    answer = "The ferry leaves from the north pier every morning, and bicycles also cost extra."
    (claim,) = model.verify(answer, source).claims
    assert [excerpt.text for excerpt in claim.evidence] == [
        "Bicycles travel free.",
        "The ferry leaves from the north pier every morning.",
    ]


def test_a_claim_that_sums_up_many_passages_gets_a_second_look(model):
    crafts = "weaving", "pottery", "welding", "baking", "joinery", "printing", "knitting"
    source = "\n\n".join(
        f"Our class in {craft} meets in room {room}, and is open to beginners and old hands of any age alike."
        for room, craft in enumerate(crafts, 1)
    )
    assert model.verify(f"There are classes in {', '.join(crafts[:-1])} and {crafts[-1]}.", source)
    assert not model.verify(f"There are classes in {', '.join(crafts[:-1])} and fencing.", source)


def test_a_file_keeps_its_headings(model, tmp_path):
    document = docx.Document()
    for plan, price in (("Basic", 8), ("Pro", 21)):
        document.add_heading(plan)
        document.add_paragraph(f"The price is ${price} a month.")
    document.save(tmp_path / "plans.docx")
    right, wrong = model.verify([f"Pro costs ${price} a month." for price in (21, 8)], [tmp_path / "plans.docx"] * 2)
    assert right.claims[0].evidence[0].statement == "Pro: The price is $21 a month." and right and not wrong


def test_a_sources_own_sentence_is_supported_but_not_under_another_heading(model):
    assert (
        model.verify("The shop opens at nine.", "The shop opens at nine. It is closed on Sundays.").probability > 0.99
    )
    assert not model.verify(
        "## Pro\n\nSupport is by email.", "## Basic\n\nSupport is by email.\n\n## Pro\n\nIt costs $9."
    )


def test_a_claim_may_need_two_passages(model):
    sources = ["Dana Ruiz runs Acme.", "Tea is grown in Kenya.", "Acme is based in Leeds."]
    (claim,) = model.verify("Dana Ruiz runs a company based in Leeds.", sources).claims
    assert claim.status == "supported" and {item.source for item in claim.evidence} == {0, 2}


def test_what_one_record_says_does_not_support_a_claim_about_another(model):
    people = [{"name": "Alice", "city": "Oslo", "car": True}, {"name": "Bob", "city": "Rome", "car": False}]
    found = model.verify("Alice lives in Oslo. Bob lives in Oslo. Alice has a car. Bob has a car.", people)
    assert [claim.status == "supported" for claim in found.claims] == [True, False] * 2


def test_a_long_source_is_read_once_to_its_end_and_the_judge_reads_little_of_it(model, monkeypatch):
    asked, read, opinions, verifier = [], [], Judge.opinions, treesim.load()
    monkeypatch.setattr(
        Judge, "opinions", lambda judge, pairs, task: asked.extend(pairs) or opinions(judge, pairs, task)
    )
    monkeypatch.setattr("treesim.jobs.verify.read_passages", lambda *given: read.append(1) or read_passages(*given))
    source = " ".join([*STOCK, "The head office closes at noon."])
    assert verifier.verify("The head office shuts at noon.", source).claims[0].evidence[0].span[1] == len(source)
    assert verifier.verify("Warehouse 299 stores 12 crates of tea.", source).status == "contradicted"
    assert len(read) == 1 and 0 < sum(len(a) for a, _ in asked) < len(source) / 3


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


def test_an_empty_answer_fails_and_so_does_a_refusal(model):
    answers = ["", " \n", None, "...", "N/A", "Sorry, the passages do not say."]
    *empty, refusal = model.verify(answers, ["Tea costs $2."] * len(answers))
    assert not refusal and (refusal.status, refusal.claims, refusal.unchecked) == ("unchecked", [], [(0, 31)])
    assert [(each.status, each.probability, each.share) for each in empty] == [("unsupported", 0, 0)] * 5
    assert all("the answer is empty" in shown for each in empty for shown in (str(each), each.to_html()))
    assert not any(model.grade(["", " "], ["Paris"] * 2))


def test_mistaken_arguments_are_named(model):
    with pytest.raises(InputError, match="2 answers, 3 items of sources"):
        model.verify(["a", "b"], ["a", "b", "c"])
    with pytest.raises(InputError, match="A source must be a text"):
        model.verify("a", [3])
    with pytest.raises(InputError, match="or a list of messages"):
        model.verify("a", "b", [{"role": "visitor", "content": "Why?"}])
    with pytest.raises(InputError, match="must be one text"):
        assert_supported(["Tea is free."], ["Tea costs $2."])


def test_the_assertion_shows_the_claim_and_its_source(model):
    assert_supported("Tea is two dollars.", "Tea costs $2.", "What does tea cost?")
    with pytest.raises(AssertionError, match="claims nothing"):
        assert_supported("I cannot answer that from these passages.", "Tea costs $2.", "What does milk cost?")
    with pytest.raises(AssertionError, match=r"contradicted: Tea costs \[\$3\]\.(?s:.*)source 2: Tea costs \$2\."):
        assert_supported("Tea costs $3.", ["We open at noon.", "Tea costs $2."])


def test_calibrate_sets_the_threshold(model):
    calibrated, labels = treesim.load(), [case["status"] == "supported" for case in CASES]
    found = calibrated.calibrate(*COLUMNS[:2], labels, precision=0.8, verify=True, questions=COLUMNS[2])
    assert found.applied and calibrated.settings == model.settings.changed(supported_from=found.threshold)


def test_tuned_weights_of_an_earlier_release_are_named_and_a_stricter_threshold_stays(tmp_path):
    stored = (ROOT / "tests" / "stored" / "config-v1-tuned.toml").read_text()
    changed = stored.replace("verify_found = 2.101", "verify_found = 3.0")
    Path(tmp_path, "mine.toml").write_text(changed.replace("supported_from = 0.5", "supported_from = 0.8"))
    mine = treesim.load(tmp_path / "mine.toml")
    assert mine.settings.supported_from == 0.8 and mine.not_applied["verify_found"] == 3


def test_a_model_without_a_judge_goes_by_entailment(model):
    with pytest.warns(UnreliableScoreWarning, match="has no judge"):
        found = treesim.load(judge="none").verify(["Tea is sold.", "Tea is rare."], ["We sell tea."] * 2)
    assert list(map(bool, found)) == [True, False]
