"""Reads where each output goes, from the many ways in which Processing can specify that."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsDataSourceUri,
    QgsFields,
    QgsProcessing,
    QgsProcessingContext,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterRasterDestination,
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsRemappingSinkDefinition,
    QgsVectorFileWriter,
    QgsVectorLayer,
)

from ...i18n import tr
from ..parameters.ranges import evaluate_parameter
from .formats import MEMORY, SERVER, Format, get_format
from .schema import LayerSchema

REPORT = "OUTPUT_HTML_FILE"


@dataclass(frozen=True)
class Destination:
    """The file, database table or temporary layer that one output goes to.

    Attributes:
        title: What messages call the output.
        provider: QGIS's key for it. That is "ogr" for features in any file and "gdal" for a raster.
            A report has an empty one.
        address: A file's path, a database's URI, or a temporary layer's name.
        table: The table within a file, if the user named one.
        append: The user's mapping of fields, if the output is appended to a layer.
        appended_schema: The schema that this mapping gives the features.
        open_layer_ids: The layers of the project that have the destination open.
        load_details: How Processing is to load the output, or None if it is not loaded.
    """

    title: str
    provider: str
    address: str
    table: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    append: QgsRemappingSinkDefinition | None = None
    appended_schema: LayerSchema | None = None
    open_layer_ids: tuple[str, ...] = ()
    load_details: QgsProcessingContext.LayerDetails | None = None

    @property
    def path(self) -> Path | None:
        """Return the file with links followed, or None if the output is not a file."""
        return resolve_path(self.address) if self.provider in ("ogr", "gdal", "") else None

    @property
    def format(self) -> Format:
        if self.provider in ("ogr", "gdal"):
            return get_format(Path(self.address))
        return {"": Format(), "memory": MEMORY}.get(self.provider, SERVER)

    @property
    def reserved_names(self) -> list[str]:
        """Return a server table's key. A field of that name would become the key, and repeat."""
        return [QgsDataSourceUri(self.address).keyColumn()] if self.format is SERVER else []

    @property
    def layer_name(self) -> str:
        """Return the table's name within its file, which defaults to the file's stem."""
        return self.table or Path(self.address).stem


Destinations = dict[str, Destination]  # The keys are the ids of the outputs.


def read_destination(
    definition: Any, parameters: dict[str, Any], context: QgsProcessingContext
) -> Destination | None:
    """Return where an output parameter's value points, or None if the output is skipped."""
    text = str(evaluate_parameter(definition, parameters, context) or "")
    title = definition.description()
    if not text:
        return None
    if text == QgsProcessing.TEMPORARY_OUTPUT:
        text = definition.generateTemporaryDestination()
    hints, value = QgsProcessingUtils.LayerHint, parameters.get(definition.name())
    if isinstance(definition, QgsProcessingParameterRasterDestination):
        found, hint = Destination(title, "gdal", text), hints.Raster
        has_extension = bool(Path(text).suffix)
    elif isinstance(definition, QgsProcessingParameterFeatureSink):
        found, hint = Destination(title, *_parse_destination(text)), hints.Vector
        has_extension = bool(QgsVectorFileWriter.driverForExtension(Path(found.address).suffix))
    else:
        return Destination(title, "", text)
    if found.path and not has_extension:
        found = replace(found, address=f"{found.address}.{definition.defaultFileExtension()}")
    if not isinstance(value, QgsProcessingOutputLayerDefinition):
        return found
    found = replace(found, options=dict(value.createOptions))
    if value.destinationProject is not None:
        name = value.destinationName or title
        details = context.LayerDetails(name, value.destinationProject, definition.name(), hint)
        found = replace(found, load_details=details)
    if value.useRemapping() and found.provider != "memory":
        return _prepare_appending(found, value.remappingDefinition())
    return replace(found, table=found.table or found.options.get("layerName", ""))


def resolve_path(address: str) -> Path:
    """Make a path absolute and follow its links, unless it is one of GDAL's virtual paths."""
    return Path(address if is_virtual(address) else os.path.realpath(address))


def is_virtual(address: str) -> bool:
    """Return whether the path is in one of GDAL's own file systems, such as /vsimem."""
    return address.startswith("/vsi")


def find_table_name(uri: str) -> str:
    """Return the name of the table that a layer with this source shows."""
    registry = QgsProviderRegistry.instance()
    parts = registry.decodeUri("ogr", uri)
    if parts.get("layerName"):
        return str(parts["layerName"])
    tables = registry.providerMetadata("ogr").querySublayers(parts["path"])
    number = parts.get("layerId") or 0
    return next((each.name() for each in tables if each.layerNumber() == number), "")


def _parse_destination(text: str) -> tuple[str, str, str]:
    """Split a destination's text into the provider, the address and the table."""
    provider, colon, uri = text.partition(":")
    if not (colon and provider.isalnum() and len(provider) > 2):  # A drive has only one letter.
        provider, uri = "ogr", text
    elif provider != "memory":
        uri = uri.removeprefix("//")
    if provider not in ("ogr", "spatialite"):
        return "postgres" if provider == "postgis" else provider, uri, ""
    if uri.startswith("dbname="):
        return "ogr", QgsDataSourceUri(uri).database(), QgsDataSourceUri(uri).table()
    parts = QgsProviderRegistry.instance().decodeUri("ogr", uri) if "|" in uri else {}
    return "ogr", uri.partition("|")[0], parts.get("layerName") or ""


def _prepare_appending(found: Destination, asked: QgsRemappingSinkDefinition) -> Destination:
    """Complete the user's field mapping from the layer that the output is appended to."""
    uri = f"{found.address}|layername={found.table}" if found.table else found.address
    layer = QgsVectorLayer(uri, "", found.provider)
    if not layer.isValid():
        raise OSError(tr("there is no such layer to append to"))
    fields, source = QgsFields(), layer.dataProvider()
    for index, column in enumerate(layer.fields()):
        # The layer numbers its new features itself, and fills in its own defaults.
        numbered = index in layer.primaryKeyAttributes() and source.defaultValueClause(index)
        if column.name() in asked.fieldMap() and not numbered:
            fields.append(column)
    if fields.isEmpty():
        raise OSError(tr("no field is mapped onto the layer to append to"))
    mapping = QgsRemappingSinkDefinition(asked)
    mapping.setDestinationFields(fields)
    mapping.setDestinationCrs(layer.crs())
    mapping.setDestinationWkbType(layer.wkbType())
    found = replace(found, table=find_table_name(uri) if found.path else "", append=mapping)
    return replace(found, appended_schema=LayerSchema(fields, layer.wkbType(), layer.crs()))
