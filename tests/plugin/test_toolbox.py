"""What the Toolbox lists and finds, asked of its own filter model."""

import pytest
from qgis.core import QgsApplication
from qgis.gui import QgsProcessingToolboxProxyModel
from qgis.PyQt.QtCore import QModelIndex

from fckmeans.tests.helpers import EVERY_ALGORITHM, PLANNING

WITH_AIMS = {"locate", "howmany", "reorganize", "evaluate", "gains"}
CLUSTER = {"fckmeans", "fckmeans2", "kmeans", "compare"}
FINDS = {
    "location-allocation": {"locate", "howmany"},
    "location allocation": {"locate", "howmany"},
    "coverage": {"locate", "howmany", "evaluate"},
    "drive time": {"locate", "evaluate", "matrix"},
    "close": {"reorganize"},
    "OD matrix": {"matrix"},
    "p-median": {"locate"},
    **dict.fromkeys(["Maximize Attendance", "visits", "library", "park"], WITH_AIMS),
    **dict.fromkeys(["fire station", "backup"], WITH_AIMS),
    **{search: {"compete"} for search in ("Huff", "market share", "competitor", "cannibalization")},
    "depot": {*PLANNING, *CLUSTER},
}


def listed(search=""):
    """The plugin's algorithms that a search leaves, each with the title of its group."""
    model = QgsProcessingToolboxProxyModel()
    model.setFilterString(search)
    return dict(below(model, QModelIndex()))


def below(model, parent):
    for row in range(model.rowCount(parent)):
        index = model.index(row, 0, parent)
        algorithm = model.toolboxModel().algorithmForIndex(model.mapToSource(index))
        if algorithm and algorithm.id().startswith("fckmeans:"):
            yield algorithm.name(), parent.data()
        yield from below(model, index)


def test_there_are_two_groups(plugin):
    assert listed() == dict.fromkeys(PLANNING, "Plan facilities") | dict.fromkeys(
        CLUSTER, "Cluster"
    )


@pytest.mark.parametrize("search", FINDS)
def test_a_search_finds_its_algorithms_and_no_others(plugin, search):
    assert set(listed(search)) == FINDS[search]


def test_english_terms_work_in_turkish_too(turkish):
    assert {search: set(listed(search)) for search in FINDS} == FINDS
    assert set(listed("kapat")) == {"reorganize"}


@pytest.mark.parametrize("name", EVERY_ALGORITHM)
def test_everything_has_help(name, plugin):
    algorithm = QgsApplication.processingRegistry().algorithmById(f"fckmeans:{name}")
    assert "straight lines" in algorithm.shortHelpString()
    assert {"depot", "facility location"} <= set(algorithm.tags())
    assert not algorithm.icon().pixmap(16).isNull()
    assert not algorithm.flags() & algorithm.Flag.FlagNoThreading
    assert all(definition.help() for definition in algorithm.parameterDefinitions())
