"""Taking an input from its layer, on the thread that owns the layer."""

from __future__ import annotations

from pathlib import Path

from qgis.core import (
    QgsFeatureRequest,
    QgsMapLayer,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsVectorLayer,
    QgsVectorLayerFeatureSource,
    QgsVectorLayerSelectedFeatureSource,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QUrl, QUrlQuery

from ...i18n import tr
from ..parameters.arguments import Arguments
from ..questions import LayerInput
from ..wording import amount
from .sources import Source


def open_source(arguments: Arguments, wanted: LayerInput) -> Source:
    """The input that a parameter names. It must have geometry."""
    algorithm, name = arguments.algorithm, wanted.parameter
    features = algorithm.parameterAsSource(arguments.parameters, name, arguments.context)
    layer = layer_of(arguments, name)
    if features is None or layer is None:
        raise QgsProcessingException(algorithm.invalidSourceError(arguments.parameters, name))
    choice, request = arguments.parameters[name], QgsFeatureRequest()
    if expression := getattr(choice, "filterExpression", ""):
        request.setFilterExpression(expression)
        request.setExpressionContext(layer.createExpressionContext())
    selected = getattr(choice, "selectedFeaturesOnly", False)
    limit = getattr(choice, "featureLimit", -1)
    keys = layer.primaryKeyAttributes()
    source = Source(
        name=title_of(layer),
        features=(QgsVectorLayerSelectedFeatureSource if selected else QgsVectorLayerFeatureSource)(
            layer
        ),
        request=request,
        limit=limit if limit >= 0 else None,
        count=features.featureCount(),
        most=wanted.most,
        fields=layer.fields(),
        keys=keys,
        stored_keys=keys if layer.providerType() == "ogr" and not layer.isModified() else [],
        shape=layer.wkbType(),
        crs=layer.crs(),
        transforms=arguments.context.transformContext(),
    )
    if not layer.isValid():
        raise QgsProcessingException(
            tr(
                "QGIS cannot read layer “{layer}”. Check its data source; in a text file, check "
                "the coordinate fields and any lines above the header.",
                layer=source.name,
            )
        )
    if source.shape == QgsWkbTypes.Type.NoGeometry:
        raise QgsProcessingException(
            tr(
                "“{layer}” is a table without geometry. Load it as points with Layer > Add Layer > "
                "Add Delimited Text Layer, or run “Create points layer from table”. With "
                "qgis_process, give it as "
                "delimitedtext://file:///path/to/file.csv?xField=lon&yField=lat&crs=EPSG:4326",
                layer=source.name,
            )
        )
    source.check_size(source.count)
    if hidden := _hidden_rows(layer):
        raise QgsProcessingException(
            tr(
                "QGIS leaves out rows of “{layer}” because it cannot read their coordinates. Rows "
                "left out: {count}. Correct or delete them, or load the file with the right "
                "delimiter and decimal separator. To go on without them, export the layer first.",
                layer=source.name,
                count=amount(hidden),
            )
        )
    return source


def layer_of(arguments: Arguments, name: str) -> QgsVectorLayer | None:
    """The layer behind an input parameter."""
    value = arguments.value(name)
    if isinstance(value, QgsProcessingFeatureSourceDefinition):
        value = value.source.value(arguments.context.expressionContext())[0]
    if value is not None and not isinstance(value, QgsMapLayer):
        hint = QgsProcessingUtils.LayerHint.Vector
        value = QgsProcessingUtils.mapLayerFromString(str(value), arguments.context, True, hint)
    return value


def title_of(layer: QgsVectorLayer) -> str:
    """The layer's name. One opened from a URI has none, or only its file's, so its table helps."""
    parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
    file, table = Path(parts.get("path") or ""), parts.get("layerName") or parts.get("table")
    if table and layer.name() in ("", file.stem):
        return str(table)
    return str(layer.name() or file.name)


def _hidden_rows(layer: QgsVectorLayer) -> int:
    """Rows of a text file that QGIS drops, unseen, because it cannot read their coordinates."""
    if layer.providerType() != "delimitedtext" or layer.subsetString():
        return 0
    url = QUrl.fromEncoded(layer.source().encode())
    query = QUrlQuery(url)
    for key in ("xField", "yField", "wktField", "geomType"):
        query.removeAllQueryItems(key)
    query.addQueryItem("geomType", "none")
    url.setQuery(query)
    table = QgsVectorLayer(url.toEncoded().data().decode(), "", "delimitedtext")
    return max(int(table.featureCount() - layer.featureCount()), 0)
