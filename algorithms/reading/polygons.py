"""Overlay operations on lists of single polygons, which stay fast and can be canceled."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsGeometry, QgsLineString, QgsPolygon, QgsSpatialIndex
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...core.arrays import Floats
from ...core.geometry.sampling import POLYGON
from ...core.progress import SILENT, Progress
from .geometries import extract_parts, repair

Polygons = list[QgsGeometry]
# With more overlapping boxes than this for each polygon, nearly all polygons form one group, and
# looking for groups only costs time.
MOST_OVERLAPS = 5


class GeometryError(Exception):
    """GEOS or PROJ failed on a geometry."""


def list_polygons(result: QgsGeometry) -> Polygons:
    """List the polygons in the result of a GEOS operation. Raises `GeometryError` if it failed."""
    if result.isNull() and result.lastError():
        raise GeometryError
    return extract_parts(result, POLYGON)


def list_repaired(polygon: QgsGeometry) -> Polygons:
    """Repair a polygon, and list the polygons that it falls into."""
    repaired = repair(polygon)
    return [polygon] if repaired is polygon else list_polygons(repaired)


def dissolve(polygons: Polygons, progress: Progress = SILENT) -> Polygons:
    """Merge valid polygons that overlap or share an edge.

    One union of many polygons is slow and cannot be canceled, so GEOS is given each group of
    polygons whose bounding boxes meet.
    """
    if len(polygons) < 2:
        return polygons
    index, pairs = QgsSpatialIndex(), []
    for number, each in enumerate(polygons):
        progress()
        index.addFeature(number, box := each.boundingBox())
        pairs += [(number, other) for other in index.intersects(box)]
        if len(pairs) > MOST_OVERLAPS * len(polygons):
            return list_polygons(QgsGeometry.unaryUnion(polygons))
    links = sparse.coo_matrix((np.ones(len(pairs), bool), tuple(np.transpose(pairs))))
    count, labels = connected_components(links, directed=False)
    groups: list[Polygons] = [[] for _ in range(count)]
    for label, each in zip(labels.tolist(), polygons):
        groups[label].append(each)
    parts: Polygons = []
    for group in groups:
        progress()
        parts += group if len(group) == 1 else list_polygons(QgsGeometry.unaryUnion(group))
    return parts


def clip(polygons: Polygons, mask: Polygons, *, inside: bool) -> Polygons:
    """Keep what lies inside the mask, or else what lies outside it. Both must be dissolved."""
    if not (polygons and mask):
        return [] if inside else polygons
    shape, other = map(QgsGeometry.collectGeometry, (polygons, mask))
    return list_polygons(shape.intersection(other) if inside else shape.difference(other))


def build_polygons(rings: list[Floats]) -> Polygons:
    """Build a polygon from its exterior ring and its holes. Repairing it may split it."""
    shape, (shell, *holes) = QgsPolygon(), (QgsLineString(*ring.T.tolist()) for ring in rings)
    shape.setExteriorRing(shell)
    for hole in holes:
        shape.addInteriorRing(hole)
    return list_repaired(QgsGeometry(shape))
