"""Taking an input from its layer, on the thread that owns the layer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsFeature,
    QgsFeatureRequest,
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsVectorLayer,
    QgsVectorLayerFeatureSource,
    QgsVectorLayerSelectedFeatureSource,
    QgsWkbTypes,
)

from ....i18n import tr
from ...parameters.arguments import Arguments
from ...questions import LayerInput, MatrixInput, RoadsInput
from ...wording import amount, quoted
from ..frame import wgs84
from ..travel.osm import CLASS_KEYS
from .sources import Choice, Source
from .tables import has_coordinates, has_decimal_commas, table_of
from .unreadable import DELIMITED, as_table, unreadable_input, why_unreadable


def open_source(arguments: Arguments, wanted: LayerInput) -> Source:
    """The input that a parameter names. Places need geometry, or columns of coordinates."""
    layer = _readable_layer(arguments, wanted.parameter)
    choice, keys = choice_of(arguments, wanted.parameter), layer.primaryKeyAttributes()
    snapshot = (
        QgsVectorLayerSelectedFeatureSource if choice.selected else QgsVectorLayerFeatureSource
    )
    source = Source(
        name=title_of(layer),
        features=snapshot(layer),
        choice=choice,
        narrowed=choice != Choice() or bool(layer.subsetString()),
        count=_count(layer, choice),
        most=wanted.most,
        fields=layer.fields(),
        keys=keys,
        stored_keys=keys if layer.providerType() == "ogr" and not layer.isModified() else [],
        shape=layer.wkbType(),
        # QGIS gives no CRS to a layer of geometry collections, though its file has one.
        crs=layer.crs() if layer.isSpatial() else layer.dataProvider().crs(),
        transforms=arguments.context.transformContext(),
    )
    source.check_size(source.count)
    _refuse_hidden_rows(layer)
    if layer.providerType() == "virtual":
        source = replace(source, features=Copy(source.features.getFeatures(choice.request())))
    of_places = not isinstance(wanted, (MatrixInput, RoadsInput))
    if of_places and source.shape == QgsWkbTypes.Type.NoGeometry:
        table, point = table_of(layer, source.name), QgsWkbTypes.Type.Point
        source = replace(source, table=table, fields=table.fields, shape=point, crs=wgs84())
        return replace(source, decimal_comma=table.decimal_comma)
    if isinstance(wanted, MatrixInput):
        return replace(source, decimal_comma=has_decimal_commas(layer, wanted.cost_field))
    return source


class Copy:
    """A virtual layer's features. Its snapshot would still need it, and the layers it queries."""

    def __init__(self, features: Iterator[QgsFeature]) -> None:
        self._features = list(features)

    def getFeatures(self, request: QgsFeatureRequest) -> Iterator[QgsFeature]:
        """All of them, free to be changed."""
        return (QgsFeature(feature) for feature in self._features)


def choice_of(arguments: Arguments, name: str) -> Choice:
    """The options that are set on an input."""
    given: Any = arguments.parameters.get(name)
    if not isinstance(given, QgsProcessingFeatureSourceDefinition):
        return Choice()
    own_check = given.flags & given.Flag.FlagOverrideDefaultGeometryCheck
    return Choice(
        given.selectedFeaturesOnly,
        getattr(given, "filterExpression", ""),  # since QGIS 3.32
        given.featureLimit if given.featureLimit >= 0 else None,
        given.geometryCheck if own_check else Choice.invalid,
    )


def layer_of(arguments: Arguments, name: str) -> QgsVectorLayer | None:
    """The layer behind an input parameter."""
    value, context = arguments.value(name), arguments.context
    if isinstance(value, QgsProcessingFeatureSourceDefinition):
        value = value.source.value(context.expressionContext())[0]
    if value is None or isinstance(value, QgsMapLayer):
        return value if isinstance(value, QgsVectorLayer) else None
    layer = _load(str(value), context)
    if layer is None or value in (layer.id(), layer.name()) or layer.providerType() != "ogr":
        return layer
    return _only_fitting(layer, name, context)


def title_of(layer: QgsVectorLayer) -> str:
    """The layer's name. One opened from a URI has none, or only its file's, so its table helps."""
    parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
    file, table = Path(parts.get("path") or ""), parts.get("layerName") or parts.get("table")
    if table and layer.name() in ("", file.stem):
        return str(table)
    return str(layer.name() or file.name)


def _load(text: str, context: QgsProcessingContext) -> QgsVectorLayer | None:
    hint = QgsProcessingUtils.LayerHint.Vector
    return QgsProcessingUtils.mapLayerFromString(text, context, True, hint)


def _only_fitting(
    first: QgsVectorLayer, name: str, context: QgsProcessingContext
) -> QgsVectorLayer:
    """The one layer of a file that suits an input. Given a bare path, QGIS takes the first."""
    registry = QgsProviderRegistry.instance()
    parts = registry.decodeUri("ogr", first.source())
    named = parts.get("layerName") or isinstance(parts.get("layerId"), int) or parts.get("subset")
    if named or first.dataProvider().subLayerCount() < 2:
        return first
    fitting = {
        each.name(): layer
        for each in registry.providerMetadata("ogr").querySublayers(first.source())
        if (layer := _load(each.uri(), context)) is not None and layer.featureCount()
        if _suits(layer, name)
    }
    if name == "NETWORK":  # a .pbf also has lines that are bus routes and borders
        fitting = {key: layer for key, layer in fitting.items() if _is_osm(layer)} or fitting
    if len(fitting) > 1:
        raise QgsProcessingException(
            tr(
                "“{file}” holds several layers: {layers}. Name one, as in {example}, or join them "
                "with “Merge vector layers”.",
                file=Path(parts["path"]).name,
                layers=quoted(list(fitting)),
                example=f"{Path(parts['path']).name}|layername={next(iter(fitting))}",
            )
        )
    return next(iter(fitting.values()), first)


def _suits(layer: QgsVectorLayer, name: str) -> bool:
    if name == "NETWORK":
        return layer.geometryType() == QgsWkbTypes.GeometryType.LineGeometry
    if name in ("ALLOWED_AREA", "EXCLUDED_AREA"):
        return layer.geometryType() == QgsWkbTypes.GeometryType.PolygonGeometry
    placed = layer.wkbType() != QgsWkbTypes.Type.NoGeometry or has_coordinates(layer)
    return placed != (name == "MATRIX")


def _is_osm(layer: QgsVectorLayer) -> bool:
    return any(layer.fields().lookupField(key) >= 0 for key in CLASS_KEYS)


def _readable_layer(arguments: Arguments, name: str) -> QgsVectorLayer:
    layer = layer_of(arguments, name)
    if layer is None:
        raise QgsProcessingException(
            unreadable_input(arguments)
            or arguments.algorithm.invalidSourceError(arguments.parameters, name)
        )
    if not layer.isValid():
        raise QgsProcessingException(
            why_unreadable(layer.providerType(), layer.source())
            or tr("QGIS cannot read layer “{layer}”. Check its data source.", layer=title_of(layer))
        )
    return layer


def _count(layer: QgsVectorLayer, choice: Choice) -> int:
    if choice.expression:
        return -1
    count = int(layer.selectedFeatureCount() if choice.selected else layer.featureCount())
    return count if choice.limit is None else min(count, choice.limit)


def _refuse_hidden_rows(layer: QgsVectorLayer) -> None:
    """QGIS drops the rows of a text file whose coordinates it cannot read, unseen."""
    if layer.providerType() != DELIMITED or layer.subsetString():
        return
    if (hidden := as_table(layer.source()).featureCount() - layer.featureCount()) > 0:
        raise QgsProcessingException(
            tr(
                "QGIS leaves out rows of “{layer}” because it cannot read their coordinates. Rows "
                "left out: {count}. Correct or delete them, or load the file with the right "
                "delimiter and decimal separator. To go on without them, export the layer first.",
                layer=title_of(layer),
                count=amount(hidden),
            )
        )
