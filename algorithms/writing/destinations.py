"""Refusing outputs that would destroy an input or each other, before anything is written."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from osgeo import gdal
from qgis.core import (
    QgsDataSourceUri,
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingException,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsProject,
    QgsProviderRegistry,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsVirtualLayerDefinition,
)
from qgis.PyQt.QtCore import QUrl

from ...i18n import tr
from ..dependencies import require
from ..parameters.arguments import Arguments
from ..reading.opening import layer_of, title_of

REPORT = "OUTPUT_HTML_FILE"
# Formats in which one table can be replaced and the others stay.
DATABASES = (".gpkg", ".sqlite", ".db", ".gdb")
SHAPEFILE = (".shp", ".dbf")


@dataclass(frozen=True)
class Store:
    """Where data lives: a file or a database, or one table in it."""

    path: Path | None = None
    database: str = ""
    table: str = ""

    @property
    def suffix(self) -> str:
        """The file's format."""
        return self.path.suffix.lower() if self.path else ""

    def overlaps(self, other: Store) -> bool:
        """Whether writing one changes the other."""
        if self.path is None or other.path is None:
            return bool(self.database) and (self.database, self.table) == (
                other.database,
                other.table,
            )
        mine, theirs = (
            path.with_suffix(".dbf") if path.suffix.lower() in SHAPEFILE else path
            for path in (self.path, other.path)
        )
        same = mine.samefile(theirs) if mine.exists() and theirs.exists() else mine == theirs
        apart = self.suffix in DATABASES and self.table and other.table
        return same and not (apart and self.table.casefold() != other.table.casefold())


@dataclass(frozen=True)
class Destination:
    """An output that was asked for."""

    algorithm: QgsProcessingAlgorithm
    name: str
    title: str
    store: Store
    target: Any  # a layer's QgsProcessingOutputLayerDefinition, or the report's path


Destinations = dict[str, Destination]


def checked_destinations(arguments: Arguments) -> Destinations:
    """The outputs that are not skipped, by their ids."""
    _check(arguments)
    algorithm = arguments.algorithm
    destinations = {
        name: Destination(
            algorithm, name, each.description(), _place(arguments, name), _target(arguments, name)
        )
        for each in algorithm.destinationParameterDefinitions()
        if arguments.has(name := each.name())
    }
    if REPORT in destinations:
        require("plotly", "Plotly")
    return destinations


def _target(arguments: Arguments, name: str) -> Any:
    if name == REPORT:
        return arguments.algorithm.parameterAsFileOutput(
            arguments.parameters, name, arguments.context
        )
    if isinstance(value := arguments.parameters.get(name), QgsProcessingOutputLayerDefinition):
        return QgsProcessingOutputLayerDefinition(value)
    return QgsProcessingOutputLayerDefinition(str(arguments.value(name)))


def _check(arguments: Arguments) -> None:
    """Refuse a missing folder, an output over an input, and two outputs to one place."""
    inputs = [
        (layer, store)
        for definition in arguments.algorithm.parameterDefinitions()
        if isinstance(definition, QgsProcessingParameterFeatureSource)
        if (layer := layer_of(arguments, definition.name())) is not None
        for store in _stores_behind(layer, arguments.context.project())
    ]
    outputs: list[tuple[str, Store]] = []
    for definition in arguments.algorithm.destinationParameterDefinitions():
        store, title = _place(arguments, definition.name()), definition.description()
        for layer, source in inputs:
            if store.overlaps(source):
                raise QgsProcessingException(
                    tr(
                        "Output “{output}” would overwrite the data of input layer “{layer}”. "
                        "Choose another file, or a new table in the same GeoPackage.",
                        output=title,
                        layer=title_of(layer),
                    )
                )
        for other, earlier in outputs:
            if store.overlaps(earlier):
                raise QgsProcessingException(
                    tr(
                        "Outputs “{first}” and “{second}” go to the same place, so one would "
                        "overwrite the other. Give each its own file or table.",
                        first=other,
                        second=title,
                    )
                )
        outputs.append((title, store))
        if store.path and not _writable(store.path):
            raise QgsProcessingException(
                tr(
                    "Output “{output}” cannot be written to {path}. Choose a file in a folder that "
                    "exists and that you may write to.",
                    output=title,
                    path=store.path,
                )
            )


def _place(arguments: Arguments, name: str) -> Store:
    """Where an output goes. Nowhere, for one that is skipped or temporary."""
    definition = arguments.algorithm.parameterDefinition(name)
    text = str(arguments.value(name) or "")
    if text in ("", QgsProcessing.TEMPORARY_OUTPUT) or text.startswith("memory:"):
        return Store()
    if not isinstance(definition, QgsProcessingParameterFeatureSink):
        return Store(Path(text).resolve())
    if "|" in text:  # how "Append to Layer" names a table
        return _store("ogr", text)
    provider, colon, uri = text.partition(":")
    if colon and provider.isalnum() and len(provider) > 2:
        uri = uri.removeprefix("//")
        parts = QgsDataSourceUri(uri)
        if provider not in ("ogr", "spatialite"):
            return _store(provider, uri)
        if parts.database():
            return Store(Path(parts.database()).resolve(), table=parts.table())
        text = uri
    if not QgsVectorFileWriter.driverForExtension(Path(text).suffix):
        text += "." + definition.defaultFileExtension()  # as QGIS will
    return Store(Path(text).resolve())


def _writable(path: Path) -> bool:
    if str(path).startswith("/vsi"):  # one of GDAL's virtual file systems
        return True
    if path.exists():
        return os.access(path, os.W_OK) and (path.is_file() or path.suffix.lower() == ".gdb")
    return path.parent.is_dir() and os.access(path.parent, os.W_OK)


def _stores_behind(layer: QgsVectorLayer, project: QgsProject | None) -> Iterator[Store]:
    """The layer's own data, and that of whatever it joins, queries or wraps."""
    yield (own := _store(layer.providerType(), layer.source()))
    if own.suffix == ".vrt":
        files = gdal.OpenEx(str(own.path), gdal.OF_VECTOR).GetFileList()
        yield from (Store(Path(file).resolve()) for file in files)
    elif own.path is not None and own.path.is_dir() and own.suffix not in DATABASES:
        yield from (Store(file) for file in own.path.iterdir() if own.table in ("", file.stem))
    others = [join.joinLayer() for join in layer.vectorJoins()]
    if project is not None:
        others += [project.mapLayer(each.layerId()) for each in layer.dataProvider().dependencies()]
    for other in filter(None, others):
        yield from _stores_behind(other, project)
    if layer.providerType() == "virtual":
        definition = QgsVirtualLayerDefinition.fromUrl(QUrl.fromEncoded(layer.source().encode()))
        for part in definition.sourceLayers():
            yield _store(part.provider(), part.source())


def _store(provider: str, uri: str) -> Store:
    registry = QgsProviderRegistry.instance()
    parts = registry.decodeUri(provider, uri)
    if not parts.get("path"):
        source = QgsDataSourceUri(uri)
        # The host is left out: one server has many spellings, and a refusal is the safe side.
        database = source.table() and (source.database() or source.service())
        return Store(database=database, table=f"{source.schema() or 'public'}.{source.table()}")
    path, table = Path(parts["path"]).resolve(), parts.get("layerName")
    if not table and path.suffix.lower() in DATABASES:
        number = parts.get("layerId") or 0
        tables = registry.providerMetadata("ogr").querySublayers(str(path))
        table = next((each.name() for each in tables if each.layerNumber() == number), "")
    return Store(path, table=table or "")
