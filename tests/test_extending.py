"""A new kernel, penalty or rule is one file and one entry, and a new language one folder and one entry."""

import json
import os
import shutil
import subprocess
import sys

import pytest

import treesim
from support import ROOT

KERNEL = """
from dataclasses import replace
from treesim.kernels.protocol import Kernel

class Lengths(Kernel):
    def score(self, pairs, settings, jobs):
        return settings.falloff ** abs(pairs.a.sizes(pairs.left) - pairs.b.sizes(pairs.right))

    def explain(self, result, pairs, settings):
        return replace(result, remainder=result.score)

LENGTHS = Lengths()
"""
PENALTY = """
import numpy as np

def padding(found, out):
    for side, blamed in ((found.a, out.blamed_a), (found.b, out.blamed_b)):
        blamed[:] = side.partner < 0
        out.severity[:] += np.add.reduceat(blamed, side.start[:-1])
"""
ENTRIES = {
    "KERNELS = {": '"lengths": KernelEntry("treesim.kernels.lengths:LENGTHS", ("falloff",)),',
    "PENALTIES = (": 'PenaltyEntry("padding", "treesim.kernels.padding:padding", "{b} is extra"),',
}
FIELDS = """
    falloff: float = _setting(0.9, "Score", high=1)
    padding_penalty: float = _setting(0.0, "Score")"""
USE = """
import json, treesim
texts = "Dogs bark.", "Dogs bark loudly."
changes = [{"kernel": "lengths", "falloff": 0.5}, {}, {"padding_penalty": 1}]
print(json.dumps([treesim.load("fast", **own).explain(*texts).to_dict() for own in changes]))
"""


def extended(folder, files, entries, script):
    """What a script prints as JSON, with a copy of treesim that has more files and entries."""
    package = shutil.copytree(ROOT / "treesim", folder / "treesim")
    for name, code in files.items():
        (package / name).parent.mkdir(exist_ok=True)
        (package / name).write_text(code)
    for name, rows in entries.items():
        for opening, row in rows.items():
            (package / name).write_text((package / name).read_text().replace(opening, opening + row))
    env = {**os.environ, "PYTHONPATH": str(folder)}
    return json.loads(subprocess.check_output([sys.executable, "-c", script], cwd=folder, env=env))


def test_a_toy_kernel_and_a_toy_penalty(tmp_path):
    released = treesim.load("fast").score("Dogs bark.", "Dogs bark loudly.")[0]
    files = {"kernels/lengths.py": KERNEL, "kernels/padding.py": PENALTY}
    entries = {"config/registry.py": ENTRIES, "config/settings.py": {'"Score", *KERNELS)': FIELDS}}
    lengths, off, on = extended(tmp_path, files, entries, USE)
    assert lengths["score"] == lengths["remainder"] == 0.5
    assert off["score"] == pytest.approx(released) and not off["penalties"]
    assert on["score"] == pytest.approx(released * 0.36788, abs=1e-4)
    assert [penalty["reason"] for penalty in on["penalties"]] == ["loudly is extra"]


RULE = """
from treesim.meaning.comparison import Edit

def exclaims(pair):
    a, b = (range(len(text.forms) - text.text.endswith("!"), len(text.forms)) for text in (pair.a, pair.b))
    if bool(a) != bool(b):
        yield Edit(a, b)
"""
LANGUAGE = """
import re
from treesim.languages.language import Language, SpacyModel
from treesim.languages.quantity import Quantity

def tallies(parse):
    return [Quantity(*m.span(), "quantity", (str(len(m[0])),)) for m in re.finditer("i{3,}", parse.text)]

TALLY = Language("xx", "Tally", SpacyModel("en_core_web_sm", "3.8.0"), ["Yes"], read_quantities=tallies)
"""
USE_RULE_AND_LANGUAGE = """
import json, treesim
shouted, counted = ("The shop is open.", "The shop is open!"), ("Send iii boxes.", "Send iiii boxes.")
verdicts = [treesim.load("fast", rules_off=off).check(*shouted) for off in ([], ["shout"])]
verdicts += [treesim.load("fast", language=code).check(*counted) for code in ("xx", "en")]
print(json.dumps([[v.label, [f"{d.kind}: {d.message}" for d in v.differences]] for v in verdicts]))
"""


def test_a_toy_rule_and_a_toy_language(model, tmp_path):
    files = {"meaning/checks/shouting.py": RULE, "languages/tally/__init__.py": LANGUAGE}
    entries = {
        "config/rules.py": {"RULES = (": 'Rule("shout", "shouting:exclaims", "other", DOUBT, wording="{b} is loud"),'},
        "config/registry.py": {"LANGUAGES = {": '"xx": "treesim.languages.tally:TALLY",'},
    }
    on, off, tally, english = extended(tmp_path, files, entries, USE_RULE_AND_LANGUAGE)
    assert (on, off) == (["unsure", ["other: ! is loud"]], ["same", []])
    assert tally == ["different", ["quantity: iii became iiii"]] != english
