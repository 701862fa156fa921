"""Makes a `Source` of each input layer. This runs on the thread that owns the layer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsFeature,
    QgsFeatureRequest,
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProviderRegistry,
    QgsVectorLayer,
    QgsVectorLayerFeatureSource,
    QgsVectorLayerSelectedFeatureSource,
    QgsWkbTypes,
)

from ....i18n import tr
from ...framework.refusal import build_refusal
from ...messages.wording import amount
from ...parameters.arguments import Arguments
from ...parameters.inputs import DemandInput, LayerInput, MatrixInput, RoadsInput, SitesInput
from ..spatial import get_wgs84
from . import headers, loading, text_files
from .coordinates import require_coordinate_columns
from .sources import InputOptions, Source
from .text_files import DELIMITED, TextFile


def open_source(arguments: Arguments, wanted: LayerInput) -> Source:
    """Open the input that a parameter names. A table with coordinates becomes points."""
    layer = _require_layer(arguments, wanted.parameter)
    options = read_input_options(arguments, wanted.parameter)
    file = text_files.describe_text_file(layer)
    find_header = _choose_header_finder(layer, wanted, arguments)
    if find_header is not None and file is not None:
        layer, file = _reopen_at_header(layer, options, file, find_header)
    _refuse_dropped_rows(layer)
    source = replace(_take_snapshot(layer, options, wanted.most, arguments.context), text_file=file)
    if find_header is None:
        return source
    header = headers.read_header(layer, find_header)
    source = replace(source, fields=header.fields, preamble=header.preamble)
    if isinstance(wanted, MatrixInput):
        return source
    table = require_coordinate_columns(header.fields, source.name)
    pair = table.lon, table.lat
    degrees = (each[at] for each in header.first_features for at in pair)
    has_comma = any(isinstance(value, str) and "," in value for value in degrees)
    return replace(
        source, table=table, shape=QgsWkbTypes.Type.Point, crs=get_wgs84(), decimal_comma=has_comma
    )


def read_input_options(arguments: Arguments, parameter: str) -> InputOptions:
    """Read the options that the user has set on an input, such as “Selected features only”."""
    given: Any = arguments.parameters.get(parameter)
    if not isinstance(given, QgsProcessingFeatureSourceDefinition):
        return InputOptions()
    has_own_check = given.flags & given.Flag.FlagOverrideDefaultGeometryCheck
    return InputOptions(
        given.selectedFeaturesOnly,
        getattr(given, "filterExpression", ""),  # QGIS has this since 3.32.
        given.featureLimit if given.featureLimit >= 0 else None,
        given.geometryCheck if has_own_check else InputOptions.invalid,
    )


def find_layer(arguments: Arguments, parameter: str) -> QgsVectorLayer | None:
    """Find or load the layer that an input parameter names."""
    value, context = arguments.value(parameter), arguments.context
    if isinstance(value, QgsProcessingFeatureSourceDefinition):
        value = value.source.value(context.expressionContext())[0]
    if value is None or isinstance(value, QgsMapLayer):
        return value if isinstance(value, QgsVectorLayer) else None
    layer = loading.load_layer(str(value), context)
    if layer is None or value in (layer.id(), layer.name()) or layer.providerType() != "ogr":
        return layer
    return loading.choose_sublayer(layer, parameter, context)


def name_layer(layer: QgsVectorLayer) -> str:
    """Name a layer for messages. One that was opened from a URI is named for its table or file."""
    parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
    file, table = Path(parts.get("path") or ""), parts.get("layerName") or parts.get("table")
    if table and layer.name() in ("", file.stem):
        return str(table)
    return str(layer.name() or file.name)


def _require_layer(arguments: Arguments, parameter: str) -> QgsVectorLayer:
    if (layer := find_layer(arguments, parameter)) is None:
        raise QgsProcessingException(
            loading.explain_unreadable_input(arguments)
            or arguments.algorithm.invalidSourceError(arguments.parameters, parameter)
        )
    if not layer.isValid():
        raise QgsProcessingException(
            loading.explain_unreadable(layer.providerType(), layer.source())
            or tr(
                "QGIS cannot read layer “{layer}”. Check its data source.", layer=name_layer(layer)
            )
        )
    return layer


def _choose_header_finder(
    layer: QgsVectorLayer, wanted: LayerInput, arguments: Arguments
) -> headers.HeaderFinder | None:
    """Choose how to recognise the input's header. Return None if it is not read as a table."""
    if isinstance(wanted, MatrixInput):
        fields = (wanted.from_field, wanted.to_field, wanted.cost_field)
        return partial(headers.find_matrix_header, fields)
    if layer.wkbType() == QgsWkbTypes.Type.NoGeometry:
        return None if isinstance(wanted, RoadsInput) else headers.find_coordinate_header
    # GDAL makes geometry of a column named WKT. That has no CRS, so on the ground it is no use.
    has_bare_wkt = (
        layer.storageType() == "CSV"
        and not layer.crs().isValid()
        and arguments.measures_on_ground()
    )
    takes_points = isinstance(wanted, (DemandInput, SitesInput))
    is_table = has_bare_wkt and takes_points and headers.has_coordinate_columns(layer)
    return headers.find_coordinate_header if is_table else None


def _reopen_at_header(
    layer: QgsVectorLayer, options: InputOptions, as_loaded: TextFile, find: headers.HeaderFinder
) -> tuple[QgsVectorLayer, TextFile]:
    """Open a text file again if the layer splits it otherwise than its header does.

    GDAL takes the separator and the number of columns from the first line, which may be a title.
    """
    if not as_loaded.separator and layer.providerType() == DELIMITED:
        return layer, as_loaded  # The user has said how the lines are split.
    file, width = headers.find_header_in_file(as_loaded, find)
    loaded_width = layer.dataProvider().fields().count()
    if file.separator == as_loaded.separator and width <= loaded_width:
        return layer, file
    if _is_narrowed(layer, options) or layer.isModified() or layer.fields().count() > loaded_width:
        return layer, as_loaded  # A new layer would lose the user's filter, edits or joins.
    uri = text_files.build_table_uri(
        file.path,
        delimiter=file.separator.replace("\t", r"\t"),
        skipLines=str(file.header_line),
        encoding=file.encoding,
    )
    if (reopened := QgsVectorLayer(uri, name_layer(layer), DELIMITED)).isValid():
        return reopened, replace(file, stray_quotes=text_files.StrayQuotes.ROW_DROPPED)
    return layer, as_loaded


def _refuse_dropped_rows(layer: QgsVectorLayer) -> None:
    """Refuse a delimited text layer that silently lacks rows whose coordinates are unreadable."""
    uri = layer.source()
    if layer.providerType() != DELIMITED or layer.subsetString() or "geomType=none" in uri:
        return
    if (dropped := text_files.open_without_geometry(uri).featureCount() - layer.featureCount()) > 0:
        raise build_refusal(
            "QGIS leaves out rows of “{layer}” because it cannot read their coordinates. Rows "
            "left out: {count}. Correct or delete them, or load the file with the right delimiter "
            "and decimal separator. To go on without them, export the layer first.",
            layer=name_layer(layer),
            count=amount(dropped),
        )


def _is_narrowed(layer: QgsVectorLayer, options: InputOptions) -> bool:
    return options != InputOptions() or bool(layer.subsetString())


def _take_snapshot(
    layer: QgsVectorLayer, options: InputOptions, most: int, context: QgsProcessingContext
) -> Source:
    keys = layer.primaryKeyAttributes()
    snapshot = (
        QgsVectorLayerSelectedFeatureSource if options.selected else QgsVectorLayerFeatureSource
    )
    source = Source(
        name=name_layer(layer),
        features=snapshot(layer),
        options=options,
        narrowed=_is_narrowed(layer, options),
        count=_count_features(layer, options),
        most=most,
        fields=layer.fields(),
        layer_fields=layer.fields(),
        keys=keys,
        stored_keys=keys if layer.providerType() == "ogr" and not layer.isModified() else [],
        shape=layer.wkbType(),
        # QGIS gives no CRS to a layer of geometry collections, though its file has one.
        crs=layer.crs() if layer.isSpatial() else layer.dataProvider().crs(),
        transforms=context.transformContext(),
    )
    source.check_size(source.count)
    if layer.providerType() != "virtual":
        return source
    with source.refuse_gdal_errors():
        features = source.features.getFeatures(options.build_request())
        return replace(source, features=CopiedFeatures(features))


def _count_features(layer: QgsVectorLayer, options: InputOptions) -> int:
    if options.expression:
        return -1
    count = int(layer.selectedFeatureCount() if options.selected else layer.featureCount())
    return count if options.limit is None else min(count, options.limit)


class CopiedFeatures:
    """A virtual layer's features. QGIS's snapshot would still need the layers that it queries."""

    def __init__(self, features: Iterator[QgsFeature]) -> None:
        self._features = list(features)

    def getFeatures(self, request: QgsFeatureRequest) -> Iterator[QgsFeature]:
        """Yield a copy of each feature, which the caller may change."""
        return (QgsFeature(feature) for feature in self._features)
