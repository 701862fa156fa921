"""Refuses destinations that cannot work, or that would overwrite an input or each other."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any
from unicodedata import normalize

from osgeo import gdal
from qgis.core import (
    QgsDataSourceUri,
    QgsProcessing,
    QgsProject,
    QgsProviderRegistry,
    QgsVectorLayer,
    QgsVirtualLayerDefinition,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QUrl

from ..framework.dependencies import require
from ..framework.refusal import build_refusal
from ..parameters.arguments import Arguments
from ..parameters.outputs import is_needless
from ..reading.layers.opening import find_layer, name_layer
from ..reading.layers.sources import Source
from ..reading.rasters import Raster, find_raster_layer, name_raster
from .destinations import (
    REPORT,
    Destination,
    Destinations,
    find_table_name,
    read_destination,
    resolve_path,
)
from .formats import GEODATABASE, SHAPEFILE, get_format
from .outputs import choose_savers
from .savers.base import refuse_on_failure
from .savers.disk import list_folder
from .schema import LayerSchema, make_fields


def check_destinations(arguments: Arguments, demand: Source | Raster) -> Destinations:
    """Return the destinations that were asked for, after staging an empty table for each."""
    algorithm, context = arguments.algorithm, arguments.context
    destinations = {}
    for definition in algorithm.destinationParameterDefinitions():
        if is_needless(arguments, definition.name()):
            continue
        with refuse_on_failure([definition.description()]):
            found = read_destination(definition, arguments.parameters, context)
        if found is not None:
            shown_by = _find_open_layers(found, context.project())
            destinations[definition.name()] = replace(found, open_layer_ids=shown_by)
    _refuse_overlaps(list(destinations.values()), _locate_inputs(arguments))
    for name, destination in destinations.items():
        schema = _make_trial_schema(algorithm.parameterDefinition(name), destination, demand)
        saver = choose_savers({name: destination}, context)[name]
        with refuse_on_failure([destination.title]), closing(saver):
            saver.check(destination, schema)
    if REPORT in destinations:
        require("plotly", "Plotly")
    return destinations


def _make_trial_schema(
    definition: Any, destination: Destination, demand: Source | Raster
) -> LayerSchema:
    """Return a schema like the output's. Points stand in for lines and polygons."""
    if destination.appended_schema is not None:
        return destination.appended_schema
    fields, kinds = make_fields({"CLUSTER_ID": int}), QgsProcessing.SourceType
    if (
        definition.type() != "sink"
        or definition.dataType() == kinds.TypeVector
        or definition.name() == "OUTPUT_GROUPS"
    ):
        return LayerSchema(fields)
    copies_demand = definition.dataType() == kinds.TypeVectorAnyGeometry
    shape = demand.shape if copies_demand and isinstance(demand, Source) else QgsWkbTypes.Type.Point
    return LayerSchema(fields, shape, demand.crs)


@dataclass(frozen=True)
class Storage:
    """Where data is kept: a file, a table in a file, or a table on a server."""

    path: Path | None = None
    database: str = ""
    schema: str = ""  # If it is empty, the login or its session role decides, so it may be any.
    table: str = ""

    def overlaps(self, other: Storage) -> bool:
        """Return whether writing to one changes the other."""
        if self.path is None or other.path is None:
            same_name = (self.database, self.table) == (other.database, other.table)
            same_schema = self.schema == other.schema or not (self.schema and other.schema)
            return bool(self.database) and same_name and same_schema
        are_tables = get_format(self.path).many_tables and self.table and other.table
        differ = are_tables and self._table_key != other._table_key
        return not differ and _is_same_file(self.path, other.path)

    @property
    def _table_key(self) -> str:
        # A geodatabase turns the table `my-sites` into `my_sites`.
        if self.path and get_format(self.path) is GEODATABASE:
            return re.sub(r"\W", "_", self.table).strip("_").casefold()
        return self.table.casefold()


def _locate_inputs(arguments: Arguments) -> Iterator[tuple[str, list[Storage]]]:
    """Yield the name of each input layer, and where its data is kept."""
    for definition in arguments.algorithm.parameterDefinitions():
        name, kind = definition.name(), definition.type()
        if kind == "source" and (layer := find_layer(arguments, name)) is not None:
            yield name_layer(layer), list(_locate_input(layer, arguments.context.project()))
        elif kind == "raster" and (layer := find_raster_layer(arguments, name)) is not None:
            # A virtual raster lists the files of its parts too.
            files = gdal.Open(layer.source().partition("|")[0]).GetFileList() or []
            table = QgsProviderRegistry.instance().decodeUri("gdal", layer.source())
            stored = [
                Storage(resolve_path(file), table=table.get("layerName") or "") for file in files
            ]
            yield name_raster(layer), stored


def _refuse_overlaps(
    outputs: list[Destination], inputs: Iterable[tuple[str, list[Storage]]]
) -> None:
    """Refuse an output over one of the named inputs, and two outputs with one destination."""
    for name, sources in inputs:
        for output in outputs:
            if any(map(_locate_output(output).overlaps, sources)):
                raise build_refusal(
                    "Output “{output}” would overwrite the data of input layer “{layer}”. "
                    "Choose another file, or a new table in the same GeoPackage.",
                    output=output.title,
                    layer=name,
                )
    for first, second in combinations(outputs, 2):
        one, other = _locate_output(first), _locate_output(second)
        if one.overlaps(other) or _may_be_aliases(one.path, other.path):
            raise build_refusal(
                "Outputs “{first}” and “{second}” go to the same place, so one would "
                "overwrite the other. Give each its own file or table.",
                first=first.title,
                second=second.title,
            )


def _find_open_layers(output: Destination, project: QgsProject | None) -> tuple[str, ...]:
    """Return the ids of the project's layers that have the output's file or server table open."""
    storage = _locate_output(output) if output.path is None else Storage(output.path)
    layers = {} if project is None or output.provider == "memory" else project.mapLayers()
    return tuple(
        key
        for key, layer in layers.items()
        if storage.overlaps(_locate_uri(layer.providerType(), layer.source(), find_table=False))
    )


def _is_same_file(one: Path, other: Path) -> bool:
    one, other = map(_get_data_file, (one, other))
    try:
        first, second = one.stat(), other.stat()
        # Drives such as WebDAV and sshfs give every file and folder the same inode, mostly 0.
        has_inodes = first.st_ino not in (0, one.parent.stat().st_ino)
    except OSError:  # One of them does not exist yet.
        return one == other
    if has_inodes:
        return os.path.samestat(first, second)
    # Such a drive may still ignore case, so two spellings of a name may be one file.
    return _fold_name(one) == _fold_name(other) and first.st_size == second.st_size


def _may_be_aliases(one: Path | None, other: Path | None) -> bool:
    """Return whether two different names may be one file, like `a.gpkg` and `A.gpkg` on macOS."""
    if one is None or other is None or one == other:
        return False
    return _fold_name(one) == _fold_name(other) or _is_same_file(one, other)


def _fold_name(path: Path) -> str:
    """Remove the differences that macOS ignores: case, and how accents are encoded."""
    return normalize("NFC", str(_get_data_file(path))).casefold()


def _get_data_file(path: Path) -> Path:
    """Identify a Shapefile by its .dbf, which is the one part that it always has."""
    return path.with_suffix(".dbf") if get_format(path) is SHAPEFILE else path


def _locate_output(output: Destination) -> Storage:
    if output.path is not None:
        return Storage(output.path, table=output.layer_name if output.provider else "")
    is_memory = output.provider == "memory"
    return Storage() if is_memory else _locate_uri(output.provider, output.address)


def _locate_input(layer: QgsVectorLayer, project: QgsProject | None) -> Iterator[Storage]:
    """Yield where the layer keeps its data, and where any layer that it depends on does."""
    yield (own := _locate_uri(layer.providerType(), layer.source()))
    if own.path is not None and own.path.suffix.lower() == ".vrt":
        files = gdal.OpenEx(str(own.path), gdal.OF_VECTOR).GetFileList()
        yield from (Storage(resolve_path(file)) for file in files)
    elif own.path is not None and own.path.is_dir() and not get_format(own.path).many_tables:
        yield from (Storage(file) for file in list_folder(own.path) if own.table in ("", file.stem))
    others = [join.joinLayer() for join in layer.vectorJoins()]
    if project is not None:
        others += [project.mapLayer(each.layerId()) for each in layer.dataProvider().dependencies()]
    for other in filter(None, others):
        yield from _locate_input(other, project)
    if layer.providerType() == "virtual":
        definition = QgsVirtualLayerDefinition.fromUrl(QUrl.fromEncoded(layer.source().encode()))
        for part in definition.sourceLayers():
            yield _locate_uri(part.provider(), part.source())


def _locate_uri(provider: str, uri: str, *, find_table: bool = True) -> Storage:
    parts = QgsProviderRegistry.instance().decodeUri(provider, uri)
    if not parts.get("path"):
        source = QgsDataSourceUri(uri)
        # The host is left out: one server has many spellings, and a needless refusal is safer.
        database = source.table() and (source.database() or source.service())
        return Storage(database=database, schema=source.schema(), table=source.table())
    path, table = resolve_path(parts["path"]), parts.get("layerName")
    if find_table and not table and get_format(path).many_tables:
        table = find_table_name(uri)
    return Storage(path, table=table or "")
