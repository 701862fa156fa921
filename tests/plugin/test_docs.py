"""The manual's examples run, its links lead somewhere, and the reference is current."""

import re
import shlex
import shutil

import pytest
from qgis.core import QgsVectorLayer

from fckmeans.scripts.reference_page import page
from fckmeans.tests.helpers import ROOT

README = (ROOT / "README.md").read_text(encoding="utf-8")


def example(start):
    (block,) = re.findall(rf"```\w*\n({re.escape(start)}.*?)```", README, re.DOTALL)
    return block


@pytest.fixture
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def test_the_reference_is_current(plugin):
    assert (ROOT / "docs/reference.md").read_text(encoding="utf-8") == page(), (
        "run scripts/reference"
    )


def test_the_readmes_command(command_line, beside_the_examples):
    done = command_line.call(*shlex.split(example("qgis_process run").replace("\\\n", ""))[1:])
    assert done.returncode == 0, done.stderr
    assert QgsVectorLayer("new.gpkg").featureCount() == 4


def test_the_readmes_pyqgis_call(project, beside_the_examples, capsys):
    exec(example("import processing"), {})
    assert float(capsys.readouterr().out) == pytest.approx(1360, abs=5)


def test_the_readmes_core_call(capsys):
    exec(example("from fckmeans.core"), {})
    assert capsys.readouterr().out == "[[0.0, 0.0], [1000.0, 0.0]] [0, 0, 1, 1] 400.0\n"
    exec(example("import numpy"), {})
    assert capsys.readouterr().out == "[2] [2.0, 4.0, 1.0] 0.0\n"


@pytest.mark.parametrize(
    "path", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda path: path.name
)
def test_links(path):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", path.read_text(encoding="utf-8")):
        assert (path.parent / target).exists(), target
