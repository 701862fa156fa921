"""Loads the layer that a path names, or says why that fails. QGIS would only say “not found”."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    QgsFeatureRequest,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingParameterFeatureSource,
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsRasterLayer,
    QgsVectorLayer,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QFileInfo

from ....i18n import tr
from ...framework.refusal import build_refusal
from ...messages.wording import quoted
from ...parameters.arguments import Arguments
from ..travel.osm import CLASS_KEYS
from . import text_files
from .coordinates import explain_missing_column
from .headers import has_coordinate_columns
from .text_files import DELIMITED, FIRST_ROWS
from .values import is_amount

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")


def load_layer(text: str, context: QgsProcessingContext) -> QgsVectorLayer | None:
    """Load the layer that a path, a URI, a layer's id or a layer's name refers to.

    GDAL does not open a text file that has no separator in its first line, such as one with a
    title. QGIS's own provider does, so that the header can be looked for further down.
    """
    hint = QgsProcessingUtils.LayerHint.Vector
    layer = QgsProcessingUtils.mapLayerFromString(text, context, True, hint)
    if layer is None and text.lower().endswith(TEXT_SUFFIXES) and QFileInfo(text).isFile():
        uri = f"{DELIMITED}://{text_files.build_table_uri(text)}"
        return QgsProcessingUtils.mapLayerFromString(uri, context, True, hint)
    return layer


def load_text_files(arguments: Arguments) -> dict[str, Any]:
    """Replace each path of a text file by its layer, since Processing may not accept the path."""
    loaded = {
        name: layer
        for name, text in _list_inputs_given_as_text(arguments).items()
        if text.lower().endswith(TEXT_SUFFIXES)
        if (layer := load_layer(text, arguments.context)) is not None
    }
    return {**arguments.parameters, **loaded}


def choose_sublayer(
    first: QgsVectorLayer, parameter: str, context: QgsProcessingContext
) -> QgsVectorLayer:
    """Choose the layer of a file that suits a parameter. From a bare path, QGIS loads the first."""
    registry = QgsProviderRegistry.instance()
    parts = registry.decodeUri("ogr", first.source())
    named = parts.get("layerName") or isinstance(parts.get("layerId"), int) or parts.get("subset")
    if named or first.dataProvider().subLayerCount() < 2:
        return first
    suitable = {
        each.name(): layer
        for each in registry.providerMetadata("ogr").querySublayers(first.source())
        if (layer := load_layer(each.uri(), context)) is not None and layer.featureCount()
        if _suits(layer, parameter)
    }
    names = [name for name in suitable if _is_preferred(suitable[name], parameter)] or [*suitable]
    if len(names) > 1:
        raise build_refusal(
            "“{file}” holds several layers: {layers}. Name one, as in {example}, or join them "
            "with “Merge vector layers”.",
            file=Path(parts["path"]).name,
            layers=quoted(names),
            example=f"{Path(parts['path']).name}|layername={names[0]}",
        )
    return suitable[names[0]] if names else first


def explain_unreadable_input(arguments: Arguments) -> str:
    """Explain the first input whose file exists and does not load, or return an empty text."""
    if _is_raster(arguments, "INPUT"):
        return tr(
            "{layer} takes a vector layer, but a raster is given. Give it as {raster} instead.",
            layer=arguments.describe("INPUT"),
            raster=arguments.describe("INPUT_RASTER"),
        )
    for text in _list_inputs_given_as_text(arguments).values():
        if load_layer(text, arguments.context) is None:
            uri = text.removeprefix(f"{DELIMITED}://")
            if message := explain_unreadable("ogr" if uri == text else DELIMITED, uri):
                return message
    return ""


def explain_unreadable(provider: str, uri: str) -> str:
    """Say why a file does not load. Return an empty text if there is no such file."""
    parts = QgsProviderRegistry.instance().decodeUri(provider, uri)
    file = Path(parts.get("path") or "")
    if not file.is_file():
        return ""
    if provider == DELIMITED:
        try:
            text_files.describe_uri(uri).read_first_lines()
        except QgsProcessingException as wrong_encoding:
            return str(wrong_encoding)
        names = text_files.open_without_geometry(uri).fields().names()
        for column in map(text_files.parse_settings(uri).get, text_files.GEOMETRY_KEYS):
            if column and column not in names:
                return tr(
                    "QGIS cannot read “{file}”, because it finds no column “{column}”. {cause}",
                    file=file.name,
                    column=column,
                    cause=explain_missing_column(names),
                )
    if table := parts.get("layerName"):
        return tr("QGIS cannot read a layer “{layer}” from “{file}”.", layer=table, file=file.name)
    return tr(
        "QGIS cannot read “{file}”: it is empty, damaged or no vector format.", file=file.name
    )


def _is_raster(arguments: Arguments, parameter: str) -> bool:
    """Tell whether a parameter names a raster, and not a file that also has vector layers."""
    value, context = arguments.value(parameter), arguments.context
    if isinstance(value, str) and load_layer(value, context) is None:
        hint = QgsProcessingUtils.LayerHint.Raster
        value = QgsProcessingUtils.mapLayerFromString(value, context, True, hint)
    return isinstance(value, QgsRasterLayer)


def _list_inputs_given_as_text(arguments: Arguments) -> dict[str, str]:
    return {
        definition.name(): value
        for definition in arguments.algorithm.parameterDefinitions()
        if isinstance(definition, QgsProcessingParameterFeatureSource)
        if isinstance(value := arguments.value(definition.name()), str)
    }


def _suits(layer: QgsVectorLayer, parameter: str) -> bool:
    if parameter == "NETWORK":
        return layer.geometryType() == QgsWkbTypes.GeometryType.LineGeometry
    if parameter == "BARRIERS":
        return layer.isSpatial() and layer.geometryType() != QgsWkbTypes.GeometryType.PointGeometry
    if parameter in ("ALLOWED_AREA", "EXCLUDED_AREA", "ZONES"):
        return layer.geometryType() == QgsWkbTypes.GeometryType.PolygonGeometry
    has_positions = layer.wkbType() != QgsWkbTypes.Type.NoGeometry or has_coordinate_columns(layer)
    return not has_positions if parameter == "MATRIX" else has_positions


def _is_preferred(layer: QgsVectorLayer, parameter: str) -> bool:
    """Tell whether a layer goes before the file's other suitable ones."""
    if parameter == "NETWORK":  # A .pbf file also has lines that are bus routes and borders.
        return any(layer.fields().lookupField(key) >= 0 for key in CLASS_KEYS)
    if parameter == "MATRIX":  # A workbook may also have a sheet of notes.
        features = layer.getFeatures(QgsFeatureRequest().setLimit(FIRST_ROWS))
        values = (value for feature in features for value in feature.attributes())
        return layer.fields().count() > 1 and any(map(is_amount, values))
    return False
