"""Reading the other tables of an OpenStreetMap file: barrier nodes, and ways mapped as areas.

GDAL shows a .pbf or .osm file as the tables `points`, `lines` and `multipolygons`, and a file that
it converts keeps those names. OSMnx saves `nodes` beside its `edges`. The tables are read with SQL,
which makes GDAL skip the rest of a .pbf. Through QGIS, it would assemble every table.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from osgeo import gdal
from qgis.core import QgsCoordinateReferenceSystem as Crs
from qgis.core import QgsField, QgsFields, QgsGeometry

from ....core.arrays import Floats, Ints, Mask
from ....core.progress import Progress
from ...parameters.inputs import Mode
from ..geometries import parse_wkb
from . import osm
from .access import Access, find_node_access
from .osm import OTHER_TAGS
from .road_lines import AttributeReader, RoadLines, TagReader, list_lines, to_texts, to_vertices

Features = Iterator[tuple[int, list[Any], QgsGeometry]]  # Each has an id, values and a geometry.
BARRIER_QUERIES = {
    "points": "SELECT * FROM points WHERE barrier <> ''",
    "nodes": "SELECT * FROM nodes WHERE barrier <> ''",
}
AREA_QUERY = """SELECT * FROM multipolygons WHERE man_made = 'pier'
    OR other_tags LIKE '%"highway"=>%' OR other_tags LIKE '%"railway"=>"platform"%'"""


class BarrierNodes(NamedTuple):
    """The gates, bollards and other nodes that the mode of travel cannot pass freely."""

    xy: Floats
    ids: Ints
    blocks: Mask  # True where nobody passes, and false where only through traffic is stopped.


def read_osm_tables(
    lines: RoadLines, file: str, crs: Crs, mode: Mode, progress: Progress
) -> BarrierNodes | None:
    """Add the file's areas to `lines`, and return its barrier nodes if it has a table of them."""
    dataset = gdal.OpenEx(file, gdal.OF_VECTOR) if file else None
    if dataset is None:
        return None
    if fields := _find_fields(dataset, "multipolygons", crs, {"man_made", OTHER_TAGS}):
        _add_areas(lines, fields, _select(dataset, AREA_QUERY, progress))
    for table, query in BARRIER_QUERIES.items():
        if fields := _find_fields(dataset, table, crs, {"barrier"}):
            return _read_barrier_nodes(fields, _select(dataset, query, progress), mode)
    return None


def _find_fields(dataset: gdal.Dataset, table: str, crs: Crs, needed: set[str]) -> QgsFields | None:
    """Return a table's fields, if the file has it, in this CRS and with the needed fields."""
    layer, fields = dataset.GetLayerByName(table), QgsFields()
    if layer is None or layer.GetSpatialRef() is None:
        return None
    for definition in layer.schema:
        fields.append(QgsField(definition.GetName()))
    same_crs = Crs.fromWkt(layer.GetSpatialRef().ExportToWkt()) == crs
    return fields if same_crs and all(fields.lookupField(name) >= 0 for name in needed) else None


def _select(dataset: gdal.Dataset, sql: str, progress: Progress) -> Features:
    """Yield the features that a query finds, except those without a geometry."""
    result = dataset.ExecuteSQL(sql)
    try:
        for feature in result:
            progress()
            if (geometry := feature.GetGeometryRef()) is not None and not geometry.IsEmpty():
                values = [feature.GetField(column) for column in range(feature.GetFieldCount())]
                yield feature.GetFID(), values, parse_wkb(bytes(geometry.ExportToIsoWkb()))
    finally:
        dataset.ReleaseResultSet(result)


def _read_barrier_nodes(fields: QgsFields, nodes: Features, mode: Mode) -> BarrierNodes:
    reader, xy, ids, blocks = TagReader(fields, osm.NODE_KEYS), [], [], []
    for node_id, values, point in nodes:
        tags, _ = reader.read(to_texts(values, list(reader.columns.values())))
        if (access := find_node_access(tags, mode)) is not Access.YES:
            xy.append((point.vertexAt(0).x(), point.vertexAt(0).y()))
            ids.append(node_id)
            blocks.append(access is Access.NO)
    return BarrierNodes(np.reshape(xy, (-1, 2)), np.array(ids, np.int64), np.array(blocks, bool))


def _add_areas(lines: RoadLines, fields: QgsFields, areas: Features) -> None:
    """Add the outlines of the squares and piers that the lines lead to, for routes to follow."""
    reader = AttributeReader(fields)
    outlines = [
        (blob, area_id, reader.read(values))
        for area_id, values, area in areas
        for blob in list_lines(QgsGeometry(area.constGet().boundary()))
    ]
    # An area that no line touches is of no use, and may lie outside the lines that were selected.
    # Viewing x and y as one complex number lets NumPy look up both at once.
    corners = to_vertices(blob for blob, _, _ in outlines).view(complex).ravel()
    shared = set(corners[np.isin(corners, to_vertices(lines.blobs).view(complex))].tolist())
    for blob, area_id, attributes in outlines:
        if not shared.isdisjoint(np.frombuffer(blob, complex).tolist()):
            lines.add(blob, area_id, attributes)
