"""Fixtures for the tests that run algorithms."""

import re

import pytest

from fckmeans.tests.helpers import run, run_base_case
from fckmeans.tests.reports import texts


@pytest.fixture(autouse=True)
def _fresh_project(project):
    """Every test here runs with the plugin loaded, and leaves no layers behind."""


@pytest.fixture
def report(tmp_path):
    """Runs an algorithm, and gives its answer and the body of its report."""

    def make(name, runner=run_base_case, **parameters):
        path = tmp_path / "report.html"
        answer = runner(name, **parameters, OUTPUT_HTML_FILE=str(path))
        assert answer["OUTPUT_HTML_FILE"] == str(path)
        return answer, answer.page.split("<body>")[-1]

    return make


@pytest.fixture
def reported(report):
    """Runs an algorithm, and gives its answer, its headline and the rows of all its tables."""

    def run_and_read(name, **parameters):
        answer, page = report(name, run, **parameters)
        cells = [texts("td", row) for row in re.findall("<tr.*?</tr>", page)]
        return answer, texts("h1", page)[0], [row for row in cells if row]

    return run_and_read
