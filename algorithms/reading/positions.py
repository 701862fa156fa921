"""The one point at which a feature counts."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem, QgsGeometry, QgsPointXY

from ...core.arrays import Floats
from ...core.geometry.space import EQUATOR_RADIUS

NOWHERE = QgsPointXY(math.nan, math.nan)
# How a point's WKB begins. Taking all from there saves three calls into QGIS for each.
HEAD = np.dtype([("byte_order", "u1"), ("type", "u4"), ("xy", "f8", 2)])
POINT, DIMENSIONS = 1, 1000  # Z and M add thousands to a type's code


def positions(geometries: Iterable[QgsGeometry], crs: QgsCoordinateReferenceSystem) -> Floats:
    """(n, 2) in the layer's coordinates: a point, any other geometry's centroid, or NaN."""
    return positions_in(as_wkb(geometries), crs)


def as_wkb(geometries: Iterable[QgsGeometry]) -> list[bytes]:
    """Empty for a missing geometry. Unlike geometries, bytes set off no garbage collection."""
    return [geometry.asWkb().data() for geometry in geometries]


def positions_in(wkbs: list[bytes], crs: QgsCoordinateReferenceSystem) -> Floats:
    """The positions of geometries that are given as WKB."""
    heads, period = _heads(wkbs), _world_width(crs)
    xy = heads["xy"].copy()
    for row in np.flatnonzero(heads["type"] % DIMENSIONS != POINT).tolist():
        centroid = _centroid(_parsed(wkbs[row]), period)
        xy[row] = centroid.x(), centroid.y()
    return xy


def types_in(wkbs: list[bytes]) -> set[Any]:
    """The WKB types that occur, with Unknown for a missing geometry."""
    _, firsts = np.unique(_heads(wkbs)["type"], return_index=True)
    return {_parsed(wkbs[row]).wkbType() for row in firsts}


def _heads(wkbs: list[bytes]) -> Any:
    return np.array(wkbs, f"S{HEAD.itemsize}").view(HEAD)  # cuts or pads each


def _parsed(wkb: bytes) -> QgsGeometry:
    geometry = QgsGeometry()
    if wkb:
        geometry.fromWkb(wkb)
    return geometry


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
