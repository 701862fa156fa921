"""How sections reach the dialog in QGIS 3, and in the layout of QGIS 4.

test_desktop.py looks at every algorithm's dialog in the real desktop.
"""

import pytest
from qgis.core import QgsApplication, QgsProcessingParameterBoolean, QgsRasterLayer
from qgis.PyQt import sip
from qgis.PyQt.QtWidgets import QGroupBox

from fckmeans.algorithms.framework.base import Algorithm
from fckmeans.algorithms.locate import Locate
from fckmeans.algorithms.parameters.kinds import get_section, section
from fckmeans.tests.helpers import FOUR_HOMES, layer, refusal_of
from fckmeans.tests.rasters import geotiff


class WithCheckBox(Locate):
    """Has one more parameter in the section of the roads, of a kind that has no label."""

    def interface(self):
        items = super().interface()
        (roads,) = (each for each in items if each.name() == "NETWORK")
        tolls = QgsProcessingParameterBoolean("TOLLS", "Use toll roads", defaultValue=True)
        return [*items, *section(get_section(roads), [tolls])]


@pytest.fixture
def qgis_4_layout(plugin, monkeypatch):
    monkeypatch.setattr(Algorithm, "folds_sections", False)


@pytest.fixture
def homes(project, qgis_iface, monkeypatch):
    """The active layer, on a desktop that can open dialogs."""
    for module in ("AlgorithmDialog", "ParametersPanel"):  # pytest-qgis's desktop has no browser.
        monkeypatch.setattr(f"processing.gui.{module}.iface", None)
    active = project.addMapLayer(layer(FOUR_HOMES, people=[1, 2, 3, 4]))
    monkeypatch.setattr("qgis.utils.iface", qgis_iface)
    qgis_iface.setActiveLayer(active)
    return active


def given_in(dialog):
    return {name for name, value in dialog.createProcessingParameters().items() if value}


def advanced_ids(algorithm):
    definitions = algorithm.parameterDefinitions()
    return [each.name() for each in definitions if each.flags() & each.Flag.FlagAdvanced]


def test_a_new_parameter_in_a_section_is_advanced_in_qgis_4(qgis_4_layout):
    algorithm = WithCheckBox().create()
    assert algorithm.createCustomParametersWidget() is None
    assert "TOLLS" in advanced_ids(algorithm)
    assert not {"NETWORK", "TRAVEL_MODE", "STRATEGY"} & set(advanced_ids(algorithm))


def test_sites_and_capacity_come_before_the_details_of_roads_in_qgis_4(qgis_4_layout):
    ids = advanced_ids(QgsApplication.processingRegistry().createAlgorithmById("fckmeans:locate"))
    order = ["CANDIDATES", "EXCLUDED_AREA", "CAPACITY", "SHORTFALL", "TOLERANCE", "MATRIX", "SEED"]
    assert [each for each in ids if each in order] == order


def test_a_check_box_is_folded_with_its_section_in_qgis_3(homes, capfd):
    algorithm = WithCheckBox().create()
    algorithm.setProvider(QgsApplication.processingRegistry().providerById("fckmeans"))
    dialog = algorithm.createCustomParametersWidget()
    check_box = dialog.mainWidget().wrappers["TOLLS"].wrappedWidget()
    box = check_box.parentWidget()
    assert isinstance(box, QGroupBox)
    assert (box.title(), box.isCollapsed()) == ("Travel by road", True)
    assert "null widget" not in capfd.readouterr().err
    check_box.setChecked(False)
    assert not box.isCollapsed()
    sip.delete(dialog)


def test_with_a_raster_the_dialog_asks_for_a_raster_and_no_points(homes, project, tmp_path):
    people = project.addMapLayer(QgsRasterLayer(geotiff(tmp_path / "people.tif", [[1, 2]]), "a"))
    algorithm = QgsApplication.processingRegistry().createAlgorithmById("fckmeans:locate")
    dialog = algorithm.createCustomParametersWidget()
    dialog.setParameters({"WEIGHT_FIELD": "people"})
    assert {"INPUT", "WEIGHT_FIELD", "OUTPUT"} <= given_in(dialog)

    dialog.setParameters({"INPUT_RASTER": people.id()})
    assert {"INPUT_RASTER", "OUTPUT_RASTER", "OUTPUT_NEW_CENTERS"} <= given_in(dialog)
    assert not {"OUTPUT", "INPUT", "WEIGHT_FIELD"} & given_in(dialog)

    dialog.setParameters({"INPUT": homes.id()})
    assert given_in(dialog) & {"INPUT", "INPUT_RASTER"} == {"INPUT"}
    sip.delete(dialog)


def test_the_active_layer_is_no_default_outside_the_dialog(homes):
    algorithm = QgsApplication.processingRegistry().createAlgorithmById("fckmeans:locate")
    dialog = algorithm.createCustomParametersWidget()
    assert "There is no demand" in refusal_of(algorithm)
    sip.delete(dialog)
