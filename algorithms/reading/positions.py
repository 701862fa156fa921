"""Finding the position of each feature: its point, or the centroid of any other geometry."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem, QgsFeature, QgsGeometry, QgsPointXY

from ...core.arrays import Floats
from .antimeridian import get_world_width, unwrap_geometry, wrap_like
from .geometries import parse_wkb, repair

# A point's WKB begins with these. Reading them with NumPy saves three calls into QGIS per point.
WKB_START = np.dtype([("byte_order", "u1"), ("type", "u4"), ("xy", "f8", 2)])
WKB_POINT = 1  # Z and M add thousands to this code.


def find_positions(features: Iterable[QgsFeature], crs: QgsCoordinateReferenceSystem) -> Floats:
    """Return (n, 2) positions in the layer's coordinates, with NaN for a missing geometry."""
    return measure_geometries(list_wkbs(features), crs)[:, :2]


def list_wkbs(features: Iterable[QgsFeature]) -> list[bytes]:
    """List the features' geometries as WKB, which the garbage collector need not track."""
    return [geometry.asWkb().data() for geometry in map(QgsFeature.geometry, features)]


def measure_geometries(wkbs: list[bytes], crs: QgsCoordinateReferenceSystem) -> Floats:
    """Return (n, 4) values: the x and y of each geometry's position, its width and its height."""
    starts, world_width = _read_starts(wkbs), get_world_width(crs)
    values = np.zeros((len(wkbs), 4))
    values[:, :2] = starts["xy"]
    for index in np.flatnonzero(starts["type"] % 1000 != WKB_POINT).tolist():
        values[index] = _measure(parse_wkb(wkbs[index]), world_width)
    return values


def find_types(wkbs: list[bytes]) -> set[Any]:
    """Return the WKB types that occur, with Unknown for a missing geometry."""
    _, firsts = np.unique(_read_starts(wkbs)["type"], return_index=True)
    return {parse_wkb(wkbs[index]).wkbType() for index in firsts}


def _read_starts(wkbs: list[bytes]) -> Any:
    return np.array(wkbs, f"S{WKB_START.itemsize}").view(WKB_START)  # NumPy cuts or pads each.


def _measure(geometry: QgsGeometry, world_width: float) -> tuple[float, float, float, float]:
    if geometry.isEmpty():
        return math.nan, math.nan, 0, 0
    shape = unwrap_geometry(geometry, world_width)
    box, centroid = shape.boundingBox(), repair(shape).centroid()
    point = QgsPointXY(geometry.vertexAt(0)) if centroid.isEmpty() else centroid.asPoint()
    x = point.x() if shape is geometry else wrap_like(point.x(), geometry, world_width)
    return x, point.y(), box.width(), box.height()
