"""`grade` compares JSON field by field."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treesim
from treesim.meaning.grade.fields import compare_fields

LEAVES = st.none() | st.booleans() | st.integers() | st.text('ab{}[]"\\`é', max_size=4)
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("xyz"), inner))
RECORDS = st.dictionaries(st.text("xyz", min_size=1), VALUES, min_size=1)


@given(RECORDS, st.sampled_from(["{}", "```json\n{}\n```", "Here it is [1]: {} Anything else?"]))
def test_a_record_equals_itself_in_any_order_and_frame_and_misses_any_key(record, frame):
    def compared(answer):
        return compare_fields(json.dumps(record), frame.format(json.dumps(answer, indent=1, ensure_ascii=False)))

    assert compared(dict(reversed(record.items())) | {"more": 1}) == ([], [])
    *kept, (lost, _) = record.items()
    assert [found.message for found in compared(dict(kept)).wrong] == [f"the field {lost} is missing"]


@pytest.mark.parametrize(
    ("reference", "answer", "reasons"),
    [
        ('{"price": 35}', '{"price": 35.0}', []),
        ('{"colour": "Green"}', '{"colour": "green"}', []),
        ('{"n": 2}', '<think>{"n": 2}</think> {"n": 3}', ["in the field n, 2 became 3"]),
        ('{"n": 2}', '{"n": 3} Sorry, I meant {"n": 2}', []),
        ('{"on": true}', '{"on": 1}', ["in the field on, true became 1"]),
        ('{"n": 35}', '{"n": "35"}', ['in the field n, 35 became "35"']),
        ('{"a": [{"b": "Orla"}]}', '{"a": [{"b": "Orlan"}]}', ['in the field a[0].b, "Orla" became "Orlan"']),
        ('{"at": [1, 2]}', '{"at": [1, 2, 3]}', ["in the field at, [1, 2] became [1, 2, 3]"]),
        ('{"n": 2}', '{"outer": {"n": 2}, ', ["the answer has no valid JSON object"]),
        ('{"n": 2}', "It is 2.", ["the answer has no valid JSON object"]),
        ('{"note": "Call the buyer today."}', '{"note": "Phone the buyer today."}', []),
        (
            '{"note": "Call the buyer."}',
            '{"note": "Call the bank."}',
            ['in the field note, "Call the buyer." became "Call the bank."'],
        ),
        ('{"wait": "5 days"}', '{"wait": "5 weeks"}', ['in the field wait, "5 days" became "5 weeks"']),
        ('["red", "green"]', "They are green and red.", []),
    ],
)
def test_the_reason_names_the_field(model, reference, answer, reasons):
    (grade,) = model.grade([answer], [reference])
    assert ([difference.message for difference in grade.differences], grade.passed) == (reasons, not reasons)


def test_with_its_rule_off_json_is_prose(model):
    assert treesim.load(rules_off=["field"]).grade("The capital is Paris.", '{"capital": "Paris"}')[0]


def test_a_file_may_hold_json_in_its_cells(model, command):
    Path("a.csv").write_text('reference,answer\n"{""min"": 5, ""max"": 20}","{""min"": 20, ""max"": 20}"\n')
    command("grade", "a.csv", "-o", "out.jsonl", status=1)
    assert json.loads(Path("out.jsonl").read_text())["reason"] == "in the field min, 5 became 20"


def test_records_and_lists_in_a_file_are_json(model, command):
    call = {"type": "function", "function": {"name": "book", "seats": 2}}
    rows = [
        ({"min": 5}, {"min": 20}, "in the field min, 5 became 20"),
        ({"min": 5}, '```json\n{"min": 5}\n```', ""),
        ({"min": 5}, [{"role": "user", "content": "Limits?"}, {"role": "assistant", "content": '{"min": 5}'}], ""),
        (call, call, ""),
        ('[{"n": 1}, {"n": 2}]', '[{"n": 1}, {"n": 3}]', "in the field [1].n, 2 became 3"),
        (["red", "green"], '["red"]', '["red", "green"] became ["red"]'),
        ([2, 3], [2, 3], ""),
        (["red", "green"], "red", ""),
    ]
    Path("a.jsonl").write_text("".join(json.dumps({"reference": x, "answer": y}) + "\n" for x, y, _ in rows))
    command("grade", "a.jsonl", "-o", "out.jsonl", status=1)
    assert [json.loads(line)["reason"] for line in Path("out.jsonl").read_text().splitlines()] == [r for *_, r in rows]
    assert [grade.passed for grade in model.grade(['{"min": 5}', '{"min": 6}'], [{"min": 5}] * 2)] == [True, False]


def test_a_record_is_no_answer_to_a_reference_in_words(command):
    Path("a.jsonl").write_text('{"reference": "Paris", "answer": {"text": "Rome", "prompt": "Paris?"}}\n')
    assert "Name a field within it" in command("grade", "a.jsonl", status=2)
