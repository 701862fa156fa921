"""Taking an input from its layer, on the thread that owns the layer."""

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
from ...inputs import DemandInput, LayerInput, MatrixInput, RoadsInput, SitesInput
from ...parameters.arguments import Arguments
from ...wording import amount, quoted
from ..frame import wgs84
from ..travel.osm import CLASS_KEYS
from .columns import coordinate_pairs
from .gdal_errors import refusing_gdal_errors
from .headers import (
    FIRST_ROWS,
    HeaderFinder,
    find_coordinate_header,
    find_matrix_header,
    read_header,
)
from .sources import Choice, Source
from .tables import table_of
from .text_files import StrayQuotes, TextFile, describe_text_file, locate_header, open_from_header
from .unreadable import DELIMITED, as_table, load_layer, unreadable_input, why_unreadable
from .values import is_number


def open_source(arguments: Arguments, wanted: LayerInput) -> Source:
    """The input that a parameter names. Places need geometry, or columns of coordinates."""
    layer = _readable_layer(arguments, wanted.parameter)
    choice, text_file = choice_of(arguments, wanted.parameter), describe_text_file(layer)
    find_header = _header_finder(layer, wanted, arguments)
    if find_header is not None and text_file is not None:
        layer, text_file = _read_from_header(layer, choice, text_file, find_header)
    source = _take_source(layer, choice, wanted.most, arguments.context)
    source = replace(source, text_file=text_file)
    if find_header is None:
        return source
    header = read_header(layer, find_header)
    source = replace(source, fields=header.fields, preamble=header.preamble)
    if isinstance(wanted, MatrixInput):
        return source
    table, point = table_of(header, source.name), QgsWkbTypes.Type.Point
    return replace(source, table=table, shape=point, crs=wgs84(), decimal_comma=table.decimal_comma)


def _header_finder(
    layer: QgsVectorLayer, wanted: LayerInput, arguments: Arguments
) -> HeaderFinder | None:
    """How to know the header of an input that is read as a table. None for any other input."""
    if isinstance(wanted, MatrixInput):
        return partial(find_matrix_header, (wanted.from_field, wanted.to_field, wanted.cost_field))
    if isinstance(wanted, RoadsInput):
        return None
    if layer.wkbType() == QgsWkbTypes.Type.NoGeometry:
        return find_coordinate_header
    # GDAL makes geometry of a column named WKT, which has no CRS and so no place on the ground.
    bare_wkt = (
        layer.storageType() == "CSV"
        and not layer.crs().isValid()
        and arguments.measures_on_ground()
    )
    of_points = isinstance(wanted, (DemandInput, SitesInput))
    return find_coordinate_header if bare_wkt and of_points and _has_coordinates(layer) else None


def _read_from_header(
    layer: QgsVectorLayer, choice: Choice, as_loaded: TextFile, find_header: HeaderFinder
) -> tuple[QgsVectorLayer, TextFile]:
    """The layer, or a new one of its file if its columns are not those of the header.

    GDAL takes the separator and the number of columns from the first line, which may be a title.
    """
    if not as_loaded.separator and layer.providerType() == DELIMITED:
        return layer, as_loaded  # the user has said how the lines are split
    file, width = locate_header(as_loaded, find_header)
    same_separator = file.separator == as_loaded.separator
    if same_separator and width <= layer.dataProvider().fields().count():
        return layer, file
    # A new layer would lose whatever the user has done with this one.
    customised = (
        choice != Choice()
        or layer.subsetString()
        or layer.isModified()
        or layer.fields().count() > layer.dataProvider().fields().count()
    )
    if customised or not (reopened := open_from_header(file, title_of(layer))).isValid():
        return layer, as_loaded
    return reopened, replace(file, stray_quotes=StrayQuotes.ROW_DROPPED)


def _take_source(
    layer: QgsVectorLayer, choice: Choice, most: int, context: QgsProcessingContext
) -> Source:
    keys = layer.primaryKeyAttributes()
    snapshot = (
        QgsVectorLayerSelectedFeatureSource if choice.selected else QgsVectorLayerFeatureSource
    )
    source = Source(
        name=title_of(layer),
        features=snapshot(layer),
        choice=choice,
        narrowed=choice != Choice() or bool(layer.subsetString()),
        count=_count(layer, choice),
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
    _refuse_hidden_rows(layer)
    if layer.providerType() == "virtual":
        with refusing_gdal_errors(source.name, source.notices):
            return replace(source, features=Copy(source.features.getFeatures(choice.request())))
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
    layer = load_layer(str(value), context)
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
        if (layer := load_layer(each.uri(), context)) is not None and layer.featureCount()
        if _suits(layer, name)
    }
    if name == "NETWORK":  # a .pbf also has lines that are bus routes and borders
        fitting = {key: layer for key, layer in fitting.items() if _is_osm(layer)} or fitting
    if name == "MATRIX":  # a workbook may also have a sheet of notes
        fitting = {key: layer for key, layer in fitting.items() if _has_costs(layer)} or fitting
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
    if name == "BARRIERS":
        return layer.isSpatial() and layer.geometryType() != QgsWkbTypes.GeometryType.PointGeometry
    if name in ("ALLOWED_AREA", "EXCLUDED_AREA"):
        return layer.geometryType() == QgsWkbTypes.GeometryType.PolygonGeometry
    placed = layer.wkbType() != QgsWkbTypes.Type.NoGeometry or _has_coordinates(layer)
    return placed != (name == "MATRIX")


def _has_coordinates(layer: QgsVectorLayer) -> bool:
    return bool(coordinate_pairs(read_header(layer, find_coordinate_header).fields.names()))


def _has_costs(layer: QgsVectorLayer) -> bool:
    """Whether a table has several columns, and a number in its first rows."""
    rows = layer.getFeatures(QgsFeatureRequest().setLimit(FIRST_ROWS))
    cells = (cell for row in rows for cell in row.attributes())
    return layer.fields().count() > 1 and any(map(is_number, cells))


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
