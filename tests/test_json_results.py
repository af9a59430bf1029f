"""Programs read the JSON of results, so every field of format version 1 stays."""

import json
from pathlib import Path

SAMPLE = Path(__file__).parent / "stored" / "results-v1.json"
OLD, NEW = "Pay within 30 days.", "Pay within 14 days."


def results(model):
    found = {
        "verdict": model.check(OLD, NEW),
        "grade": model.grade([NEW], [OLD])[0],
        "support": model.verify(NEW, OLD),
        "diff": model.diff(OLD, NEW),
        "deduplication": model.deduplicate([OLD, NEW, OLD]),
    }
    return json.loads(json.dumps({name: result.to_dict() for name, result in found.items()}))


def fields(value, path=""):
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        return {field for key, member in members for field in fields(member, f"{path}/{key}")}
    return {(path, type(value))}


def test_results_keep_their_fields_and_types(model):
    assert fields(json.loads(SAMPLE.read_bytes())) <= fields(results(model))
