"""The examples of the README and the docs run, in order, in an empty folder, and print what the page shows."""

import doctest
import os
import re
import shutil
import subprocess

import pytest

import write_api
from support import BIN, ROOT, Server, lacking
from treesim.config.settings import Settings

DOCS = ROOT / "docs"
GUIDES = sorted((DOCS / "guides").glob("*.md"))
PAGES = [ROOT / "README.md", DOCS / "api.md", DOCS / "architecture.md", DOCS / "configuration.md", *GUIDES]
OF_A_REPORT = ("reports/", "scores/", "tables/")
LARGE_MODELS = {"languages.md": pytest.mark.full}
# A `text` block right below an `sh`, `python` or `js` block is its output. `pycon` blocks are doctests.
EXAMPLE = re.compile(r"^```(sh|python|js|pycon)\n((?s:.*?))^```\n(?:\n```text\n((?s:.*?))^```)?", re.MULTILINE)
DECIMAL = re.compile(r"(\d+\.\d+)(?: (?=[,\]]))?")  # in an array, numpy prints a last zero as a space
# For these commands, 1 is an answer and not an error.
SHELL = 'treesim() { command treesim "$@" || [[ $? = 1 && $1 =~ ^(check|diff|grade|verify|index)$ ]]; }\n'
INTERPRETERS = {
    "sh": ["bash", "-euo", "pipefail", "-c"],
    "python": [BIN / "python", "-c"],
    "js": ["node", "--input-type=module", "--eval"],
}


def reads_the_same(shown, printed):
    """Apart from spacing, and from the last digits of a score, which may differ between processors."""
    ours, theirs = (DECIMAL.split(" ".join(text.split())) for text in (shown, printed))
    return ours[::2] == theirs[::2] and all(
        abs(float(x) - float(y)) <= max(1e-3, 1.01 * 10 ** -len(x.split(".")[1]))
        for x, y in zip(ours[1::2], theirs[1::2])
    )


class Checker(doctest.OutputChecker):
    def check_output(self, want, got, optionflags):
        return reads_the_same(want, got)


@pytest.fixture
def text(page, tmp_path, model):
    """The page. If its examples call a server, they get one."""
    text = page.read_text()
    if page.name != "serve.md":
        yield text
        return
    if not (shutil.which("node") and shutil.which("curl")):
        lacking("the guide's examples need node and curl")
    with Server(tmp_path, "--index", "faq") as server:
        yield text.replace("http://127.0.0.1:8000", server.address)


@pytest.mark.parametrize("page", [pytest.param(p, id=p.name, marks=LARGE_MODELS.get(p.name, ())) for p in PAGES])
def test_the_examples_run_and_print_what_is_shown(page, text, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("TREESIM_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    examples, names = EXAMPLE.findall(text), {}
    assert examples
    for language, code, shown in examples:
        if language == "pycon":
            session = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner(Checker(), verbose=False).run(session, clear_globs=False).failed
            names = session.globs
            continue
        command = [*INTERPRETERS[language], SHELL + code if language == "sh" else code]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stdout}\n{done.stderr}"
        assert not shown or reads_the_same(shown, done.stdout), f"{code}\n{done.stdout}"


def test_a_wrong_output_is_noticed():
    assert reads_the_same("same, 0.91\n", "same,  0.92")
    assert not reads_the_same("same, 0.91", "same, 0.94")
    assert not reads_the_same("same, 0.91", "different, 0.91")


def test_every_setting_is_documented():
    text = (DOCS / "configuration.md").read_text()
    assert [name for name in Settings().as_dict() if f"`{name}`" not in text] == []


def test_the_reference_is_what_the_docstrings_say():
    assert (DOCS / "api.md").read_text("utf-8") == write_api.page(), "run `make docs`"


def test_every_public_call_gives_its_arguments_result_and_an_example():
    for _, _, call in write_api.public_calls():
        sections = write_api.sections(call)
        assert list(write_api.entries(sections.get("Args", ""))) == [p.name for p in write_api.parameters(call)]
        assert f"{call.__name__}(" in sections["Example"]
        assert ("Returns" in sections) == (call.__annotations__.get("return") is not None), call
    for result in write_api.results():
        assert set(write_api.entries(write_api.sections(result)["Attributes"])) <= {
            *dir(result),
            *(name for base in result.__mro__ for name in vars(base).get("__annotations__", ())),
        }


@pytest.mark.parametrize("page", [*sorted(ROOT.glob("*.md")), *sorted(DOCS.rglob("*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_architecture_page_names_only_files_code_and_tests_that_exist():
    names = set(re.findall(r"`([\w./]+)`", (DOCS / "architecture.md").read_text()))
    paths = {name for name in names if name.endswith((".py", ".toml", "/")) and not name.startswith(OF_A_REPORT)}
    assert [path for path in paths if not ((ROOT / path).exists() or (ROOT / "treesim" / path).exists())] == []
    files = [file for folder in ("treesim", "tasks", "pipeline", "tests") for file in (ROOT / folder).rglob("*.py")]
    words = {word for file in files for word in re.findall(r"\w+", file.read_text("utf-8"))}
    assert {word for name in names - paths if "/" not in name for word in name.split(".")} - words == set()
