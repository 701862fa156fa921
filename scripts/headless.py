"""Starts QGIS for a script."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from qgis.core import QgsApplication

from fckmeans.plugin import Plugin


@contextmanager
def qgis() -> Iterator[None]:
    """Run QGIS with Processing and the plugin, until the block ends."""
    application = QgsApplication([], True)
    application.initQgis()
    from processing.core.Processing import Processing  # Importing it reads the settings.

    Processing.initialize()
    plugin = Plugin()
    plugin.initProcessing()
    try:
        yield
    finally:
        plugin.unload()
        application.exitQgis()
