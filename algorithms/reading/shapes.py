"""The demand's shapes: kept compactly from the first pass, and unpacked where they matter."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from qgis.core import (
    QgsAbstractGeometry,
    QgsFeature,
    QgsGeometry,
    QgsGeometryCollection,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QByteArray

from ...core.arrays import Floats
from ...core.geometry.sampling import LINE, POINTS, POLYGON, Outlines, signed_areas
from ...core.progress import Progress
from .frame import Frame, vertices
from .positions import _joined, _world_width


def has_extent(types: Iterable[Any]) -> bool:
    """Whether any of these WKB types is more than a point."""
    bare = (QgsWkbTypes.Type.Point, QgsWkbTypes.Type.Unknown)  # the latter is a missing geometry
    return any(QgsWkbTypes.flatType(each) not in bare for each in types)


def shapes_of(batch: list[QgsFeature]) -> tuple[list[bytes], Floats]:
    """Each feature's WKB, and the (n, 2) width and height of its bounding box."""
    shapes: list[bytes] = []
    spans: list[float] = []
    for feature in batch:
        geometry = feature.geometry()
        box = geometry.boundingBox()
        shapes.append(geometry.asWkb().data())
        spans += (box.width(), box.height())
    return shapes, np.array(spans).reshape(-1, 2)


def unpacked(wkb: bytes) -> QgsGeometry:
    """The shape in two dimensions, with straight edges."""
    shape = QgsGeometry()
    shape.fromWkb(QByteArray(wkb))
    shape.convertToStraightSegment()
    shape.get().dropZValue()
    shape.get().dropMValue()
    return shape


def valid(shape: QgsGeometry) -> QgsGeometry:
    """The ground that a polygon means, if its rings cross or its parts overlap."""
    if shape.constGet().dimension() < POLYGON or shape.isGeosValid():
        return shape
    return QgsGeometry.unaryUnion([part.makeValid() for part in shape.asGeometryCollection()])


def outlines_of(shapes: list[bytes], frame: Frame, progress: Progress) -> Outlines:
    """The shapes as segments. Of a collection, the parts of the highest dimension count."""
    period, chains, owners, holes, dimensions = _world_width(frame.crs), [], [], [], []
    for owner, wkb in enumerate(shapes):
        progress(owner / len(shapes))
        shape = unpacked(wkb)
        if shape.boundingBox().width() > period / 2:
            shape = _joined(shape, period) or shape
        shape = valid(shape)
        parts = [part for part in _parts(shape.constGet()) if not part.isEmpty()]
        dimensions.append(dimension := max(part.dimension() for part in parts))
        for part in parts:
            if part.dimension() == dimension:
                found = _chains(part)
                chains += found
                owners += [owner] * len(found)
                holes += [False] + [True] * (len(found) - 1)
    chain = np.repeat(np.arange(len(chains)), [len(each) for each in chains])
    points, inner = np.vstack(chains), chain[1:] == chain[:-1]
    starts, ends, chain = points[:-1][inner], points[1:][inner], chain[1:][inner]
    origins = np.array([each[0] for each in chains])[chain]
    clockwise = np.bincount(chain, signed_areas(starts - origins, ends - origins)) < 0
    turned = (clockwise != np.array(holes))[chain, None]
    starts, ends = np.where(turned, ends, starts), np.where(turned, starts, ends)
    return Outlines(starts, ends, np.array(owners)[chain], np.array(dimensions))


def _parts(shape: QgsAbstractGeometry) -> list[QgsAbstractGeometry]:
    if not isinstance(shape, QgsGeometryCollection):
        return [shape]
    return [part for nth in range(shape.numGeometries()) for part in _parts(shape.geometryN(nth))]


def _chains(part: QgsAbstractGeometry) -> list[Floats]:
    """The vertices of each ring, the outer one first; or of a line; or of a point, twice."""
    if part.dimension() == POINTS or part.nCoordinates() == 1:
        point = next(part.vertices())
        return [np.array([(point.x(), point.y())] * 2)]
    if part.dimension() == LINE:
        return [vertices(part)]
    holes = map(part.interiorRing, range(part.numInteriorRings()))
    return [vertices(ring) for ring in (part.exteriorRing(), *holes) if not ring.isEmpty()]
