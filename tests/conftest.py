"""Loads the repository's root as the package `fckmeans`, whatever its folder is called."""

import gc
import importlib.util
import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]

# GDAL sets 100 MB aside for each open OpenStreetMap file. QGIS closes idle files from its event
# loop, which the tests do not run, so their many small files would add up to gigabytes.
os.environ["OSM_MAX_TMPFILE_SIZE"] = "4"

spec = importlib.util.spec_from_file_location(
    "fckmeans", ROOT / "__init__.py", submodule_search_locations=[str(ROOT)]
)
sys.modules["fckmeans"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["fckmeans"])


@pytest.fixture(scope="session")
def plugin(qgis_processing):
    loaded = sys.modules["fckmeans"].classFactory(None)
    loaded.initGui()
    yield loaded
    loaded.unload()
    free_layers()


def free_layers():
    """Free what holds layers while QGIS is still up: afterwards that crashes.

    PyQGIS never frees an exception from an algorithm, and so keeps the variables of every test
    that met a refusal.
    """
    from qgis.core import QgsMapLayer, QgsProcessingContext
    from qgis.PyQt import sip

    for each in gc.get_objects():
        holds_data = issubclass(type(each), (QgsMapLayer, QgsProcessingContext))
        if holds_data and not sip.isdeleted(each) and sip.ispyowned(each):
            sip.delete(each)


@pytest.fixture
def project(plugin):
    from qgis.core import QgsProject

    yield QgsProject.instance()
    QgsProject.instance().clear()
