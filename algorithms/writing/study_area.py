"""The polygon that the service areas divide, and how Voronoi edges are drawn across it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from qgis.core import QgsCoordinateTransform, QgsGeometry, QgsLineString, QgsRectangle
from qgis.PyQt.QtGui import QTransform

from ...core.arrays import Floats, Ints, chunks
from ...core.geometry.space import GROUND
from ...core.geometry.vectors import unit
from ...core.geometry.voronoi import lift_to_paraboloid, move_onto_ellipsoid, trace_voronoi_edges
from ...core.progress import Progress
from ..reading import antimeridian
from ..reading.geometries import repair
from ..reading.polygons import list_polygons
from ..reading.spatial import SpatialContext, get_wgs84

MARGIN = 0.05  # The demand's convex hull is buffered by this share of its extent.
METRES_PER_DEGREE = 111_000


@dataclass(frozen=True)
class StudyArea:
    """The polygon around the demand that the centers divide, in the plane of the layer's CRS."""

    polygon: QgsGeometry

    def snap(self, points: Floats, progress: Progress) -> Floats:
        """Snap the core's points to a grid, since rounding ruins borders between closer points."""
        box = self.polygon.boundingBox()
        step = 1e-5 * max(box.width(), box.height())
        return np.rint(points / step) * step

    def trace_borders(self, generators: Floats, owners: Ints) -> Floats:
        """Return (n, 2, 2) segments along the Voronoi edges between different owners."""
        box = self.polygon.boundingBox()
        middle, size = np.array([*box.center()]), 4 * max(box.width(), box.height())
        grid = (_build_grid(box) - middle) / size
        window = unit(np.column_stack([grid, np.ones(len(grid))]))
        lifted = lift_to_paraboloid((generators - middle) / size)
        rays, _ = trace_voronoi_edges(lifted, owners, window, step=0.1)
        return middle + size * rays[..., :2] / rays[..., 2:]

    def to_layer(self, area: QgsGeometry) -> QgsGeometry:
        """Convert a part of the study area to the demand layer's coordinates."""
        return area


@dataclass(frozen=True)
class GeographicStudyArea(StudyArea):
    """A study area for distances on the ellipsoid, in degrees that may run on past 180°."""

    spatial: SpatialContext
    step: float  # Borders get a vertex every this many degrees, so that they can curve.

    def snap(self, points: Floats, progress: Progress) -> Floats:
        """Snap the core's points to about 2 m, since rounding ruins borders between closer ones."""
        return GROUND.from_degrees(np.rint(GROUND.to_degrees(points) * 50_000) / 50_000, progress)

    def trace_borders(self, generators: Floats, owners: Ints) -> Floats:
        box = self.polygon.boundingBox()
        window = unit(GROUND.from_degrees(_build_grid(box)))
        rays, pairs = trace_voronoi_edges(unit(generators), owners, window, math.radians(self.step))
        points = move_onto_ellipsoid(rays, generators[pairs[:, :1]], generators[pairs[:, 1:]])
        segments = GROUND.to_degrees(points.reshape(-1, 3)).reshape(-1, 2, 2)
        return antimeridian.unwrap_segments(segments, box.center().x())

    def to_layer(self, area: QgsGeometry) -> QgsGeometry:
        """Convert a part of the study area to the layer's coordinates, split at the map's edge."""
        spatial, parts = self.spatial, []
        transform = QgsCoordinateTransform(get_wgs84(), spatial.crs, spatial.transforms)
        inset = 0 if spatial.crs.isGeographic() else antimeridian.INSET
        for polygon in antimeridian.split_polygons(list_polygons(area), spatial.west, inset):
            part = polygon.densifyByDistance(self.step)
            part.transform(transform)
            parts.append(repair(part))
        return QgsGeometry.unaryUnion(parts)


def build_study_area(
    spatial: SpatialContext, points: Floats, default_size: float, progress: Progress
) -> StudyArea:
    """Surround the core's points. If they all coincide, `default_size` stands for their extent."""
    if not spatial.ground:
        return StudyArea(_buffer_hull(points, default_size, progress))
    degrees = antimeridian.unwrap_points(GROUND.to_degrees(points))
    low, high = degrees.min(axis=0), degrees.max(axis=0)
    lon, lat = (low + high) / 2
    # Longitudes are scaled while the margin is added, so that it is equally wide on every side.
    scale = max(math.cos(math.radians(lat)), 0.05)
    hull = _buffer_hull(degrees * (scale, 1), default_size / METRES_PER_DEGREE, progress)
    hull.transform(QTransform.fromScale(1 / scale, 1))
    # Stopping short of the poles keeps the areas within reach of projections such as Mercator.
    world = QgsRectangle(lon - 180, (low[1] - 90) / 2, lon + 180, (high[1] + 90) / 2)
    polygon = hull.intersection(QgsGeometry.fromRect(world))
    box = polygon.boundingBox()
    size = max(box.height(), box.width() * math.cos(math.radians(box.center().y())))
    return GeographicStudyArea(polygon, spatial, step=min(size / 100, 0.25))


def _buffer_hull(xy: Floats, default_size: float, progress: Progress) -> QgsGeometry:
    hulls = []
    for rows in chunks(len(xy)):
        progress()
        line = QgsLineString(*np.vstack([xy[rows], xy[:1]]).T.tolist())
        hulls.append(QgsGeometry(line).convexHull())
    hull = QgsGeometry.unaryUnion(hulls).convexHull()
    box = hull.boundingBox()
    return hull.buffer(MARGIN * (max(box.width(), box.height()) or default_size), 8)


def _build_grid(box: QgsRectangle) -> Floats:
    """Return (n, 2) positions spread evenly over a box."""
    xs = np.linspace(box.xMinimum(), box.xMaximum(), 33)
    ys = np.linspace(box.yMinimum(), box.yMaximum(), 33)
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
