"""A new kernel and a new penalty are each one file and one entry."""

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
    "KERNELS = {": '"lengths": KernelEntry("treesim.kernels.lengths:LENGTHS", {"falloff": Option(0.9, high=1)}),',
    "PENALTIES = (": 'PenaltyEntry("padding", "treesim.kernels.padding:padding", 0.0, "{b} is extra"),',
}
USE = """
import json, treesim
texts = "Dogs bark.", "Dogs bark loudly."
changes = [{"kernel": "lengths", "falloff": 0.5}, {}, {"padding_penalty": 1}]
print(json.dumps([treesim.load("fast", **own).explain(*texts).to_dict() for own in changes]))
"""


def test_a_toy_kernel_and_a_toy_penalty(tmp_path):
    released = treesim.load("fast").score("Dogs bark.", "Dogs bark loudly.")[0]
    package = shutil.copytree(ROOT / "treesim", tmp_path / "treesim")
    (package / "kernels" / "lengths.py").write_text(KERNEL)
    (package / "kernels" / "padding.py").write_text(PENALTY)
    registry = (package / "registry.py").read_text()
    for table, entry in ENTRIES.items():
        registry = registry.replace(table, table + entry)
    (package / "registry.py").write_text(registry)

    env = {**os.environ, "PYTHONPATH": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", USE], cwd=tmp_path, env=env)
    lengths, off, on = json.loads(printed)
    assert lengths["score"] == lengths["remainder"] == 0.5
    assert off["score"] == pytest.approx(released) and not off["penalties"]
    assert on["score"] == pytest.approx(released * 0.36788, abs=1e-4)
    assert [penalty["reason"] for penalty in on["penalties"]] == ["loudly is extra"]
