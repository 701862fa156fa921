"""Geometries as people really save them, made plain."""

from __future__ import annotations

import math

from qgis.core import QgsAbstractGeometry, QgsCoordinateReferenceSystem, QgsGeometry

from ...core.geometry.sampling import POLYGON
from ...core.geometry.space import EQUATOR_RADIUS


def parsed(wkb: bytes) -> QgsGeometry:
    """Null for no bytes."""
    geometry = QgsGeometry()
    if wkb:
        geometry.fromWkb(wkb)
    return geometry


def unpacked(wkb: bytes) -> QgsGeometry:
    """A shape of the demand as `flat` gives it."""
    geometry = parsed(wkb)
    return flat(geometry.constGet())


def flat(geometry: QgsAbstractGeometry) -> QgsGeometry:
    """In two dimensions, with its curves as QGIS's own predicates see them."""
    shape = QgsGeometry(geometry.segmentize())
    shape.get().dropZValue()
    shape.get().dropMValue()
    return shape


def mended(shape: QgsGeometry) -> QgsGeometry:
    """The ground that a polygon means, if its rings cross or its parts overlap."""
    if shape.constGet().dimension() < POLYGON or shape.isGeosValid():
        return shape
    # Each part is mended alone, or overlaps would cancel out.
    return QgsGeometry.unaryUnion([part.makeValid() for part in shape.asGeometryCollection()])


def world_width(crs: QgsCoordinateReferenceSystem) -> float:
    """After how many units x comes round again."""
    if crs.isGeographic():
        return 360
    return 2 * math.pi * EQUATOR_RADIUS if crs.projectionAcronym() == "merc" else math.inf


def joined(geometry: QgsGeometry, period: float) -> QgsGeometry:
    """With its western half one turn farther east, if it lies at both ends of the map."""
    box = geometry.boundingBox()
    if box.width() <= period / 2:
        return geometry
    middle, moved = box.center().x(), QgsGeometry(geometry)
    for index, vertex in enumerate(geometry.vertices()):
        if vertex.x() < middle:
            moved.moveVertex(vertex.x() + period, vertex.y(), index)
    return moved if moved.boundingBox().width() < period / 2 else geometry
