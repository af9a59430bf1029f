"""Every `sh` and `python` block of the guides runs, in order, in an empty folder."""

import os
import re
import subprocess

import pytest

from support import BIN, ROOT
from treesim.settings import Settings

PAGES = [ROOT / "README.md", ROOT / "docs" / "configuration.md", *sorted((ROOT / "docs" / "guides").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_run(page, tmp_path, encoder):
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    env = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "TREESIM_HOME": str(tmp_path)}
    assert blocks
    for language, code in blocks:
        command = ["bash", "-euo", "pipefail"] if language == "sh" else [str(BIN / "python")]
        done = subprocess.run([*command, "-c", code], cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stdout}\n{done.stderr}"


def test_every_setting_is_documented():
    text = (ROOT / "docs" / "configuration.md").read_text()
    assert [name for name in Settings().as_dict() if f"`{name}`" not in text] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
