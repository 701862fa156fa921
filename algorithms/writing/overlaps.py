"""Refusing outputs that would destroy an input or each other."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from unicodedata import normalize

from osgeo import gdal
from qgis.core import (
    QgsDataSourceUri,
    QgsProcessingException,
    QgsProject,
    QgsProviderRegistry,
    QgsVectorLayer,
    QgsVirtualLayerDefinition,
)
from qgis.PyQt.QtCore import QUrl

from ...i18n import tr
from .destinations import Destination, real_path, table_in
from .formats import GEODATABASE, SHAPEFILE, format_of
from .stores.disk import list_folder


@dataclass(frozen=True)
class Place:
    """Where data lives: a file or a database, or one table in it."""

    path: Path | None = None
    database: str = ""
    schema: str = ""  # without one, the login or its session role decides, so it may be any
    table: str = ""

    def overlaps(self, other: Place) -> bool:
        """Whether writing one changes the other."""
        if self.path is None or other.path is None:
            same_name = (self.database, self.table) == (other.database, other.table)
            same_schema = self.schema == other.schema or not (self.schema and other.schema)
            return bool(self.database) and same_name and same_schema
        apart = format_of(self.path).many_tables and self.table and other.table
        return _same_file(self.path, other.path) and not (apart and self._name != other._name)

    @property
    def _name(self) -> str:
        # A geodatabase turns the table `my-sites` into `my_sites`.
        if self.path and format_of(self.path) is GEODATABASE:
            return re.sub(r"\W", "_", self.table).strip("_").casefold()
        return self.table.casefold()


def refuse_overlaps(
    outputs: list[Destination], inputs: list[tuple[str, QgsVectorLayer]], project: QgsProject | None
) -> None:
    """Refuse an output over one of the named inputs, and two outputs to one place."""
    for name, layer in inputs:
        sources = list(_places_behind(layer, project))
        for output in outputs:
            if any(_place_of(output).overlaps(source) for source in sources):
                raise QgsProcessingException(
                    tr(
                        "Output “{output}” would overwrite the data of input layer “{layer}”. "
                        "Choose another file, or a new table in the same GeoPackage.",
                        output=output.title,
                        layer=name,
                    )
                )
    for first, second in combinations(outputs, 2):
        if _place_of(first).overlaps(_place_of(second)) or _spelled_twice(first.path, second.path):
            raise QgsProcessingException(
                tr(
                    "Outputs “{first}” and “{second}” go to the same place, so one would "
                    "overwrite the other. Give each its own file or table.",
                    first=first.title,
                    second=second.title,
                )
            )


def layers_on(output: Destination, project: QgsProject | None) -> tuple[str, ...]:
    """The ids of the project's layers that have the output's file, or its server's table, open."""
    place = _place_of(output) if output.path is None else Place(output.path)
    layers = {} if project is None or output.provider == "memory" else project.mapLayers()
    return tuple(
        key
        for key, layer in layers.items()
        if place.overlaps(_place(layer.providerType(), layer.source(), find_table=False))
    )


def _same_file(one: Path, other: Path) -> bool:
    one, other = map(_data_file, (one, other))
    try:
        first, second = one.stat(), other.stat()
        # Drives such as WebDAV and sshfs give every file and folder the same inode, mostly 0.
        has_inodes = first.st_ino not in (0, one.parent.stat().st_ino)
    except OSError:  # one of them does not exist yet
        return one == other
    if has_inodes:
        return os.path.samestat(first, second)
    # Such a drive may still ignore case, so two spellings of a name may be one file.
    return one == other or (_folded(one) == _folded(other) and first.st_size == second.st_size)


def _spelled_twice(one: Path | None, other: Path | None) -> bool:
    """Whether two different names may be one file, as `a.gpkg` and `A.gpkg` are on macOS."""
    if one is None or other is None or one == other:
        return False
    return _folded(_data_file(one)) == _folded(_data_file(other)) or _same_file(one, other)


def _folded(path: Path) -> str:
    """The path without the differences that macOS ignores: case, and how accents are encoded."""
    return normalize("NFC", str(path)).casefold()


def _data_file(path: Path) -> Path:
    return path.with_suffix(".dbf") if format_of(path) is SHAPEFILE else path


def _place_of(output: Destination) -> Place:
    if output.path is not None:
        return Place(output.path, table=output.layer_name if output.provider else "")
    return Place() if output.provider == "memory" else _place(output.provider, output.address)


def _places_behind(layer: QgsVectorLayer, project: QgsProject | None) -> Iterator[Place]:
    """The layer's own data, and that of whatever it joins, queries or wraps."""
    yield (own := _place(layer.providerType(), layer.source()))
    if own.path is not None and own.path.suffix.lower() == ".vrt":
        files = gdal.OpenEx(str(own.path), gdal.OF_VECTOR).GetFileList()
        yield from (Place(real_path(file)) for file in files)
    elif own.path is not None and own.path.is_dir() and not format_of(own.path).many_tables:
        yield from (Place(file) for file in list_folder(own.path) if own.table in ("", file.stem))
    others = [join.joinLayer() for join in layer.vectorJoins()]
    if project is not None:
        others += [project.mapLayer(each.layerId()) for each in layer.dataProvider().dependencies()]
    for other in filter(None, others):
        yield from _places_behind(other, project)
    if layer.providerType() == "virtual":
        definition = QgsVirtualLayerDefinition.fromUrl(QUrl.fromEncoded(layer.source().encode()))
        for part in definition.sourceLayers():
            yield _place(part.provider(), part.source())


def _place(provider: str, uri: str, *, find_table: bool = True) -> Place:
    parts = QgsProviderRegistry.instance().decodeUri(provider, uri)
    if not parts.get("path"):
        source = QgsDataSourceUri(uri)
        # The host is left out: one server has many spellings, and a refusal is the safe side.
        database = source.table() and (source.database() or source.service())
        return Place(database=database, schema=source.schema(), table=source.table())
    path, table = real_path(parts["path"]), parts.get("layerName")
    if find_table and not table and format_of(path).many_tables:
        table = table_in(uri)
    return Place(path, table=table or "")
