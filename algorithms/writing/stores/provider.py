"""Databases such as SQL Server and Oracle, which are reached only through their QGIS provider."""

from __future__ import annotations

from qgis.core import QgsVectorLayer, QgsVectorLayerExporter, QgsVectorLayerUtils
from qgis.PyQt import sip

from ..destinations import Destination
from ..layouts import Batches, Layout, gathered
from .base import Store, add


class ProviderStore(Store):
    """One table. Its rows wait in memory until all else has succeeded."""

    reversible = False

    def stage(self, destination: Destination, layout: Layout, batches: Batches) -> None:
        self._destination, self._layout = destination, layout
        self._rows = [feature for batch in gathered(batches) for feature in batch]

    def commit(self) -> None:
        destination = self._destination
        if destination.append is None:
            export(destination, self._layout, [self._rows])
            return
        layer = QgsVectorLayer(destination.address, "", destination.provider)
        for feature in self._rows:
            feature.setFields(self._layout.fields, False)
        rows = QgsVectorLayerUtils.makeFeaturesCompatible(self._rows, layer)
        if not layer.dataProvider().addFeatures(rows)[0]:
            raise OSError(layer.dataProvider().lastError())

    def close(self) -> None:
        self._rows = []


def export(destination: Destination, layout: Layout, batches: Batches) -> int:
    """Create or replace a table, and return the number of rows."""
    table = layout.fields, layout.shape, layout.crs
    exporter = QgsVectorLayerExporter(
        destination.address, destination.provider, *table, True, destination.options
    )
    try:
        if exporter.errorMessage():
            raise OSError(exporter.errorMessage())
        written = sum(add(exporter, batch) for batch in batches)
        if not exporter.flushBuffer():
            raise OSError(exporter.lastError())
    finally:
        sip.delete(exporter)
    return written
