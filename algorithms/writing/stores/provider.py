"""Saves tables on servers such as SQL Server and Oracle, through their QGIS provider."""

from __future__ import annotations

from qgis.core import QgsFeature, QgsVectorLayer, QgsVectorLayerExporter, QgsVectorLayerUtils
from qgis.PyQt import sip

from ..destinations import Destination
from ..layouts import Batches, LayerSchema
from .base import Store, add


class ProviderStore(Store):
    """Saves one table. Its features wait in memory until all other outputs are ready."""

    reversible = False

    def stage(self, destination: Destination, layout: LayerSchema, batches: Batches) -> None:
        self._destination, self._layout = destination, layout
        self._features = [QgsFeature(feature) for batch in batches for feature in batch]

    def commit(self) -> None:
        destination = self._destination
        if destination.append is None:
            export(destination, self._layout, [self._features])
            return
        layer = QgsVectorLayer(destination.address, "", destination.provider)
        for feature in self._features:
            feature.setFields(self._layout.fields, False)
        features = QgsVectorLayerUtils.makeFeaturesCompatible(self._features, layer)
        if not layer.dataProvider().addFeatures(features)[0]:
            raise OSError(layer.dataProvider().lastError())

    def close(self) -> None:
        self._features = []


def export(destination: Destination, layout: LayerSchema, batches: Batches) -> int:
    """Create or replace a table, and return the number of features."""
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
