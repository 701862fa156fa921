"""What an OpenStreetMap file keeps beside its lines: barrier nodes, and ways that are areas.

GDAL shows a .pbf or .osm file as the tables `points`, `lines` and `multipolygons`, and a file that
it converts keeps those names. OSMnx saves `nodes` beside its `edges`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from osgeo import gdal
from qgis.core import QgsCoordinateReferenceSystem, QgsField, QgsFields, QgsGeometry

from ....core.arrays import Floats, Ints, Mask
from ....core.progress import Progress
from ...questions import Mode
from ..geometries import parsed
from . import osm
from .access import Access, find_node_access
from .drawn import AttributeReader, DrawnLines, list_lines, to_vertices
from .fields import OTHER_TAGS, TagReader, to_texts

NODE_TABLES = ("points", "nodes")
AREA_TABLES = ("multipolygons",)
IS_WAY = f"""{OTHER_TAGS} LIKE '%"highway"=>%' OR {OTHER_TAGS} LIKE '%"railway"=>"platform"%'"""


class BarrierNodes(NamedTuple):
    """The nodes that the mode cannot pass freely."""

    xy: Floats
    ids: Ints
    blocks: Mask  # true where nobody passes, and false where only through traffic is stopped


@dataclass(frozen=True)
class Table:
    """Another table of the roads' file."""

    dataset: gdal.Dataset
    name: str
    fields: QgsFields

    def select(
        self, condition: str, progress: Progress
    ) -> Iterator[tuple[int, list[Any], QgsGeometry]]:
        """The id, values and geometry of each feature that meets a condition."""
        # A query makes GDAL skip the other tables of a .pbf, which QGIS would assemble too.
        rows = self.dataset.ExecuteSQL(f"SELECT * FROM {self.name} WHERE {condition}")
        try:
            for row in rows:
                progress()
                if (shape := row.GetGeometryRef()) is not None and not shape.IsEmpty():
                    values = [row.GetField(column) for column in range(row.GetFieldCount())]
                    yield row.GetFID(), values, parsed(bytes(shape.ExportToIsoWkb()))
        finally:
            self.dataset.ReleaseResultSet(rows)


def read_companions(
    drawn: DrawnLines, file: str, crs: QgsCoordinateReferenceSystem, mode: Mode, progress: Progress
) -> BarrierNodes | None:
    """Add the file's areas to its lines, and return its barrier nodes if it has a table of them."""
    dataset = gdal.OpenEx(file, gdal.OF_VECTOR) if file else None
    if dataset is None:
        return None
    if areas := _find_table(dataset, AREA_TABLES, OTHER_TAGS, crs):
        _add_areas(drawn, areas, progress)
    nodes = _find_table(dataset, NODE_TABLES, "barrier", crs)
    return _read_barrier_nodes(nodes, mode, progress) if nodes else None


def _find_table(
    dataset: gdal.Dataset, names: tuple[str, ...], field: str, crs: QgsCoordinateReferenceSystem
) -> Table | None:
    """A table with one of the names, and with this field and CRS."""
    for name in names:
        layer, fields = dataset.GetLayerByName(name), QgsFields()
        if layer is None or layer.GetSpatialRef() is None:
            continue
        for definition in layer.schema:
            fields.append(QgsField(definition.GetName()))
        own_crs = QgsCoordinateReferenceSystem.fromWkt(layer.GetSpatialRef().ExportToWkt())
        if fields.lookupField(field) >= 0 and own_crs == crs:
            return Table(dataset, name, fields)
    return None


def _read_barrier_nodes(table: Table, mode: Mode, progress: Progress) -> BarrierNodes:
    reader, xy, ids, blocks = TagReader(table.fields, osm.NODE_KEYS), [], [], []
    for node_id, values, point in table.select("barrier <> ''", progress):
        tags, _ = reader.read(to_texts(values, list(reader.columns.values())))
        if (access := find_node_access(tags, mode)) is not Access.YES:
            xy.append((point.vertexAt(0).x(), point.vertexAt(0).y()))
            ids.append(node_id)
            blocks.append(access is Access.NO)
    return BarrierNodes(np.reshape(xy, (-1, 2)), np.array(ids, np.int64), np.array(blocks, bool))


def _add_areas(drawn: DrawnLines, table: Table, progress: Progress) -> None:
    """Add the outlines of the squares and piers that the lines lead to, for routes to follow."""
    reader, outlines, condition = AttributeReader(table.fields), DrawnLines(), IS_WAY
    if table.fields.lookupField("man_made") >= 0:
        condition += " OR man_made = 'pier'"
    for area_id, values, area in table.select(condition, progress):
        for shape in list_lines(QgsGeometry(area.constGet().boundary())):
            outlines.add(shape, area_id, reader.read(values))
    # An area that no line touches is of no use, and may lie outside the lines that were selected.
    # As complex numbers, positions can be looked up whole.
    corners = to_vertices(outlines.shapes).view(complex).ravel()
    shared = set(corners[np.isin(corners, to_vertices(drawn.shapes).view(complex))].tolist())
    for shape, area_id, attributes in zip(outlines.shapes, outlines.ids, outlines.attributes):
        if not shared.isdisjoint(np.frombuffer(shape, complex).tolist()):
            drawn.add(shape, area_id, attributes)
