"""The demand's shapes as the segments that the core samples."""

from __future__ import annotations

import numpy as np
from qgis.core import (
    QgsAbstractGeometry,
    QgsGeometryCollection,
)

from ...core.arrays import Floats
from ...core.geometry.sampling import LINE, POINTS, Outlines, signed_areas
from ...core.progress import Progress
from .frame import Frame, vertices
from .geometries import joined, mended, unpacked, world_width


def outlines_of(shapes: list[bytes], frame: Frame, progress: Progress) -> Outlines:
    """The shapes as segments. Of a collection, the parts of the highest dimension count."""
    period, chains, owners, holes, dimensions = world_width(frame.crs), [], [], [], []
    for owner, wkb in enumerate(shapes):
        progress(owner / len(shapes))
        shape = mended(joined(unpacked(wkb), period))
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
