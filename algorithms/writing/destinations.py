"""Where an output goes, from the many ways in which Processing can say it."""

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
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsRemappingSinkDefinition,
    QgsVectorFileWriter,
    QgsVectorLayer,
)

from ...i18n import tr
from ..parameters.ranges import given
from .formats import MEMORY, SERVER, Format, format_of

REPORT = "OUTPUT_HTML_FILE"


@dataclass(frozen=True)
class Destination:
    """One output's place."""

    title: str
    provider: str  # "ogr" for any file, and empty for the report
    address: str  # a file's path, a database's URI, or a temporary layer's name
    table: str = ""  # in a file, if one was named
    options: dict[str, Any] = field(default_factory=dict)
    append: QgsRemappingSinkDefinition | None = None
    shown_by: tuple[str, ...] = ()  # the ids of the project's layers that have it open
    details: QgsProcessingContext.LayerDetails | None = None  # if it is to be loaded afterwards

    @property
    def path(self) -> Path | None:
        """The file, with links followed."""
        return real_path(self.address) if self.provider in ("ogr", "") else None

    @property
    def format(self) -> Format:
        """What it can hold."""
        if self.provider == "ogr":
            return format_of(Path(self.address))
        return {"": Format(), "memory": MEMORY}.get(self.provider, SERVER)

    @property
    def layer_name(self) -> str:
        """The table's name in a file."""
        return self.table or Path(self.address).stem


Destinations = dict[str, Destination]  # by output id


def destination_of(
    definition: Any, parameters: dict[str, Any], context: QgsProcessingContext
) -> Destination | None:
    """Where the parameter's value points, or None if the output is skipped."""
    text, title = str(given(definition, parameters, context) or ""), definition.description()
    if not text:
        return None
    if text == QgsProcessing.TEMPORARY_OUTPUT:
        text = definition.generateTemporaryDestination()
    if not isinstance(definition, QgsProcessingParameterFeatureSink):
        return Destination(title, "", text)
    found, value = Destination(title, *_parsed(text)), parameters.get(definition.name())
    if found.path and not QgsVectorFileWriter.driverForExtension(Path(found.address).suffix):
        found = replace(found, address=f"{found.address}.{definition.defaultFileExtension()}")
    if not isinstance(value, QgsProcessingOutputLayerDefinition):
        return found
    found = replace(found, options=dict(value.createOptions))
    if value.destinationProject is not None:
        details = QgsProcessingContext.LayerDetails(
            value.destinationName or title,
            value.destinationProject,
            definition.name(),
            QgsProcessingUtils.LayerHint.Vector,
        )
        found = replace(found, details=details)
    if value.useRemapping() and found.provider != "memory":
        return _appending(found, value.remappingDefinition())
    return replace(found, table=found.table or found.options.get("layerName", ""))


def real_path(address: str) -> Path:
    """An absolute path without links. Windows would give GDAL's virtual paths a drive."""
    return Path(address if is_virtual(address) else os.path.realpath(address))


def is_virtual(address: str) -> bool:
    """Whether the path is in one of GDAL's own file systems, such as /vsimem."""
    return address.startswith("/vsi")


def table_in(uri: str) -> str:
    """The name of the table that a layer with this source shows."""
    registry = QgsProviderRegistry.instance()
    parts = registry.decodeUri("ogr", uri)
    if parts.get("layerName"):
        return str(parts["layerName"])
    tables = registry.providerMetadata("ogr").querySublayers(parts["path"])
    number = parts.get("layerId") or 0
    return next((each.name() for each in tables if each.layerNumber() == number), "")


def _parsed(text: str) -> tuple[str, str, str]:
    """The provider, the address and the table."""
    provider, colon, uri = text.partition(":")
    if not (colon and provider.isalnum() and len(provider) > 2):  # a drive has one letter
        provider, uri = "ogr", text
    elif provider != "memory":
        uri = uri.removeprefix("//")
    if provider not in ("ogr", "spatialite"):
        return "postgres" if provider == "postgis" else provider, uri, ""
    if uri.startswith("dbname="):
        return "ogr", QgsDataSourceUri(uri).database(), QgsDataSourceUri(uri).table()
    parts = QgsProviderRegistry.instance().decodeUri("ogr", uri) if "|" in uri else {}
    return "ogr", uri.partition("|")[0], parts.get("layerName") or ""


def _appending(found: Destination, asked: QgsRemappingSinkDefinition) -> Destination:
    """The destination with a mapping onto the layer as it is now."""
    uri = f"{found.address}|layername={found.table}" if found.table else found.address
    layer = QgsVectorLayer(uri, "", found.provider)
    if not layer.isValid():
        raise OSError(tr("there is no such layer to append to"))
    fields, source = QgsFields(), layer.dataProvider()
    for index, column in enumerate(layer.fields()):
        # The layer numbers its new rows itself, and fills in its own defaults.
        numbered = index in layer.primaryKeyAttributes() and source.defaultValueClause(index)
        if column.name() in asked.fieldMap() and not numbered:
            fields.append(column)
    if fields.isEmpty():
        raise OSError(tr("no field is mapped onto the layer to append to"))
    mapping = QgsRemappingSinkDefinition(asked)
    mapping.setDestinationFields(fields)
    mapping.setDestinationCrs(layer.crs())
    mapping.setDestinationWkbType(layer.wkbType())
    return replace(found, append=mapping, table=table_in(uri) if found.path else "")
