"""Saves temporary layers, and tables on servers such as Oracle, through their QGIS provider."""

from __future__ import annotations

from qgis.core import (
    QgsFeature,
    QgsFeatureSink,
    QgsMemoryProviderUtils,
    QgsProcessingContext,
    QgsVectorDataProvider,
    QgsVectorLayer,
    QgsVectorLayerExporter,
    QgsVectorLayerUtils,
    QgsWkbTypes,
)
from qgis.PyQt import sip

from ..destinations import Destination
from ..schema import Batches, LayerSchema
from .base import Saver, add_features


class MemorySaver(Saver):
    """Saves one temporary layer. Nothing finds it until the commit adds it to the context."""

    def __init__(self, context: QgsProcessingContext) -> None:
        self._context = context
        self._layer: QgsVectorLayer = None

    def stage(self, destination: Destination, schema: LayerSchema, batches: Batches) -> None:
        shape = schema.shape
        if QgsWkbTypes.flatType(shape) == QgsWkbTypes.Type.Unknown:
            # A layer needs a geometry type to be drawn, so it takes that of its first shape.
            batches = [list(map(QgsFeature, batch)) for batch in batches]
            located = (each for batch in batches for each in batch if each.hasGeometry())
            shape = next(located).geometry().wkbType()
        self._layer = QgsMemoryProviderUtils.createMemoryLayer(
            destination.address or "output", schema.fields, shape, schema.crs
        )
        self._layer.setCrs(schema.crs)  # QGIS drops the CRS of a layer of geometry collections.
        provider = self._layer.dataProvider()
        for batch in batches:
            if not provider.addFeatures(batch, QgsFeatureSink.Flag.RollBackOnErrors)[0]:
                _add_mixed(provider, batch)

    def commit(self) -> None:
        self._context.temporaryLayerStore().addMapLayer(self._layer)

    def undo(self) -> None:
        self._context.temporaryLayerStore().removeMapLayer(self._layer.id())

    def close(self) -> None:
        self._layer = None

    def get_address(self, destination: Destination) -> str:
        return self._layer.id()


def _add_mixed(provider: QgsVectorDataProvider, batch: list[QgsFeature]) -> None:
    """Add shapes of any type. The provider checks a new feature's type, but not a changed one's."""
    shapes = [feature.geometry() for feature in batch]
    for feature in batch:
        feature.clearGeometry()
    done, added = provider.addFeatures(batch)
    if not done:
        raise OSError(provider.lastError())
    provider.changeGeometryValues({each.id(): shape for each, shape in zip(added, shapes)})
    provider.clearErrors()


class ProviderSaver(Saver):
    """Saves one table on a server. Its features wait in memory until all outputs are ready."""

    reversible = False

    def stage(self, destination: Destination, schema: LayerSchema, batches: Batches) -> None:
        self._destination, self._schema = destination, schema
        self._features = [QgsFeature(feature) for batch in batches for feature in batch]

    def commit(self) -> None:
        if self._destination.append is None:
            export(self._destination, self._schema, [self._features])
            return
        layer = QgsVectorLayer(self._destination.address, "", self._destination.provider)
        for feature in self._features:
            feature.setFields(self._schema.fields, False)
        features = QgsVectorLayerUtils.makeFeaturesCompatible(self._features, layer)
        if not layer.dataProvider().addFeatures(features)[0]:
            raise OSError(layer.dataProvider().lastError())


def export(destination: Destination, schema: LayerSchema, batches: Batches) -> int:
    """Create or replace a table, and return the number of features."""
    table = schema.fields, schema.shape, schema.crs
    exporter = QgsVectorLayerExporter(
        destination.address, destination.provider, *table, True, destination.options
    )
    try:
        if exporter.errorMessage():
            raise OSError(exporter.errorMessage())
        written = sum(add_features(exporter, batch) for batch in batches)
        if not exporter.flushBuffer():
            raise OSError(exporter.lastError())
    finally:
        sip.delete(exporter)
    return written
