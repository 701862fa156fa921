"""Saves temporary layers. Nothing can find one until the commit adds it to the context."""

from __future__ import annotations

from qgis.core import (
    QgsFeature,
    QgsFeatureSink,
    QgsMemoryProviderUtils,
    QgsProcessingContext,
    QgsVectorDataProvider,
    QgsVectorLayer,
    QgsWkbTypes,
)

from ..destinations import Destination
from ..layouts import Batches, LayerSchema
from .base import Store


class MemoryStore(Store):
    """Saves one temporary layer."""

    def __init__(self, context: QgsProcessingContext) -> None:
        self._context = context
        self._layer: QgsVectorLayer = None
        self._id = ""

    def stage(self, destination: Destination, layout: LayerSchema, batches: Batches) -> None:
        shape = layout.shape
        if QgsWkbTypes.flatType(shape) == QgsWkbTypes.Type.Unknown:
            # A layer needs a geometry type to be drawn, so it takes that of its first shape.
            batches = [list(map(QgsFeature, batch)) for batch in batches]
            located = (each for batch in batches for each in batch if each.hasGeometry())
            shape = next(located).geometry().wkbType()
        self._layer = QgsMemoryProviderUtils.createMemoryLayer(
            destination.address or "output", layout.fields, shape, layout.crs
        )
        self._layer.setCrs(layout.crs)  # QGIS drops the CRS of a layer of geometry collections.
        self._id, provider = self._layer.id(), self._layer.dataProvider()
        for batch in batches:
            if not provider.addFeatures(batch, QgsFeatureSink.Flag.RollBackOnErrors)[0]:
                _add_mixed(provider, batch)

    def commit(self) -> None:
        self._context.temporaryLayerStore().addMapLayer(self._layer)

    def undo(self) -> None:
        self._context.temporaryLayerStore().removeMapLayer(self._id)

    def close(self) -> None:
        self._layer = None

    def get_address(self, destination: Destination) -> str:
        return self._id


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
