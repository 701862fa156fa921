"""The manual's examples run, its links lead somewhere, and the reference is current."""

import re
import shlex
import shutil

import pytest
from qgis.core import QgsVectorLayer

from fckmeans.scripts.guides import GUIDES, read_run
from fckmeans.scripts.reference_page import write_page
from fckmeans.tests.helpers import ROOT, run

SCRIPTING = (ROOT / "docs/scripting.md").read_text(encoding="utf-8")
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def example(start):
    (block,) = re.findall(rf"```\w*\n({re.escape(start)}.*?)```", SCRIPTING, re.DOTALL)
    return block


@pytest.fixture
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def test_the_reference_is_current(plugin):
    assert (ROOT / "docs/reference.md").read_text(encoding="utf-8") == write_page(), (
        "run scripts/reference"
    )


def test_the_scripting_pages_command(command_line, beside_the_examples):
    done = command_line.call(*shlex.split(example("qgis_process run").replace("\\\n", ""))[1:])
    assert done.returncode == 0, done.stderr
    assert QgsVectorLayer("new.gpkg").featureCount() == 4


def test_the_scripting_pages_pyqgis_call(project, beside_the_examples, capsys):
    exec(example("import processing"), {})
    assert float(capsys.readouterr().out) == pytest.approx(1360, abs=5)


def test_the_scripting_pages_core_call(capsys):
    exec(example("from fckmeans.core"), {})
    assert capsys.readouterr().out == "[[0.0, 0.0], [1000.0, 0.0]] [0, 0, 1, 1] 400.0\n"
    exec(example("import numpy"), {})
    assert capsys.readouterr().out == "[2] [2.0, 4.0, 1.0] 0.0\n"


@pytest.mark.parametrize("guide", GUIDES, ids=lambda path: path.stem)
def test_a_guides_settings_give_the_lines_that_it_quotes(project, guide):
    text = guide.read_text(encoding="utf-8")
    algorithm, parameters = read_run(text)
    (quote,) = re.findall(r"```\n(.*?)\n```", text, re.DOTALL)
    log = run(algorithm, **parameters).log.lines
    for line in quote.splitlines():
        assert line in log


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_links_and_pictures(path):
    links = r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)'
    for name, anchor in re.findall(links, path.read_text(encoding="utf-8")):
        target = path.parent / (name or path.name)
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
