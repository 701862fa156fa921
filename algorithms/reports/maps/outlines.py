"""The inputs' polygons and lines, in the map's projection."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from qgis.core import QgsCoordinateTransform, QgsCsException, QgsGeometry

from ....core.arrays import Floats
from ....core.progress import Progress
from ...reading.demand import DemandLayer
from ...reading.geometries import parsed
from .view import Projection

SMALLEST = 1 / 150  # of the demand's extent; the outlines of smaller shapes would be a blot
MOST_OUTLINES = 30_000  # more than the shapes of that size that fit side by side


def demand_outlines(
    demand: DemandLayer, projection: Projection, progress: Progress
) -> list[QgsGeometry]:
    """The shapes that are large enough to see."""
    if not demand.shapes:
        return []
    sizes = demand.spans.max(axis=1)
    bulk = np.quantile(demand.xy, (0.01, 0.99), axis=0)
    rows = np.flatnonzero(sizes > SMALLEST * np.ptp(bulk, axis=0).max())
    rows = rows[np.argsort(-sizes[rows], kind="stable")[:MOST_OUTLINES]]
    return _projected((demand.shapes[row] for row in rows), projection, progress)


def corners(shapes: list[QgsGeometry]) -> Floats:
    """Two opposite corners of each shape's bounding box."""
    boxes = (shape.boundingBox() for shape in shapes)
    ends = [(box.xMinimum(), box.yMinimum(), box.xMaximum(), box.yMaximum()) for box in boxes]
    return np.array(ends).reshape(-1, 2)


def _projected(
    shapes: Iterable[bytes], projection: Projection, progress: Progress
) -> list[QgsGeometry]:
    frame, found = projection.frame, []
    transform = QgsCoordinateTransform(frame.crs, projection.crs, frame.transforms)
    for shape in shapes:
        progress()
        geometry = parsed(shape)
        try:
            geometry.transform(transform)
        except QgsCsException:  # it reaches where the projection ends, and is only context
            continue
        if geometry.constGet().dimension():
            found.append(geometry)
    return found
