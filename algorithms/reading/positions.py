"""The one point at which a feature counts."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem, QgsGeometry, QgsPointXY

from ...core.arrays import Floats
from .geometries import joined, mended, parsed, world_width

# How a point's WKB begins. Taking all from there saves three calls into QGIS for each.
HEAD = np.dtype([("byte_order", "u1"), ("type", "u4"), ("xy", "f8", 2)])
POINT, DIMENSIONS = 1, 1000  # Z and M add thousands to a type's code


def positions(geometries: Iterable[QgsGeometry], crs: QgsCoordinateReferenceSystem) -> Floats:
    """(n, 2) in the layer's coordinates: a point, any other geometry's centroid, or NaN."""
    return extents_in(as_wkb(geometries), crs)[:, :2]


def as_wkb(geometries: Iterable[QgsGeometry]) -> list[bytes]:
    """Empty for a missing geometry. Unlike geometries, bytes set off no garbage collection."""
    return [geometry.asWkb().data() for geometry in geometries]


def extents_in(wkbs: list[bytes], crs: QgsCoordinateReferenceSystem) -> Floats:
    """(n, 4): each geometry's position, and its width and height."""
    heads, period, extents = _heads(wkbs), world_width(crs), np.zeros((len(wkbs), 4))
    extents[:, :2] = heads["xy"]
    for row in np.flatnonzero(heads["type"] % DIMENSIONS != POINT).tolist():
        extents[row] = _extent(parsed(wkbs[row]), period)
    return extents


def types_in(wkbs: list[bytes]) -> set[Any]:
    """The WKB types that occur, with Unknown for a missing geometry."""
    _, firsts = np.unique(_heads(wkbs)["type"], return_index=True)
    return {parsed(wkbs[row]).wkbType() for row in firsts}


def _heads(wkbs: list[bytes]) -> Any:
    return np.array(wkbs, f"S{HEAD.itemsize}").view(HEAD)  # cuts or pads each


def _extent(geometry: QgsGeometry, period: float) -> tuple[float, float, float, float]:
    if geometry.isEmpty():
        return math.nan, math.nan, 0, 0
    shape = joined(geometry, period)
    box, centroid = shape.boundingBox(), mended(shape).centroid()
    point = QgsPointXY(geometry.vertexAt(0)) if centroid.isEmpty() else centroid.asPoint()
    x = point.x()
    if shape is not geometry and x > period / 2 and geometry.boundingBox().xMinimum() < 0:
        x -= period
    return x, point.y(), box.width(), box.height()
