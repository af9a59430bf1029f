import numpy as np
import pytest

import treesim
from support import rendered, sentence_pairs, shared
from treesim.analysis.toolkit import Toolkit
from treesim.config.presets import load_settings
from treesim.parsing.reading import Reading
from treesim.weights.tag_vectors import GradedPairs, save_tag_vectors, train
from treesim.workers.pool import Workers


@pytest.mark.full
def test_experiments_on_the_mirror(workspace):
    workspace.env["TREESIM_MIRROR"] = shared("data")
    arguments = ("Reproduce", "--experiments", "kernels,vectors")
    output = workspace.luigi(*arguments)
    assert "acvt-glove: not run" in output
    assert workspace.results["acvt", "sts19", "pearson"] >= 0.703
    assert workspace.results["wvd", "sts18", "pearson"] >= 0.702
    page = rendered(workspace.latest / "report.html", workspace.path / "profile")
    assert page.index("The partial tree kernel beats SST") < page.index("ACVT (quoted)")
    assert 'class="verdict not-run"' in page and "TREESIM_OFFLINE" in page
    assert all("WVD-sst (quoted)" in (workspace.latest / name).read_text() for name in ("tables.md", "tables.tex"))
    workspace.luigi(*arguments)
    assert workspace.run["executed"] == []


def test_tag_vectors_learn_which_words_matter(tmp_path):
    a, b, _ = zip(*sentence_pairs(120))
    same_verb = np.array([x.split()[2] == y.split()[5] for x, y in zip(a, b)], dtype=float)
    tools = Toolkit(load_settings("average"), Workers(1), None, None)
    parses = tools.reader.parse([*a, *b])
    pairs = np.arange(240).reshape(2, -1).T
    learnt = train([GradedPairs(parses, tools.trees.build(list(map(Reading, parses)))[1], pairs, same_verb)])
    save_tag_vectors(tmp_path / "tags.json", learnt)
    models = treesim.load("average"), treesim.load("average", weights="pos", tag_vectors=tmp_path / "tags.json")
    before, after = (np.corrcoef(model.score(a, b), same_verb)[0, 1] for model in models)
    assert after > 0.9 > before
