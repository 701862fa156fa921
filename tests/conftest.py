"""Loads the repository's root as the package `fckmeans`, whatever its folder is called."""

import atexit
import importlib.util
import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]

spec = importlib.util.spec_from_file_location(
    "fckmeans", ROOT / "__init__.py", submodule_search_locations=[str(ROOT)]
)
sys.modules["fckmeans"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["fckmeans"])


def pytest_sessionfinish(exitstatus):
    """Leave with pytest's status before Python frees the tests' layers.

    QGIS has shut down by then, and freeing them afterwards crashes. The qgis_process tests show
    that the plugin itself exits cleanly.
    """

    @atexit.register
    def leave():
        sys.stdout.flush()
        os._exit(exitstatus)


@pytest.fixture(scope="session")
def plugin(qgis_processing):
    loaded = sys.modules["fckmeans"].classFactory(None)
    loaded.initGui()
    yield loaded
    loaded.unload()


@pytest.fixture
def project(plugin):
    from qgis.core import QgsProject

    yield QgsProject.instance()
    QgsProject.instance().clear()
