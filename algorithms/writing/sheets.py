"""The flat sheet on which service areas are drawn before they go into the layer's CRS."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Union

import numpy as np
from qgis.core import QgsCoordinateTransform, QgsGeometry, QgsLineString, QgsRectangle
from qgis.PyQt.QtGui import QTransform

from ...core.arrays import Floats, Ints, chunks
from ...core.geometry.space import GROUND
from ...core.geometry.vectors import unit
from ...core.geometry.voronoi import lift_to_paraboloid, move_onto_ellipsoid, trace_voronoi_edges
from ...core.progress import Progress
from ..reading.frame import EDGE, Frame, wgs84

MARGIN = 0.05  # around the demand, as a share of its extent


@dataclass(frozen=True)
class PlanarSheet:
    """The layer's own plane."""

    surroundings: QgsGeometry

    def points(self, xy: Floats) -> Floats:
        """Positions on the sheet as the core's points."""
        return xy

    def snapped(self, points: Floats, progress: Progress) -> Floats:
        """The core's points on a lattice just coarse enough to draw borders between."""
        box = self.surroundings.boundingBox()
        step = 1e-5 * max(box.width(), box.height())
        return np.rint(points / step) * step

    def borders(self, sites: Floats, owners: Ints) -> Floats:
        """(segments, 2, 2) on the sheet."""
        box = self.surroundings.boundingBox()
        middle, size = np.array([*box.center()]), 4 * max(box.width(), box.height())
        window = unit(np.column_stack([(_grid(box) - middle) / size, np.ones(len(_grid(box)))]))
        rays = trace_voronoi_edges(
            lift_to_paraboloid((sites - middle) / size), owners, window, step=0.1
        )[0]
        return middle + size * rays[..., :2] / rays[..., 2:]

    def to_layer(self, area: QgsGeometry) -> QgsGeometry:
        """An area in the layer's coordinates."""
        return area


@dataclass(frozen=True)
class GroundSheet:
    """Longitude and latitude, cut open where there is no demand."""

    surroundings: QgsGeometry
    frame: Frame

    def points(self, xy: Floats) -> Floats:
        """Positions on the sheet as the core's points."""
        return GROUND.from_degrees(xy)

    def snapped(self, points: Floats, progress: Progress) -> Floats:
        """The core's points on a lattice of about 2 m; the Earth's size leaves no finer digits."""
        return GROUND.from_degrees(np.rint(GROUND.to_degrees(points) * 50_000) / 50_000, progress)

    def borders(self, sites: Floats, owners: Ints) -> Floats:
        """(segments, 2, 2) on the sheet."""
        box = self.surroundings.boundingBox()
        window = unit(GROUND.from_degrees(_grid(box)))
        rays, pairs = trace_voronoi_edges(unit(sites), owners, window, math.radians(self._step))
        points = move_onto_ellipsoid(rays, sites[pairs[:, :1]], sites[pairs[:, 1:]])
        segments = GROUND.to_degrees(points.reshape(-1, 3)).reshape(-1, 2, 2)
        lon = segments[..., 0]
        lon -= 360 * np.round((lon - box.center().x()) / 360)
        # A segment across the cut is drawn on both sides of the sheet.
        turns = 360 * np.round((lon[:, 1] - lon[:, 0]) / 360)
        twins = segments[turns != 0]
        twins[:, 0, 0] += turns[turns != 0]
        lon[:, 1] -= turns
        return np.concatenate([segments, twins])

    def to_layer(self, area: QgsGeometry) -> QgsGeometry:
        """An area in the layer's coordinates, cut at the edge of its map."""
        west, parts = self.frame.west, []
        transform = QgsCoordinateTransform(wgs84(), self.frame.crs, self.frame.transforms)
        inset = 0 if self.frame.crs.isGeographic() else EDGE
        whole_map = QgsGeometry.fromRect(QgsRectangle(west + inset, -90, west + 360 - inset, 90))
        for turn in (-720, -360, 0, 360):
            moved = QgsGeometry(area)
            moved.translate(turn, 0)
            if (part := moved.intersection(whole_map)).area() > 0:
                part = part.densifyByDistance(self._step)
                part.transform(transform)
                parts.append(part.makeValid())
        return QgsGeometry.unaryUnion(parts)

    @property
    def _step(self) -> float:
        """Degrees between vertices, so that curves stay curves."""
        box = self.surroundings.boundingBox()
        return min(
            max(box.height(), box.width() * math.cos(math.radians(box.center().y()))) / 100, 0.25
        )


Sheet = Union[PlanarSheet, GroundSheet]


def sheet_for(frame: Frame, points: Floats, reach: float, progress: Progress) -> Sheet:
    """The sheet around the demand `points`. `reach` gives a size to a single place."""
    if not frame.ground:
        return PlanarSheet(_surroundings(points, reach, progress))
    degrees = unwrapped(GROUND.to_degrees(points))
    lon, lat = degrees.T
    # Degrees of longitude are shortened while the margin is added, to make it even all round.
    narrow = max(math.cos(math.radians((lat.min() + lat.max()) / 2)), 0.05)
    around = _surroundings(degrees * (narrow, 1), reach / 111_000, progress)
    around.transform(QTransform.fromScale(1 / narrow, 1))
    middle = (lon.min() + lon.max()) / 2
    # Stopping short of the poles keeps the areas within reach of projections such as Mercator.
    world = QgsRectangle(middle - 180, (lat.min() - 90) / 2, middle + 180, (lat.max() + 90) / 2)
    return GroundSheet(around.intersection(QgsGeometry.fromRect(world)), frame)


def unwrapped(degrees: Floats) -> Floats:
    """Longitudes that run on past 180 where that brings the positions closer together."""
    lon = degrees[:, 0]
    used = np.unique(np.floor(lon))
    first = used[np.diff(used, prepend=used[-1] - 360).argmax()]
    return np.column_stack([np.where(lon < first, lon + 360, lon), degrees[:, 1]])


def _surroundings(xy: Floats, reach: float, progress: Progress) -> QgsGeometry:
    hulls = []
    for rows in chunks(len(xy)):
        progress()
        line = QgsLineString(*np.vstack([xy[rows], xy[:1]]).T.tolist())
        hulls.append(QgsGeometry(line).convexHull())
    hull = QgsGeometry.unaryUnion(hulls).convexHull()
    box = hull.boundingBox()
    return hull.buffer(MARGIN * (max(box.width(), box.height()) or reach), 8)


def _grid(box: QgsRectangle) -> Floats:
    xs = np.linspace(box.xMinimum(), box.xMaximum(), 33)
    ys = np.linspace(box.yMinimum(), box.yMaximum(), 33)
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
