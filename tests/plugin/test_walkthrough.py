"""The walk-through's steps, run as it describes them, give the lines that it quotes."""

import re

import pytest
from qgis.core import QgsApplication, QgsProcessingFeatureSourceDefinition, QgsVectorLayer

from fckmeans.algorithms.framework.base import Algorithm
from fckmeans.algorithms.parameters.kinds import get_section
from fckmeans.tests.helpers import CITY, COVERAGE, ROOT, SAMPLE, run

PAGE = (ROOT / "docs/walkthrough.md").read_text(encoding="utf-8")
QUOTES = re.findall(r"```\n(.*?)\n```", PAGE, re.DOTALL)


def city(table):
    return f"{CITY}|layername={table}"


def steps(project):
    """The answer for each quoted block, in the page's order."""
    four = {**SAMPLE, "NEW_COUNT": 4}
    by_road = {"NETWORK": city("streets"), "STRATEGY": 1}
    yield run("locate", **four)
    yield run("locate", **four, **by_road, OUTPUT_ROADS="memory:")
    yield run("locate", **four, **by_road, SERVICE_DISTANCE=5)
    yield run("locate", **four, **by_road, SERVICE_DISTANCE=5, OBJECTIVE=COVERAGE)
    yield run("howmany", **SAMPLE, **by_road, SERVICE_DISTANCE=5)
    yield run("reorganize", **SAMPLE, **by_road, CLOSE_COUNT=1, NEW_COUNT=1)

    sites = project.addMapLayer(QgsVectorLayer(city("sites"), "sites"))
    sites.selectByExpression("name IN ('Lot 3', 'Lot 9', 'Lot 16', 'Lot 25')")
    selected = QgsProcessingFeatureSourceDefinition(sites.id(), selectedFeaturesOnly=True)
    yield run("evaluate", **SAMPLE, **by_road, PROPOSED=selected)
    yield run("locate", **four, **by_road, EXCLUDED_AREA=city("protected"))
    districts = {**four, **by_road, "INPUT": city("districts")}
    yield run("locate", **districts)
    yield run("locate", **districts, SPREAD=1)

    yield (matrix := run("matrix", **SAMPLE, **by_road))
    yield run("evaluate", **SAMPLE, MATRIX=matrix.layer())


def test_every_quoted_line_is_in_its_steps_log(project):
    logs = ["\n".join(answer.log.lines) for answer in steps(project)]
    assert len(logs) == len(QUOTES)
    for quote, log in zip(QUOTES, logs):
        for line in quote.splitlines():
            assert line in log, log


def test_each_setting_is_where_the_page_says_in_qgis_3_and_4(plugin, monkeypatch):
    monkeypatch.setattr(Algorithm, "folds_sections", False)
    algorithm = QgsApplication.processingRegistry().createAlgorithmById("fckmeans:evaluate")
    rows = re.findall(r"^\| (\*.*) \| \*(.*)\* \| (.*) \|$", PAGE, re.MULTILINE)
    assert rows
    for labels, in_qgis_3, in_qgis_4 in rows:
        for label in re.findall(r"\*(.*?)\*", labels):
            (found,) = (
                each for each in algorithm.parameterDefinitions() if each.description() == label
            )
            assert (get_section(found) or "Advanced Parameters") == in_qgis_3, label
            assert bool(found.flags() & found.Flag.FlagAdvanced) == ("Advanced" in in_qgis_4), label


def test_two_of_the_best_places_are_protected(project):
    best = run("locate", **SAMPLE, NEW_COUNT=4, NETWORK=city("streets"), STRATEGY=1)
    zones = [zone.geometry() for zone in QgsVectorLayer(city("protected")).getFeatures()]
    centers = best.shapes("OUTPUT_NEW_CENTERS")
    assert sum(any(zone.contains(center) for zone in zones) for center in centers) == 2


@pytest.mark.parametrize("table", ["homes", "districts"])
def test_the_city_has_the_people_that_the_page_says(plugin, table):
    people = sum(row["people"] for row in QgsVectorLayer(city(table)).getFeatures())
    assert f"has {people:,} people" in PAGE
