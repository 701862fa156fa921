"""Converting QGIS geometries to and from WKB and arrays, and repairing invalid polygons."""

from __future__ import annotations

import struct
from collections.abc import Sequence

import numpy as np
from qgis.core import QgsAbstractGeometry, QgsGeometry, QgsGeometryCollection, QgsLineString

from ...core.arrays import Floats
from ...core.geometry.sampling import POLYGON

# WKB begins with the byte order, the type, and a count of vertices or parts.
WKB_HEADER = struct.Struct("<BII")
WKB_LINE, WKB_MULTI_LINE = 2, 5


def parse_wkb(wkb: bytes) -> QgsGeometry:
    """Return the geometry in some WKB, or a null geometry if there are no bytes."""
    geometry = QgsGeometry()
    if wkb:
        geometry.fromWkb(wkb)
    return geometry


def parse_flat(wkb: bytes) -> QgsGeometry:
    """Return the geometry in some WKB, without curves, Z or M."""
    geometry = parse_wkb(wkb)  # It owns what `constGet` points to, so it must outlive the call.
    return _flatten(geometry.constGet())


def list_parts(shape: QgsAbstractGeometry | None) -> list[QgsAbstractGeometry]:
    """List the single parts that are not empty, however deeply collections are nested."""
    if not isinstance(shape, QgsGeometryCollection):
        return [] if shape is None or shape.isEmpty() else [shape]
    return [part for n in range(shape.numGeometries()) for part in list_parts(shape.geometryN(n))]


def extract_parts(geometry: QgsGeometry, dimension: int) -> list[QgsGeometry]:
    """Copy out each line (dimension 1) or each polygon (2), without curves, Z or M."""
    parts = list_parts(geometry.constGet())
    return [_flatten(part) for part in parts if part.dimension() == dimension]


def repair(shape: QgsGeometry) -> QgsGeometry:
    """Make a polygon valid if its rings cross or its parts overlap. Return any other unchanged."""
    if shape.constGet().dimension() < POLYGON or shape.isGeosValid():
        return shape
    if not shape.isMultipart():
        return shape.makeValid()
    # Given all the parts at once, `makeValid` would turn their overlaps into holes.
    return QgsGeometry.unaryUnion([part.makeValid() for part in shape.asGeometryCollection()])


def get_vertices(line: QgsLineString) -> Floats:
    """Return the (v, 2) vertices of a line without Z or M."""
    return np.frombuffer(line.asWkb().data(), offset=WKB_HEADER.size).reshape(-1, 2)


def get_rings(polygon: QgsAbstractGeometry) -> list[Floats]:
    """Return the vertices of each ring of a polygon without Z or M, the exterior ring first."""
    holes = map(polygon.interiorRing, range(polygon.numInteriorRings()))
    return [get_vertices(ring) for ring in (polygon.exteriorRing(), *holes) if not ring.isEmpty()]


def build_multiline(parts: Sequence[Floats] | Floats) -> QgsGeometry:
    """Build a MultiLineString from the (v, 2) vertices of each part."""
    lines = [WKB_HEADER.pack(1, WKB_LINE, len(part)) + part.tobytes() for part in parts]
    return parse_wkb(WKB_HEADER.pack(1, WKB_MULTI_LINE, len(parts)) + b"".join(lines))


def _flatten(geometry: QgsAbstractGeometry) -> QgsGeometry:
    """Drop Z and M, and replace curves with the segments that QGIS's own predicates test."""
    shape = QgsGeometry(geometry.segmentize())
    shape.get().dropZValue()
    shape.get().dropMValue()
    return shape
