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
from ...inputs import Mode
from ..geometries import parsed
from . import osm
from .access import Access, find_node_access
from .drawn import AttributeReader, DrawnLines, list_lines, to_vertices
from .fields import TagReader, to_texts


class Query(NamedTuple):
    """What is wanted of one table."""

    table: str
    needs: tuple[str, ...]  # the fields that the statement names
    sql: str  # a query makes GDAL skip the other tables of a .pbf, which QGIS would assemble too


BARRIER_QUERIES = (
    Query("points", ("barrier",), "SELECT * FROM points WHERE barrier <> ''"),
    Query("nodes", ("barrier",), "SELECT * FROM nodes WHERE barrier <> ''"),
)
AREA_QUERY = Query(
    "multipolygons",
    ("man_made", "other_tags"),
    """SELECT * FROM multipolygons WHERE man_made = 'pier'
    OR other_tags LIKE '%"highway"=>%' OR other_tags LIKE '%"railway"=>"platform"%'""",
)


class BarrierNodes(NamedTuple):
    """The nodes that the mode cannot pass freely."""

    xy: Floats
    ids: Ints
    blocks: Mask  # true where nobody passes, and false where only through traffic is stopped


@dataclass(frozen=True)
class Table:
    """Another table of the roads' file."""

    dataset: gdal.Dataset
    query: Query
    fields: QgsFields

    def select(self, progress: Progress) -> Iterator[tuple[int, list[Any], QgsGeometry]]:
        """The id, values and geometry of each feature that the query finds."""
        rows = self.dataset.ExecuteSQL(self.query.sql)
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
    if areas := _find_table(dataset, AREA_QUERY, crs):
        _add_areas(drawn, areas, progress)
    for query in BARRIER_QUERIES:
        if nodes := _find_table(dataset, query, crs):
            return _read_barrier_nodes(nodes, mode, progress)
    return None


def _find_table(
    dataset: gdal.Dataset, query: Query, crs: QgsCoordinateReferenceSystem
) -> Table | None:
    """The query's table, if the file has it, with the fields that it needs and in this CRS."""
    layer, fields = dataset.GetLayerByName(query.table), QgsFields()
    if layer is None or layer.GetSpatialRef() is None:
        return None
    for definition in layer.schema:
        fields.append(QgsField(definition.GetName()))
    own_crs = QgsCoordinateReferenceSystem.fromWkt(layer.GetSpatialRef().ExportToWkt())
    fits = own_crs == crs and all(fields.lookupField(name) >= 0 for name in query.needs)
    return Table(dataset, query, fields) if fits else None


def _read_barrier_nodes(table: Table, mode: Mode, progress: Progress) -> BarrierNodes:
    reader, xy, ids, blocks = TagReader(table.fields, osm.NODE_KEYS), [], [], []
    for node_id, values, point in table.select(progress):
        tags, _ = reader.read(to_texts(values, list(reader.columns.values())))
        if (access := find_node_access(tags, mode)) is not Access.YES:
            xy.append((point.vertexAt(0).x(), point.vertexAt(0).y()))
            ids.append(node_id)
            blocks.append(access is Access.NO)
    return BarrierNodes(np.reshape(xy, (-1, 2)), np.array(ids, np.int64), np.array(blocks, bool))


def _add_areas(drawn: DrawnLines, table: Table, progress: Progress) -> None:
    """Add the outlines of the squares and piers that the lines lead to, for routes to follow."""
    reader, outlines = AttributeReader(table.fields), DrawnLines()
    for area_id, values, area in table.select(progress):
        for shape in list_lines(QgsGeometry(area.constGet().boundary())):
            outlines.add(shape, area_id, reader.read(values))
    # An area that no line touches is of no use, and may lie outside the lines that were selected.
    # As complex numbers, positions can be looked up whole.
    corners = to_vertices(outlines.shapes).view(complex).ravel()
    shared = set(corners[np.isin(corners, to_vertices(drawn.shapes).view(complex))].tolist())
    for shape, area_id, attributes in zip(outlines.shapes, outlines.ids, outlines.attributes):
        if not shared.isdisjoint(np.frombuffer(shape, complex).tolist()):
            drawn.add(shape, area_id, attributes)
