"""The one point at which a feature counts."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem, QgsGeometry, QgsPointXY

from ...core.arrays import Floats
from ...core.geometry.space import EQUATOR_RADIUS

NOWHERE = QgsPointXY(math.nan, math.nan)


def positions(geometries: Iterable[QgsGeometry], crs: QgsCoordinateReferenceSystem) -> Floats:
    """(n, 2) in the layer's coordinates: a point, any other geometry's centroid, or NaN."""
    period = _world_width(crs)
    coordinates: list[float] = []
    for geometry in geometries:
        try:
            point = geometry.asPoint()
        except (TypeError, ValueError):
            point = _centroid(geometry, period)
        coordinates += (point.x(), point.y())
    return np.array(coordinates).reshape(-1, 2)


def _world_width(crs: QgsCoordinateReferenceSystem) -> float:
    """After how many units x comes round again."""
    if crs.isGeographic():
        return 360
    return 2 * math.pi * EQUATOR_RADIUS if crs.projectionAcronym() == "merc" else math.inf


def _centroid(geometry: QgsGeometry, period: float) -> QgsPointXY:
    if geometry.isEmpty():
        return NOWHERE
    west = geometry.boundingBox().xMinimum()
    # A shape that lies at both ends of the map is joined up first, or its middle is mid-map.
    joined = geometry.boundingBox().width() > period / 2 and _joined(geometry, period)
    shape = joined or geometry
    if shape.constGet().dimension() == 2 and not shape.isGeosValid():
        shape = shape.makeValid()  # the lobes of a self-crossing ring would cancel out
    centroid = shape.centroid()
    point = QgsPointXY(geometry.vertexAt(0)) if centroid.isEmpty() else centroid.asPoint()
    if joined and west < 0 and point.x() > period / 2:
        point.setX(point.x() - period)
    return point


def _joined(geometry: QgsGeometry, period: float) -> QgsGeometry | None:
    """The geometry with its western half moved one turn east, if it is then compact."""
    middle, moved = geometry.boundingBox().center().x(), QgsGeometry(geometry)
    for index, vertex in enumerate(geometry.vertices()):
        if vertex.x() < middle:
            moved.moveVertex(vertex.x() + period, vertex.y(), index)
    return moved if moved.boundingBox().width() < period / 2 else None
